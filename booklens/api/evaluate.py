"""Cross-validation of methods over stored features."""

from collections.abc import Sequence
from pathlib import Path

from booklens.api.arguments import CorpusLike, corpus_and_store
from booklens.api.destinations import outputs_for
from booklens.corpus.record import plain_name
from booklens.evaluation.predictions import write_predictions
from booklens.evaluation.protocol import Protocol
from booklens.evaluation.results import Results
from booklens.loading.experiment import load_experiment
from booklens.loading.names import Names, listed, methods_named
from booklens.loading.options import Options
from booklens.progress import captured_notes


def evaluate(
    corpus: CorpusLike = ".",
    methods: Names | None = None,
    plugins: Names | None = None,
    *,
    store: str | Path | None = None,
    options: Options | None = None,
    concat_genre: bool | None = None,
    target: str | None = None,
    threshold: str | float | None = None,
    tune: bool = False,
    folds: int | None = None,
    repeats: int | None = None,
    group_by: str | None = None,
    all_books: bool = False,
    per_genre: bool = False,
    controls: Names = (),
    ablate: bool = False,
    learning_curve: Sequence[int] = (),
    seed: int | None = None,
    device: str = "cpu",
    scheduler: str | None = None,
    predictions: str | Path | None = None,
    force: bool = False,
) -> Results:
    """Cross-validate each method, leaving out the test books of `fuse`.

    Args:
        folds: by default the manifest's `fold` column, or 5.
        all_books: take the test books in too.
        per_genre: train a model for each genre.
        controls: columns, such as "year", for more baselines that read no text.
        ablate: also score each method without each of its inputs.
        learning_curve: also score it on each book's first so many sentences.
        scheduler: the address of a Dask scheduler, whose workers take a fold each.
        predictions: a CSV file for every held-out prediction, beside the true value.

    The other arguments are those of `fuse`.
    """
    corpus, found = corpus_and_store(corpus, store, absolute=bool(scheduler), group_by=group_by)
    study, outputs = corpus.study, outputs_for(corpus, found, force)
    chosen = methods_named(methods or study.method)
    design = study.folds if folds is None else folds, study.repeats if repeats is None else repeats
    columns = list(map(plain_name, listed(controls))) if controls else []
    protocol = Protocol(
        corpus, found, *design, all_books, per_genre, columns, ablate, learning_curve
    )
    if predictions:
        outputs.claim(predictions, "predictions")
    asked = plugins, options, concat_genre, target, threshold, seed, tune
    with captured_notes() as said:
        experiment = load_experiment(
            corpus, found, protocol.select, chosen, *asked, bool(scheduler)
        )
        results = protocol.run(experiment, scheduler, device)
    for result in results:
        result.notes.extend(said)
    if predictions:
        with outputs.writing() as draft:
            write_predictions(draft(Path(predictions)), results)
    return results
