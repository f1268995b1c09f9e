"""An outcome of yes and no: the label, a column of yes and no, or a number with a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from booklens.arrays import Array, Floats
from booklens.corpus.cells import label_of
from booklens.corpus.columns import cells_in, values_in
from booklens.corpus.record import Record
from booklens.plugin.encoder import State
from booklens.plugin.method import Prediction
from booklens.scoring.metrics import decide
from booklens.targets.classification import Classification
from booklens.targets.heads import BinaryHead
from booklens.targets.numbers import numbers_in
from booklens.targets.target import Answer, Observed, number_answers, number_cell


@dataclass(frozen=True)
class BinaryTarget(Classification):
    """Class 1 is yes.

    Attributes:
        cut: for a numeric column, the least value that is a yes.
        header: what the manifest calls its label column, if that is not about liking.
    """

    column: str = "label"
    cut: float | None = None
    header: str = ""

    metrics = ("weighted_f1", "accuracy", "auc")
    compared_metrics = ("weighted_f1", "auc")

    @property
    def is_liking(self) -> bool:
        return self.column == "label" and not self.header

    @property
    def class_names(self) -> list[str]:
        if self.is_liking:
            return ["not liked", "liked"]
        if self.cut is None:
            return [f"{self.header or self.column}: {word}" for word in ("no", "yes")]
        return [f"{self.column} below {self.cut:g}", f"{self.column} at least {self.cut:g}"]

    @property
    def number_name(self) -> str:
        return "rating" if self.cut is None else self.column

    def __str__(self) -> str:
        return self.class_names[1]

    def as_state(self) -> State:
        return {"column": self.column, "cut": self.cut, "genres": [], "header": self.header}

    def read(self, records: Sequence[Record]) -> Observed:
        labels: Any
        if self.column == "label":
            labels = [record.label for record in records]
            ratings = np.array([record.rating for record in records], float)
        elif self.cut is None:
            words = {cell: label_of(cell) for cell in cells_in(records, self.column)}
            known = {cell: label for cell, label in words.items() if label is not None}
            labels = values_in(records, self.column, known, "yes or no")
            ratings = np.full(len(records), np.nan)
        else:
            labels = (ratings := numbers_in(records, self.column)) >= self.cut
        return Observed(labels := np.array(labels, np.int64), ratings, labels)

    def softened(self, observed: Observed) -> Floats:
        no_genres = [""] * len(observed.labels)
        yes = BinaryHead(self.outcomes(observed, no_genres, no_genres, None)).training_targets
        return np.hstack([1 - yes, yes])

    def answers(self, prediction: Prediction) -> list[Answer]:
        probability = prediction.probability
        numbers = number_answers(prediction, len(probability))
        rows = zip(probability.tolist(), decide(probability).tolist(), numbers, strict=True)
        return [{"probability": p, "predicted": label, **rest} for p, label, rest in rows]

    def cells(self, answer: Answer) -> dict[str, str]:
        named = {**answer, "predicted": self.class_names[answer["predicted"]]}
        return super().cells(named) | {self.number_name: number_cell(answer)}

    def reliability(self, observed: Observed, prediction: Prediction) -> tuple[Floats, Array, str]:
        return prediction.probability, observed.labels, str(self)

    def estimate(self, prediction: Prediction, predicted: Any = None) -> Floats:
        return np.asarray(prediction.probability)
