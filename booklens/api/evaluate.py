"""Cross-validation of methods over stored features."""

from pathlib import Path

from booklens.api import loading
from booklens.api.arguments import CorpusLike, Names, Options, check_seed, corpus_and_store
from booklens.errors import TrainingError
from booklens.evaluation.cross_validation import cross_validate, draw_folds
from booklens.evaluation.results import Result
from booklens.files import check_destination, write_csv
from booklens.scoring.metrics import decide


def evaluate(
    corpus: CorpusLike = ".",
    methods: Names = loading.DEFAULT_METHOD,
    plugins: Names | None = None,
    *,
    store: str | Path | None = None,
    options: Options | None = None,
    concat_genre: bool | None = None,
    folds: int = 5,
    repeats: int = 1,
    group_by: str | None = None,
    seed: int = 0,
    predictions: str | Path | None = None,
) -> list[Result]:
    """Cross-validate each method, leaving out only the books that the manifest marks `test`.

    Args:
        group_by: a column, such as "author", whose books stay together in one fold.
        predictions: a CSV file for every held-out probability.
    """
    check_seed(seed)
    chosen = loading.methods_named(methods)
    corpus, found = corpus_and_store(corpus, store)
    if predictions:
        check_destination(Path(predictions))
    records = [record for record in loading.labelled(corpus) if record.split != "test"]
    if not records:
        raise TrainingError("Every labelled book is marked 'test'. Mark some as 'train'.")
    data = loading.load_dataset(corpus, found, records, plugins)
    chosen, settings = loading.configured_methods(chosen, data, options, concat_genre)
    data.check_can_train()
    assignment = draw_folds(data, folds, repeats, group_by, seed)
    loading.note_fits_that_saw(data, found)
    results = cross_validate(data, chosen, assignment, settings, seed)
    if predictions:
        rows = (
            (*book, result.method, repeat, fold)
            for result in results
            for repeat, p in enumerate(result.probabilities)
            for *book, fold in zip(result.ids, p, decide(p), assignment[repeat], strict=True)
        )
        header = ("id", "probability", "predicted", "method", "repeat", "fold")
        write_csv(Path(predictions), header, rows)
    return results
