"""From a corpus and its store to the dataset that `fuse` and `evaluate` work on."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from booklens.api.arguments import Names, Options, inputs_named, instances, listed, options_by_name
from booklens.api.settings import fusion_options, with_study_options
from booklens.corpus.corpus import Corpus
from booklens.corpus.groups import Grouping
from booklens.corpus.record import Record, plain_name
from booklens.errors import NotInstalledError, TrainingError, counted, some
from booklens.extraction.fits import check_fits, seen_by_fit
from booklens.extraction.limits import check_limits, limit_asked
from booklens.extraction.recipe import Recipe
from booklens.extraction.stored import StoredFeatures
from booklens.fusion.dataset import Dataset
from booklens.plugin.method import Method
from booklens.plugin.modality import Modality
from booklens.plugin.registry import registry
from booklens.progress import notes
from booklens.store.store import Store
from booklens.targets.ratings import note_ratings_left_out
from booklens.targets.target import Target, with_outcome


def labelled(corpus: Corpus, column: str) -> list[Record]:
    records = with_outcome(corpus.records, plain_name(column))
    if unlabelled := len(corpus) - len(records):
        notes.warning(f"Leaving out {counted(unlabelled, 'book')} without a {column}.")
    return records


def target_of(column: str, threshold: str | float | None, train: Sequence[Record]) -> Target:
    if not train:
        raise TrainingError("Every labelled book is a test book. Mark some as 'train'.")
    return Target.learned(plain_name(column), threshold, train)


def stored_inputs(
    corpus: Corpus,
    store: Store,
    records: Sequence[Record],
    plugins: Names | None,
    lazy: bool = False,
) -> tuple[StoredFeatures, list[str], dict[str, Recipe]]:
    """The store's features, the inputs that `plugins` asks for, and their modalities' recipes."""
    wanted = inputs_named((corpus.study.plugins or "all") if plugins is None else plugins)
    joined = [names for names in wanted if names != ["all"]]
    named = dict.fromkeys(name for names in joined for name in names)
    command = _extract_command(corpus, store)
    stored = StoredFeatures(store, records, None if ["all"] in wanted else named, command, lazy)
    recipes = {}
    if ["all"] in wanted:
        joined = [[name] for name in stored.names] + joined
        for name in (name for name in store.skipped() if name not in stored.names):
            notes.warning(f"Going on without {name}: it was extracted for no book.")
    for name in dict.fromkeys(name for names in joined for name in names):
        try:
            recipe = _as_asked(stored.recipe(name), corpus, store, instances(plugins).get(name))
        except NotInstalledError as error:
            if name in named:
                raise
            notes.warning(f"Going on without {name}. {error}")
            continue
        if any(recipe.applies_to(record.source) for record in records):
            recipes[name] = recipe
        else:
            notes.warning(
                f"No book has a {' or '.join(recipe.modality.reads)}, so {name} is left out."
            )
    kept = ("+".join(name for name in names if name in recipes) for names in joined)
    if not (inputs := list(dict.fromkeys(filter(None, kept)))):
        raise TrainingError("No modality is left. Choose others with --plugins.")
    check_limits(recipes.values(), command)
    check_fits(store, recipes.values(), corpus, command)
    return stored, inputs, recipes


def _as_asked(recipe: Recipe, corpus: Corpus, store: Store, given: Modality | None) -> Recipe:
    """With the options that were asked for, so that features made with others count as stale."""
    modality = recipe.modality.configured(given.options if given else {})
    (modality,) = with_study_options(corpus, {recipe.name: modality}).values()
    limit = limit_asked(recipe, corpus, store)
    return Recipe(recipe.name, modality, limit, fit_suffix=recipe.fit_suffix).with_fit_in(store)


def load_dataset(
    corpus: Corpus,
    store: Store,
    records: Sequence[Record],
    plugins: Names | None,
    target: Target,
    lazy: bool = False,
) -> Dataset:
    sides = [str(record.label) if target.genres else record.genre for record in records]
    records = target.relabelled(records)
    stored, inputs, recipes = stored_inputs(corpus, store, records, plugins, lazy)
    values = {name: stored.values(recipe) for name, recipe in recipes.items()}
    digests, lengths = zip(*stored.texts(), strict=True)
    # As a plain set, so that the records can go to a cluster without their corpus.
    tests = frozenset(record.id for record in records if record.is_test)
    records, surveys = [replace(r, drawn=tests) for r in records], corpus.surveys(records)
    data = Dataset(records, inputs, recipes, values, target, sides, lengths, digests, surveys)
    readable = np.flatnonzero([record.id not in stored.unreadable for record in records])
    data = _without_copies(data.take(readable))
    note_ratings_left_out(data.ids, data.labels, data.ratings)
    return data.grouped(Grouping.asked(corpus.group_by, corpus.records))


def _without_copies(data: Dataset) -> Dataset:
    """Keep one book of each text, a test book if there is one: a copy would score itself."""
    first: dict[str, int] = {}
    digests = data.digests
    for at in sorted(range(len(data)), key=lambda at: not data.records[at].is_test):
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
        if seen := seen_by_fit(store, recipe, data.records):
            books = counted(len(seen), "held-out book")
            notes.warning(f"The corpus fit of {name} saw the text, not the labels, of {books}.")


def configured_methods(
    corpus: Corpus,
    methods: Sequence[Method],
    data: Dataset,
    options: Options | None,
    concat_genre: bool | None,
) -> tuple[list[Method], dict[str, dict[str, object]]]:
    """The methods with their options set, and the options of each modality's encoder."""
    names = [method.name for method in methods]
    modalities = {name: recipe.modality for name, recipe in data.recipes.items()}
    options = {**fusion_options(corpus, names, modalities), **(options or {})}
    settings = options_by_name(options, [*names, *modalities])
    if concat_genre is not None:
        # With several methods it is meant for those that have it; alone, a method must have it.
        for method in [m for m in methods if "concat_genre" in m.options] or methods:
            settings[method.name]["concat_genre"] = concat_genre
    return [method.configured(settings[method.name]) for method in methods], settings


def methods_named(names: Names) -> list[Method]:
    given = {name: method.options for name, method in instances(names).items()}
    return [registry().methods[name].configured(given.get(name, {})) for name in listed(names)]


def outcome_asked(
    corpus: Corpus, target: str | None, threshold: str | float | None
) -> tuple[str, str | float | None]:
    """The study's threshold goes with the study's target alone."""
    if target in (None, corpus.study.target) and threshold is None:
        threshold = corpus.study.threshold
    return target or corpus.study.target, threshold


def _extract_command(corpus: Corpus, store: Store) -> str:
    words = ["booklens", "extract"]
    if corpus.path != Path():
        words.append(str(corpus.path))
    if store.folder != corpus.folder / "booklens-store":
        words += ["--store", str(store.folder)]
    for column, header in corpus.columns.items():
        words += ["--column", f"{column}={header}"]
    return shlex.join(words)
