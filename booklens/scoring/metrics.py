"""Predicted classes from probabilities, simple summaries of them, and `Estimate`."""

from dataclasses import dataclass

import numpy as np

from booklens.arrays import Array


def as_table(probability: Array) -> Array:
    """Books by classes, from that or from each book's probability of class 1."""
    return np.stack([1 - probability, probability], 1) if probability.ndim == 1 else probability


def decide(probability: Array) -> Array:
    """The predicted class: the likeliest, and of two, class 1 from a probability of 0.5 up."""
    table = as_table(probability)
    return np.asarray(table[:, 1] >= 0.5 if table.shape[1] == 2 else table.argmax(1), np.int64)


def log_loss(labels: Array, probability: Array) -> float:
    """The mean cross-entropy."""
    return float(-np.log(as_table(probability)[np.arange(len(labels)), labels] + 1e-12).mean())


def confusion(labels: Array, predicted: Array, classes: int) -> Array:
    """The confusion matrix: counts of books, true classes by predicted ones."""
    counts = np.zeros((classes, classes), np.int64)
    np.add.at(counts, (labels, predicted), 1)
    return counts


@dataclass(frozen=True)
class Estimate:
    """A score and its 95% interval. NaN where the books do not define it.

    Attributes:
        value: the score.
        low: the interval's lower end.
        high: its upper end.
    """

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        if self.low > 0 and self.high < 0.005:  # a squared error, in small units
            return self._written(".2e", " to ")
        return self._written(self._format, " to " if self.low < -1e-9 else "-")

    def signed(self) -> str:
        """As text with signs, for a difference."""
        return self._written("+" + self._format, " to ")

    @property
    def _format(self) -> str:
        return ".2e" if abs(self.value) >= 1e7 else ".0f" if abs(self.value) >= 1000 else ".3f"

    def _written(self, spec: str, between: str) -> str:
        if np.isnan(self.value):
            return "undefined"
        return f"{self.value:{spec}} ({self.low:{spec}}{between}{self.high:{spec}})"
