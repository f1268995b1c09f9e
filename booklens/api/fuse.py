"""Stored features to a trained, scored and saved model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from booklens.api import loading
from booklens.api.arguments import CorpusLike, Names, Options, check_seed, corpus_and_store
from booklens.errors import TrainingError, counted, some
from booklens.evaluation.baselines import baselines
from booklens.evaluation.results import Result
from booklens.files import check_destination, write_csv
from booklens.fusion.dataset import Dataset
from booklens.fusion.encoding import Encoding
from booklens.fusion.model import Model
from booklens.fusion.saving import save_model
from booklens.plugin.registry import registry
from booklens.progress import notes
from booklens.scoring.metrics import METRICS, decide


@dataclass(frozen=True)
class Fusion:
    """A model, the file that holds it, and its scores: None if it was trained on every book."""

    model: Model
    path: Path
    result: Result | None

    def to_dict(self) -> dict[str, Any]:
        unscored: dict[str, Any] = {
            "method": self.model.method.name,
            "plugins": self.model.plugins,
            "n_train": sum(self.model.genres.values()),
            "n_test": 0,
            **dict.fromkeys(METRICS),
            "baselines": {},
        }
        return {**(self.result.to_dict() if self.result else unscored), "model": str(self.path)}


def fuse(
    corpus: CorpusLike = ".",
    method: str = loading.DEFAULT_METHOD,
    plugins: Names | None = None,
    *,
    store: str | Path | None = None,
    options: Options | None = None,
    concat_genre: bool | None = None,
    final: bool = False,
    seed: int = 0,
    out: str | Path | None = None,
    predictions: str | Path | None = None,
) -> Fusion:
    """Train on the `train` and `val` books, score the `test` books, and save the model.

    Args:
        plugins: by default all that the store holds. "a+b" joins two into one input.
        options: of the method or of a modality's encoder, such as `{"char5.min_books": 5}`.
        final: train on every labelled book, and score none.
        out: the model's file, by default `models/<method>.booklens` in the store.
        predictions: a CSV file for the test books' probabilities.
    """
    check_seed(seed)
    methods = [registry().methods[method]]
    corpus, found = corpus_and_store(corpus, store)
    for destination in filter(None, (out, predictions)):
        check_destination(Path(destination))
    data = loading.load_dataset(corpus, found, loading.labelled(corpus), plugins)
    methods, settings = loading.configured_methods(methods, data, options, concat_genre)

    is_test = np.array([record.is_test and not final for record in data.records])
    train, test = data.take(np.flatnonzero(~is_test)), data.take(np.flatnonzero(is_test))
    train.check_can_train()
    if not (len(test) or final):
        raise TrainingError(
            "No labelled book is a test book. Mark some as 'test' in the split column, "
            "cross-validate with 'booklens evaluate', or train without a score with --final."
        )
    loading.note_fits_that_saw(test, found)

    model = Model.fit(methods[0], train, *Encoding.fit(train, settings, seed), seed)
    for name, recipe in model.recipes.items():
        if recipe.fit_key:
            model.corpus_fits[name] = found.read_fit(recipe.fit_key)["state"]
    result = _tested(model, train, test) if len(test) else None

    path = Path(out) if out else found.folder / "models" / f"{method}.booklens"
    path.parent.mkdir(exist_ok=True)
    save_model(model, path)
    if predictions:
        probability = result.probabilities[0] if result else np.empty(0)
        rows = zip(test.ids, probability, decide(probability), strict=True)
        write_csv(Path(predictions), ("id", "probability", "predicted"), rows)
    return Fusion(model, path, result)


def _tested(model: Model, train: Dataset, test: Dataset) -> Result:
    if unseen := [genre or "none" for genre in test.genres if genre not in model.genres]:
        notes.warning(
            f"Training saw no book of the genre {some(sorted(set(unseen)))}, so the probability of "
            f"{counted(len(unseen), 'test book')} is a mean over the known genres."
        )
    prediction = model.predict_values(test.values, test.genres)
    return Result(
        model.method.name,
        model.plugins,
        len(train),
        test.ids,
        test.genres,
        test.labels,
        prediction.probability[None],
        baselines(train, test),
        prediction.attention,
    )
