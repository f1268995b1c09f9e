"""What a model predicts. Code outside this package calls a `Target`, and never asks its kind."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from booklens.arrays import Array, Floats, Indices
from booklens.corpus.record import Record
from booklens.display import TextTable
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.method import Prediction
from booklens.scoring.intervals import Measured
from booklens.scoring.sample import Sample

Answer = Mapping[str, Any]
"""One book's prediction as users see it, under the names of `Verdict`'s fields."""

_TITLES = {
    "weighted_f1": "weighted F1",
    "macro_f1": "macro F1",
    "auc": "AUC",
    "average_precision": "average precision",
    "spearman": "Spearman",
    "r2": "R²",
    "mse": "MSE",
}


@dataclass(frozen=True)
class Observed:
    """The true outcomes of some books.

    Attributes:
        labels: class numbers. In a regression, 1 for the upper half.
        ratings: the numbers in the user's units, or NaN.
        values: as a predictions file has them: 0 or 1, a class's name, or the number.
    """

    labels: Indices
    ratings: Array
    values: Array

    def take(self, rows: Indices) -> Observed:
        return Observed(self.labels[rows], self.ratings[rows], self.values[rows])


@dataclass(frozen=True)
class Target(ABC):
    """An outcome: its column, and how it is read, scored and worded. `str()` names it.

    Attributes:
        metrics: the columns of a table of scores.
        main_metric: the one that a verdict goes by.
        plain_metric: the one that is easiest to explain.
        compared_metrics: those of gains, ablations and paired differences.
        constant_name: of the baseline that says the same of every book.
    """

    column: str

    metrics: ClassVar[tuple[str, ...]]
    main_metric: ClassVar[str]
    plain_metric: ClassVar[str]
    compared_metrics: ClassVar[tuple[str, ...]]
    constant_name: ClassVar[str]

    # Reading and training

    @property
    @abstractmethod
    def kind(self) -> str:
        """Which of `Method.targets` it is."""

    @property
    @abstractmethod
    def class_names(self) -> list[str]:
        """What each of `Observed.labels` stands for."""

    def scorable(self, records: Sequence[Record]) -> list[Record]:
        """Those of some labelled books that can be learned from or scored."""
        return list(records)

    @abstractmethod
    def read(self, records: Sequence[Record]) -> Observed: ...

    def scaled(self, numbers: Any) -> Array:
        """Numbers on the scale on which they are learned and scored."""
        return np.asarray(numbers)

    @abstractmethod
    def as_state(self) -> State: ...

    @abstractmethod
    def outcomes(
        self, observed: Observed, genres: Sequence[str], sides: Sequence[str], groups: Array | None
    ) -> Outcomes:
        """What methods and encoders are told of these training books."""

    @abstractmethod
    def why_untrainable(self, observed: Observed) -> str:
        """Why nothing can be learned from these outcomes, or "" if something can."""

    @abstractmethod
    def checked(self, prediction: Prediction, books: int) -> Prediction:
        """What a method gave, as arrays. Raises PluginError if it breaks the contract."""

    def restored(self, prediction: Prediction) -> Prediction:
        """From the scale of `outcomes` to the user's."""
        return prediction

    @abstractmethod
    def loss(self, observed: Observed, prediction: Prediction) -> float:
        """What tuning minimises."""

    # Baselines

    @abstractmethod
    def encoded(self, observed: Observed) -> Floats:
        """Books by outputs, such that the mean row of some books is a prediction for the like."""

    def softened(self, observed: Observed) -> Floats:
        """The same with any soft labels, so that a baseline learns from all that a model does."""
        return self.encoded(observed)

    @abstractmethod
    def decoded(self, means: Floats) -> Prediction:
        """The prediction that such mean rows stand for."""

    @abstractmethod
    def constant_baseline(self, train: Observed, books: int) -> Prediction: ...

    @abstractmethod
    def linear_baseline(self, train_rows: Any, train: Observed, rows: Any) -> Prediction:
        """A linear model, as hard shrunk as by a ridge penalty of 1."""

    # Scores. `repeats` is a prediction whose arrays have a first axis of repeats.

    @abstractmethod
    def sample(
        self, observed: Observed, clusters: Indices, folds: Indices | None, genres: Sequence[str]
    ) -> Sample: ...

    @abstractmethod
    def measured(
        self, sample: Sample, observed: Observed, repeats: Prediction
    ) -> dict[str, Measured]: ...

    def mcnemar_p(self, sample: Sample, first: Prediction, second: Prediction) -> float | None:
        """From the first repeat of each. None where a prediction is not right or wrong."""
        return None

    def shown_metrics(self, observed: Observed) -> list[str]:
        """`metrics`, and any that these books call for."""
        return list(self.metrics)

    def title(self, metric: str) -> str:
        return _TITLES.get(metric, metric)

    def shown_scale(self) -> list[str]:
        """A sentence on the scale of the scores, if it is not the user's."""
        return []

    @abstractmethod
    def diagnostics(self, observed: Observed, repeats: Prediction) -> dict[str, Any]:
        """What goes with the scores in JSON, such as the confusion matrix."""

    def shown_diagnostics(
        self, method: str, observed: Observed, repeats: Prediction
    ) -> list[TextTable | str]:
        return []

    # Predictions as users see them

    @abstractmethod
    def answers(self, prediction: Prediction) -> list[Answer]: ...

    @abstractmethod
    def columns(self, answer: Answer) -> dict[str, Any]:
        """Its cells in a CSV file. An empty answer gives the same columns, with None."""

    @abstractmethod
    def cells(self, answer: Answer) -> dict[str, str]:
        """Its cells in a printed table. It may have a `base_rate`."""

    @abstractmethod
    def estimate(self, prediction: Prediction, predicted: Any = None) -> Floats:
        """The one figure for each book that a report explains.

        It is the probability of yes or of the class `predicted`, or else the number.
        """

    @abstractmethod
    def misses(self, observed: Observed, prediction: Prediction) -> list[tuple[int, str, str]]:
        """The books that it gets wrong, the worst first: the row, what it said, and the truth."""

    def reliability(
        self, observed: Observed, prediction: Prediction
    ) -> tuple[Floats, Array, str] | None:
        """For a calibration plot: probabilities, whether each event happened, and its name."""
        return None

    @property
    def number_name(self) -> str:
        """What `Observed.ratings` are."""
        return self.column

    def rank_key(self, answer: Answer) -> float:
        """Higher for a book that comes earlier in a ranked table."""
        return float(answer["probability"])

    @abstractmethod
    def scores(self, prediction: Prediction) -> dict[str, Floats]:
        """Unbounded scores, such as log-odds, by the name of what a high one stands for."""


def number_text(number: float) -> str:
    """Three significant digits, or a whole number. A year gets no comma."""
    if abs(number) < 99.95 and number != round(number):
        return f"{number:#.3g}"
    return f"{number:,.0f}" if abs(number) >= 10_000 else f"{number:.0f}"


def number_answers(prediction: Prediction, books: int) -> list[dict[str, Any]]:
    columns = {"rating": prediction.rating, "rating_interval": prediction.rating_interval}
    given = {name: column.tolist() for name, column in columns.items() if column is not None}
    return [{name: column[at] for name, column in given.items()} for at in range(books)]


def number_columns(name: str, answer: Answer) -> dict[str, Any]:
    low, high = answer.get("rating_interval") or (None, None)
    return {name: answer.get("rating"), f"{name}_low": low, f"{name}_high": high}


def number_cell(answer: Answer) -> str:
    if answer.get("rating") is None:
        return ""
    ends = " to ".join(map(number_text, answer.get("rating_interval") or ()))
    return number_text(answer["rating"]) + (f" (95%: {ends})" if ends else "")
