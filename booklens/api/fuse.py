"""Stored features to a trained, scored and saved model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from booklens.api import loading
from booklens.api.arguments import CorpusLike, Named, Names, Options, corpus_and_store, seed_for
from booklens.api.destinations import outputs_for
from booklens.devices import using
from booklens.display import Displayed, TextTable
from booklens.errors import TrainingError, UsageError
from booklens.evaluation.design import without_overlap
from booklens.evaluation.exports import as_json
from booklens.evaluation.holdout import held_out, result_of
from booklens.evaluation.predictions import write_predictions
from booklens.evaluation.results import Result
from booklens.files import json_digest
from booklens.fusion.dataset import Dataset
from booklens.fusion.fitting import Fitter
from booklens.fusion.model import Model
from booklens.fusion.training_books import TrainingBooks
from booklens.fusion.tuning import tuned
from booklens.model.saving import is_early_model, save_model
from booklens.model.statistics import TrainingStatistics
from booklens.plugin.method import Method
from booklens.progress import notes_taken
from booklens.scoring.metrics import METRICS
from booklens.store.store import Store


@dataclass(frozen=True, repr=False)
class Fusion(Displayed):
    """A model, the file that holds it, and its scores: None if it was trained on every book."""

    model: Model
    path: Path
    result: Result | None
    notes: Sequence[str] = ()

    def shown(self) -> list[TextTable | str]:
        model = self.model
        inputs, books = ", ".join(model.plugins), len(model.trained_on)
        trained = f"{model.method.name} over {inputs}: {books} training books"
        if self.result is None:
            return [f"{trained}, and none held out for a score."]
        tested = f"{trained}, {len(self.result.books.ids)} test books."
        return [tested, f"Outcome: {model.target}", *self.result.shown()]

    def to_dict(self) -> dict[str, Any]:
        unscored: dict[str, Any] = {
            "method": self.model.method.name,
            "plugins": self.model.plugins,
            "target": str(self.model.target),
            "n_train": len(self.model.trained_on),
            "n_test": 0,
            **dict.fromkeys(METRICS),
            "baselines": {},
            "authors": None,
            "notes": list(self.notes),
        }
        return {**(as_json(self.result) if self.result else unscored), "model": str(self.path)}


def fuse(
    corpus: CorpusLike = ".",
    method: Named | None = None,
    plugins: Names | None = None,
    *,
    store: str | Path | None = None,
    options: Options | None = None,
    concat_genre: bool | None = None,
    target: str | None = None,
    threshold: str | float | None = None,
    tune: bool = False,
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
        method: by default genre-kernel.
        plugins: by default all that the store holds. "a+b" joins two into one input.
        options: of the method or of a modality's encoder, such as `{"char5.min_books": 5}`.
        target: the column to predict: "genre", or any with yes and no or with numbers.
        threshold: where a numeric target is cut: a number, "median" or like "top:20%".
        tune: first search the method's hyper-parameters, on the training books.
        final: train on every labelled book, and score none.
        group_by: a column, such as "series", whose books stay on one side of a split, as an
            author's and those that share text do. "none" lets an author be on both sides.
        device: as in `extract`.
        out: the model's file, by default one in the store's `models` folder.
        predictions: a CSV file for the test books' probabilities.
        force: replace a file that is not booklens's own unchanged output.
    """
    corpus, found = corpus_and_store(corpus, store, group_by=group_by)
    seed, methods = seed_for(corpus, seed), loading.methods_named(method or corpus.study.method)
    if method and len(methods) > 1:
        raise UsageError("fuse trains one method. 'booklens evaluate' compares several.")
    target, threshold = loading.outcome_asked(corpus, target, threshold)
    if final and predictions:
        raise UsageError(
            "--final holds no book out, so there is nothing for --predictions, even with --force. "
            "'booklens evaluate --predictions' gives held-out ones."
        )
    outputs = outputs_for(corpus, found, force)
    if out:
        outputs.claim(out, "model", vouches=is_early_model)
    if predictions:
        outputs.claim(predictions, "predictions")
    with notes_taken() as said:
        records = loading.labelled(corpus, target)
        known = [record for record in records if final or not record.is_test]
        outcome = loading.target_of(target, threshold, known)
        data = loading.load_dataset(corpus, found, records, plugins, outcome)
        (chosen,), settings = loading.configured_methods(
            corpus, methods[:1], data, options, concat_genre
        )
        fitter = Fitter(*_sides(data, final), settings, seed)
        loading.note_fits_that_saw(fitter.held_out, found)
        path = Path(out) if out else found.folder / "models" / _model_name(chosen, fitter, tune)
        if not out:
            outputs.claim(path, "model", make_folder=True, vouches=is_early_model)
        with using(device):
            model, result = _trained(tuned(chosen, fitter) if tune else chosen, fitter, found)
    if result:
        result.notes.extend(said)
    with outputs.writing() as draft:
        save_model(model, draft(path))
        if predictions and result:
            write_predictions(draft(Path(predictions)), [result])
    model.name = str(path)
    return Fusion(model, path, result, said)


def _sides(data: Dataset, final: bool) -> tuple[Dataset, Dataset]:
    if final:
        return data, data.take(np.arange(0))
    train, test = data.split()
    train.check_can_train()
    if not len(test):
        raise TrainingError(
            "No labelled book is a test book. Mark some as 'test' in the split column, "
            "cross-validate with 'booklens evaluate', or train without a score with --final."
        )
    return without_overlap(train, test), test


def _model_name(method: Method, fitter: Fitter, tune: bool) -> str:
    """Another experiment gets another name, so that a command printed earlier keeps its model."""
    books = [fitter.train.fingerprint(), fitter.held_out.fingerprint()]
    setup = [method.version, method.code, method.options, str(fitter.options), tune, fitter.seed]
    return f"{method.name}-{json_digest([books, setup])[:10]}.booklens"


def _trained(method: Method, fitter: Fitter, store: Store) -> tuple[Model, Result | None]:
    train, test, model = fitter.train, fitter.held_out, fitter.fit(method)
    result = result_of(model, held_out(train, test), fitter.predict(model)) if len(test) else None
    for name, recipe in model.recipes.items():
        if recipe.fit_key:
            model.corpus_fits[name] = store.read_fit(recipe.fit_key)["state"]
    model.profile = TrainingStatistics.learned(
        model, train, fitter.encoded(model), result
    ).as_state()
    model.training_books = TrainingBooks.of(train)
    return model, result
