"""The inputs that `--plugins` asks for, among what a store holds."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from booklens.corpus.corpus import Corpus
from booklens.corpus.record import Record
from booklens.errors import NotInstalledError, TrainingError
from booklens.extraction.advice import ExtractAdvice
from booklens.extraction.columns import are_many
from booklens.extraction.fits import check_fits
from booklens.extraction.limits import check_limits, expected_limit
from booklens.extraction.recipe import Recipe
from booklens.extraction.stored import StoredFeatures, held_names
from booklens.fusion.metadata_names import is_metadata
from booklens.loading.names import Names, inputs_named, own_options
from booklens.loading.options import OptionRouter
from booklens.loading.pool import Member, Pool
from booklens.loading.values import BookValues, pooled_values
from booklens.progress import notes
from booklens.store.store import Store


@dataclass(frozen=True)
class StoredInputs:
    """Recipes have the options that were asked for, so features made with others are stale."""

    features: StoredFeatures
    inputs: list[str]
    recipes: dict[str, Recipe]
    encoder_options: dict[str, dict[str, object]]


def stored_inputs(
    corpus: Corpus,
    store: Store,
    records: Sequence[Record],
    plugins: Names | None,
    router: OptionRouter | None = None,
    lazy: bool = False,
    shared: Container[str] | None = None,
) -> StoredInputs:
    """Metadata stays among the `inputs`, as it was typed. "all" takes only what is `shared`."""
    wanted = inputs_named((corpus.study.plugins or "all") if plugins is None else plugins)
    joined = [names for names in wanted if names != ["all"]]
    named = dict.fromkeys(name for names in joined for name in names if not is_metadata(name))
    advice, router = ExtractAdvice(corpus, store), router or OptionRouter(corpus=corpus)
    stored = StoredFeatures(store, records, None if ["all"] in wanted else named, advice, lazy)
    if ["all"] in wanted:
        joined = [[name] for name in stored.names if shared is None or name in shared] + joined
        if lacking := [name for name in stored.names if [name] not in joined]:
            notes.warning(f"Going on without {', '.join(lacking)}, which another store lacks.")
        for name in (name for name in store.skipped() if name not in stored.names):
            notes.warning(f"Going on without {name}: it was extracted for no book.")
    recipes, encoder_options = {}, {}
    asked = dict.fromkeys(name for names in joined for name in names)
    for name in filterfalse(is_metadata, asked):
        try:
            held = stored.recipe(name)
        except NotInstalledError as error:
            if name in named:
                raise
            notes.warning(f"Going on without {name}. {error}")
            continue
        modality = held.modality.configured(own_options(plugins, name))
        modality, encoder_options[name] = router.route(name, modality, is_stored=True)
        recipe = Recipe(name, modality, expected_limit(held, corpus, store), None, held.fit_suffix)
        if any(recipe.applies_to(record.source) for record in records):
            recipes[name] = recipe.with_fit_in(store)
        else:
            notes.warning(f"No book has a {' or '.join(modality.reads)}, so {name} is left out.")
    router.check_names(asked)
    kept = (
        "+".join(name for name in names if name in recipes or is_metadata(name)) for names in joined
    )
    if not (inputs := list(dict.fromkeys(filter(None, kept)))):
        raise TrainingError("No modality is left. Choose others with --plugins.")
    check_limits(recipes.values(), advice)
    check_fits(store, recipes.values(), corpus, advice)
    return StoredInputs(stored, inputs, recipes, encoder_options)


def pooled_inputs(
    pool: Pool, records: Sequence[Record], plugins: Names | None, router: OptionRouter, lazy: bool
) -> tuple[StoredInputs, BookValues]:
    """The first corpus's inputs, and every book's values, made with that corpus's options."""
    (first, own), *others = pool.parts(records)
    lazy, shared = lazy or are_many(len(records)), None
    if others:
        shared = (
            set.intersection(*(held_names(each.store, books) for each, books in others)) or None
        )
    stored = stored_inputs(first.corpus, first.store, own, plugins, router, lazy, shared)
    features = [stored.features, *(features_of(*part, stored.recipes, lazy) for part in others)]
    return stored, pooled_values(features, stored.recipes)


def features_of(
    member: Member, records: Sequence[Record], recipes: Mapping[str, Recipe], lazy: bool
) -> StoredFeatures:
    """Of a further corpus, whose store has no use for what is fitted on the first."""
    names = [name for name, recipe in recipes.items() if not recipe.fit_key]
    return StoredFeatures(
        member.store, records, names, ExtractAdvice(member.corpus, member.store), lazy
    )
