"""The inputs that `--plugins` asks for, among what a store holds."""

from collections.abc import Sequence
from dataclasses import dataclass

from booklens.corpus.corpus import Corpus
from booklens.corpus.record import Record
from booklens.errors import NotInstalledError, TrainingError
from booklens.extraction.advice import ExtractAdvice
from booklens.extraction.fits import check_fits
from booklens.extraction.limits import check_limits, expected_limit
from booklens.extraction.recipe import Recipe
from booklens.extraction.stored import StoredFeatures
from booklens.loading.names import Names, inputs_named, own_options
from booklens.loading.options import OptionRouter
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
) -> StoredInputs:
    wanted = inputs_named((corpus.study.plugins or "all") if plugins is None else plugins)
    joined = [names for names in wanted if names != ["all"]]
    named = dict.fromkeys(name for names in joined for name in names)
    advice, router = ExtractAdvice(corpus, store), router or OptionRouter(corpus=corpus)
    stored = StoredFeatures(store, records, None if ["all"] in wanted else named, advice, lazy)
    if ["all"] in wanted:
        joined = [[name] for name in stored.names] + joined
        for name in (name for name in store.skipped() if name not in stored.names):
            notes.warning(f"Going on without {name}: it was extracted for no book.")
    recipes, encoder_options = {}, {}
    for name in (asked := dict.fromkeys(name for names in joined for name in names)):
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
    kept = ("+".join(name for name in names if name in recipes) for names in joined)
    if not (inputs := list(dict.fromkeys(filter(None, kept)))):
        raise TrainingError("No modality is left. Choose others with --plugins.")
    check_limits(recipes.values(), advice)
    check_fits(store, recipes.values(), corpus, advice)
    return StoredInputs(stored, inputs, recipes, encoder_options)
