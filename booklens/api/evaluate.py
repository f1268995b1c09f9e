"""Cross-validation of methods over stored features, or a saved model's score on a corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from booklens.api.arguments import Corpora, pool_of
from booklens.api.destinations import outputs_for_pool
from booklens.devices import using
from booklens.errors import UsageError
from booklens.evaluation.predictions import write_predictions
from booklens.evaluation.protocol import Protocol
from booklens.evaluation.results import Results
from booklens.evaluation.score_files import SUFFIXES, write_scores
from booklens.loading.experiment import load_experiment
from booklens.loading.names import Names, methods_named
from booklens.loading.options import Options
from booklens.model.model import Model
from booklens.model.saving import model_of
from booklens.model.transfer import score_elsewhere
from booklens.progress import captured_notes


def evaluate(
    corpus: Corpora = ".",
    methods: Names | None = None,
    plugins: Names | None = None,
    *,
    model: Model | str | Path | None = None,
    store: str | Path | None = None,
    options: Options | None = None,
    concat_genre: bool | None = None,
    target: str | None = None,
    threshold: str | float | None = None,
    tune: bool | None = None,
    folds: int | None = None,
    repeats: int | None = None,
    group_by: str | None = None,
    all_books: bool | None = None,
    as_published: bool | None = None,
    per_genre: bool | None = None,
    controls: Names | None = None,
    ablate: bool | None = None,
    learning_curve: Sequence[int] | None = None,
    seed: int | None = None,
    device: str = "cpu",
    scheduler: str | None = None,
    out: str | Path | Sequence[str | Path] | None = None,
    predictions: str | Path | None = None,
    force: bool = False,
) -> Results:
    """Cross-validate each method, leaving out the test books of `fuse`.

    Args:
        model: a saved model, or "shipped", to score on the labelled books that it was not trained
            on. Nothing is then trained.
        folds: by default the manifest's `fold` column, or 5.
        all_books: take the test books in too.
        as_published: keep the manifest's `fold` or `split` column exactly, with duplicates, and
            keep no authors or overlapping texts together.
        per_genre: train a model for each genre.
        ablate: also score each method without each of its inputs.
        learning_curve: also score it on each book's first so many sentences.
        scheduler: the address of a Dask scheduler, whose workers take a fold each.
        out: files for the scores: tables in .csv, .md or .tex, or figures in .svg, .pdf or .png.
        predictions: a CSV file for every held-out prediction, beside the true value.

    The other arguments are those of `fuse`.
    """
    design: dict[str, Any] = {
        "folds": folds,
        "repeats": repeats,
        "all_books": all_books,
        "ablate": ablate,
        "per_genre": per_genre,
        "as_published": as_published,
    }
    asked: dict[str, Any] = {
        "plugins": plugins,
        "options": options,
        "concat_genre": concat_genre,
        "tune": tune,
        "target": target,
        "threshold": threshold,
    }
    given = {**design, **asked, "method": methods, "learning_curve": learning_curve}
    if model and (idle := [name for name, each in given.items() if each and name != "all_books"]):
        option = "set" if idle[0] == "options" else idle[0].replace("_", "-")
        raise UsageError(f"--model scores a model as it was trained, so it takes no --{option}.")
    pool = pool_of(corpus, store, absolute=bool(scheduler), group_by=group_by)
    loaded = model_of(model) if model else None
    outputs = outputs_for_pool(pool, force, *([loaded.name] if loaded else []))
    files = [Path(out)] if isinstance(out, str | Path) else list(map(Path, out or ()))
    for path in files:
        outputs.claim(path, "scores", suffixes=SUFFIXES)
    if predictions:
        outputs.claim(predictions, "predictions")
    with captured_notes() as said:
        if loaded:
            with using(device):
                results = Results([score_elsewhere(loaded, pool, controls, seed)])
        else:
            protocol = Protocol.asked(pool, **design, learning_curve=learning_curve)
            asked |= {"controls": controls, "seed": seed, "as_published": protocol.as_published}
            chosen, lazy = methods_named(methods or pool.study.method), bool(scheduler)
            experiment = load_experiment(pool, protocol.select, chosen, **asked, lazy=lazy)
            results = protocol.run(experiment, scheduler, device)
    for result in results:
        result.notes.extend(said)
    with outputs.writing() as draft:
        for path in files:
            write_scores(draft(path), path.suffix, results)
        if predictions:
            write_predictions(draft(Path(predictions)), results)
    return results
