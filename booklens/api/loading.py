"""From a corpus and its store to the dataset that `fuse` and `evaluate` work on."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from booklens.api.arguments import Names, Options, listed, options_by_name
from booklens.corpus.corpus import Corpus
from booklens.corpus.record import Record, plain_name
from booklens.errors import TrainingError, counted, some
from booklens.extraction.stored import StoredFeatures
from booklens.fusion.dataset import Dataset
from booklens.fusion.target import Target, with_outcome
from booklens.plugin.method import Method
from booklens.plugin.registry import registry
from booklens.progress import notes
from booklens.store.store import Store

DEFAULT_METHOD = "genre-kernel"


def labelled(corpus: Corpus, column: str) -> list[Record]:
    records = with_outcome(corpus.records, plain_name(column))
    if unlabelled := len(corpus) - len(records):
        notes.warning(f"Leaving out {counted(unlabelled, 'book')} without a {column}.")
    return records


def target_of(column: str, threshold: str | float | None, train: Sequence[Record]) -> Target:
    if not train:
        raise TrainingError("Every labelled book is a test book. Mark some as 'train'.")
    return Target.learned(plain_name(column), threshold, train)


def load_dataset(
    corpus: Corpus, store: Store, records: Sequence[Record], plugins: Names | None, target: Target
) -> Dataset:
    sides = [str(record.label) if target.genres else record.genre for record in records]
    records = target.relabelled(records)
    wanted = ["all"] if plugins is None else listed(plugins)
    joined = [
        [part.partition("=")[0] for part in word.split("+")] for word in wanted if word != "all"
    ]
    names = None if "all" in wanted else {name for names in joined for name in names}
    stored = StoredFeatures(store, records, names, _extract_command(corpus, store))
    if "all" in wanted:
        joined = [[name] for name in stored.names] + joined
    recipes = {name: stored.recipe(name) for names in joined for name in names}
    for name, recipe in list(recipes.items()):
        if not any(recipe.applies_to(record.source) for record in records):
            parts = " or ".join(recipe.modality.reads)
            notes.warning(f"No book has a {parts}, so {name} is left out.")
            del recipes[name]
    if "all" in wanted:
        for name in (name for name in store.skipped() if name not in stored.names):
            notes.warning(f"Going on without {name}: it was extracted for no book.")
    values = {name: stored.values(recipe) for name, recipe in recipes.items()}
    kept = ("+".join(name for name in names if name in recipes) for names in joined)
    if not (inputs := list(dict.fromkeys(filter(None, kept)))):
        raise TrainingError("No modality is left to train on. Choose others with --plugins.")
    digests, lengths = zip(*stored.texts(), strict=True)
    data = Dataset(records, inputs, recipes, values, target, sides, lengths)
    readable = np.flatnonzero([record.id not in stored.unreadable for record in records])
    return _without_copies(data.take(readable), [digests[at] for at in readable])


def _without_copies(data: Dataset, digests: Sequence[str]) -> Dataset:
    """Keep one book of each text, a training book if there is one: a copy would score itself."""
    first: dict[str, int] = {}
    for at in sorted(range(len(data)), key=lambda at: data.records[at].is_test):
        first.setdefault(digests[at], at)
    copies = [
        f"{record.id} (as {data.records[first[digests[at]]].id})"
        for at, record in enumerate(data.records)
        if first[digests[at]] != at
    ]
    if copies:
        notes.warning(f"Leaving out {counted(len(copies), 'duplicate text')}: {some(copies)}.")
    return data.take(np.array(sorted(first.values()), int))


def note_fits_that_saw(data: Dataset, store: Store) -> None:
    """Say so when word vectors or the like were learned from books about to be scored."""
    for name, recipe in data.recipes.items():
        if recipe.fit_key and recipe.fit_digest:
            seen = set(store.read_fit(recipe.fit_key)["books"]) & set(data.ids)
            if seen:
                books = counted(len(seen), "held-out book")
                notes.warning(f"The corpus fit of {name} saw the text, not the labels, of {books}.")


def configured_methods(
    methods: Sequence[Method], data: Dataset, options: Options | None, concat_genre: bool | None
) -> tuple[list[Method], dict[str, dict[str, object]]]:
    """The methods with their options set, and the options of each modality's encoder."""
    settings = options_by_name(options, [*(method.name for method in methods), *data.recipes])
    if concat_genre is not None:
        # With several methods it is meant for those that have it; alone, a method must have it.
        for method in [m for m in methods if "concat_genre" in m.options] or methods:
            settings[method.name]["concat_genre"] = concat_genre
    return [method.configured(settings[method.name]) for method in methods], settings


def methods_named(names: Names) -> list[Method]:
    return [registry().methods[name] for name in listed(names)]


def _extract_command(corpus: Corpus, store: Store) -> str:
    words = ["booklens", "extract"]
    if corpus.path != Path():
        words.append(str(corpus.path))
    if store.folder != corpus.folder / "booklens-store":
        words += ["--store", str(store.folder)]
    for column, header in corpus.columns.items():
        words += ["--column", f"{column}={header}"]
    return shlex.join(words)
