"""What the text adds to the metadata: a model's reading of it, stacked on the baselines' inputs."""

from collections.abc import Sequence

import numpy as np

from booklens.arrays import Indices
from booklens.errors import TrainingError, UsageError
from booklens.evaluation.baselines import Baselines
from booklens.evaluation.held_out import indexed, pooled
from booklens.fusion.dataset import Dataset
from booklens.fusion.fitting import Fitter
from booklens.fusion.metadata_names import LEVEL
from booklens.fusion.pipeline import Pipeline
from booklens.plugin.method import Prediction
from booklens.splits.folds import splits

_INNER_FOLDS = 3


def text_inputs(books: Dataset, inputs: Sequence[str]) -> list[str]:
    """Without the controls. A corpus's level stays, as the genre does."""
    kept = ([n for n in key.split("+") if n not in books.controls] for key in inputs)
    text = list(dict.fromkeys(filter(None, map("+".join, kept))))
    return [*text, LEVEL] if text and LEVEL in inputs else text


def with_metadata(fitter: Fitter, model: Pipeline, said: Prediction) -> Prediction | None:
    """For the fitter's held-out books, of which `model` has `said` this.

    A model that has metadata among its inputs is trained again without, lest the text get the
    credit for its better use of them. None if it reads no text, or cannot be trained so.
    """
    if not (inputs := text_inputs(fitter.train, model.plugins)):
        return None
    try:
        if inputs != model.plugins:
            said = fitter.predict(model := fitter.fit(model.method, inputs))
        rows, held_out = _held_out(fitter, model)
    except (TrainingError, UsageError):
        return None
    return Baselines(fitter.train, fitter.held_out).with_text(rows, held_out, said)


def _held_out(fitter: Fitter, model: Pipeline) -> tuple[Indices, Prediction]:
    """Predictions for training books, by models that saw neither them nor the scored books."""
    if model.method.held_out:
        rows, prediction = model.method.held_out
        return rows, model.target.restored(model.target.checked(prediction, len(rows)))
    books, parts = fitter.train, []
    folds = books.outcomes().folds(_INNER_FOLDS, np.random.default_rng(fitter.seed))
    for train, held in splits(folds):
        if not books.can_train_on(train):
            continue
        inner = Fitter(books.take(train), books.take(held), fitter.options, fitter.seed)
        said = inner.predict(inner.fit(model.method, model.plugins))
        parts.append((0, held, Prediction(said.probability, rating=said.rating)))
    if not parts:
        raise TrainingError("There are too few books to hold any out.")
    rows = np.concatenate([held for _, held, _ in parts])
    return rows, indexed(pooled((1, len(books)), parts), np.s_[0, rows])
