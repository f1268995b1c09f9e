"""Stored features to a trained, scored and saved model."""

from pathlib import Path

from booklens.api.arguments import Corpora, pool_of
from booklens.api.destinations import outputs_for_pool
from booklens.devices import using
from booklens.errors import UsageError
from booklens.evaluation.predictions import write_predictions
from booklens.loading.experiment import every_book, load_experiment, with_test_books
from booklens.loading.names import Named, Names, methods_named
from booklens.loading.options import Options
from booklens.model.saving import is_early_model, save_model
from booklens.model.training import Fusion, Training
from booklens.progress import captured_notes


def fuse(
    corpus: Corpora = ".",
    method: Named | None = None,
    plugins: Names | None = None,
    *,
    store: str | Path | None = None,
    options: Options | None = None,
    concat_genre: bool | None = None,
    target: str | None = None,
    threshold: str | float | None = None,
    controls: Names | None = None,
    tune: bool | None = None,
    final: bool = False,
    group_by: str | None = None,
    seed: int | None = None,
    device: str = "cpu",
    out: str | Path | None = None,
    predictions: str | Path | None = None,
    force: bool = False,
) -> Fusion:
    """Train on the `train` and `val` books, score the `test` books, and save the model.

    Args:
        corpus: or a list of corpora to pool, each with its own store.
        method: by default genre-kernel.
        plugins: by default all that the store holds. "a+b" joins two into one input. "@year" is
            a column of the manifest, and "@liwc.csv" a table of features, joined by id.
        options: such as `{"char5.min_books": 5}`, or the method's `{"svm-st.solver": "exact"}`.
        concat_genre: whether a network's last layer gets the genre too.
        target: the column to predict. Yes and no, or other words, are classes; numbers give a
            regression. By default the label.
        threshold: cuts a numeric target into yes and no: a number, "median" or like "top:20%".
            The rating is cut at 3.5 unless this is "none".
        controls: columns, such as "year", that the baselines get. The verdict is on what the text
            adds to them.
        tune: first search the method's hyper-parameters, on the training books.
        final: train on every labelled book, and score none.
        group_by: a column, such as "series", whose books stay on one side of a split, as an
            author's and those that share text do. "none" lets an author be on both sides.
        device: as in `extract`.
        out: the model's file, by default one in the store's `models` folder.
        predictions: a CSV file for the test books' predictions, beside their true values.
        force: replace a file that is not booklens's own unchanged output.
    """
    pool = pool_of(corpus, store, group_by=group_by)
    methods = methods_named(method or pool.study.method)
    if method and len(methods) > 1:
        raise UsageError("fuse trains one method. 'booklens evaluate' compares several.")
    if final and predictions:
        raise UsageError(
            "--final holds no book out, so there is nothing for --predictions, even with --force. "
            "'booklens evaluate --predictions' gives held-out ones."
        )
    outputs = outputs_for_pool(pool, force)
    if out:
        outputs.claim(out, "model", vouches=is_early_model)
    if predictions:
        outputs.claim(predictions, "predictions")
    with captured_notes() as said:
        select = every_book if final else with_test_books
        experiment = load_experiment(
            pool,
            select,
            methods[:1],
            plugins=plugins,
            options=options,
            concat_genre=concat_genre,
            target=target,
            threshold=threshold,
            controls=controls,
            seed=seed,
            tune=tune,
        )
        training = Training(experiment, final)
        path = Path(out or pool.first.store.folder / "models" / training.file_name())
        if not out:
            outputs.claim(path, "model", make_folder=True, vouches=is_early_model)
        with using(device):
            model, result = training.run(str(path))
    if result:
        result.notes.extend(said)
    with outputs.writing() as draft:
        save_model(model, draft(path))
        if predictions and result:
            write_predictions(draft(Path(predictions)), [result])
    return Fusion(model, path, result, said)
