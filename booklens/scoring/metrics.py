"""Scores of predictions.

Every metric takes `weights`, with a column a book, and gives a score for each of their rows.
"""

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


def weighted_f1(labels: Array, probability: Array, weights: Array) -> Array:
    """Each class's F1, weighted by its share of the books."""
    predicted, total = decide(probability), np.zeros(len(weights))
    for label in np.unique(labels):
        support, called = weights @ (labels == label), weights @ (predicted == label)
        hits = weights @ ((labels == label) & (predicted == label))
        total += support * 2 * hits / np.maximum(support + called, 1)
    return np.asarray(total / weights.sum(1))


def _by_probability(labels: Array, probability: Array, weights: Array) -> tuple[Array, Array]:
    """The weight of liked and of other books at each distinct probability, ascending."""
    order = np.argsort(probability)
    firsts = np.unique(probability[order], return_index=True)[1]
    liked = np.add.reduceat(weights[:, order] * labels[order], firsts, axis=1)
    return liked, np.add.reduceat(weights[:, order], firsts, axis=1) - liked


def auc(labels: Array, probability: Array, weights: Array) -> Array:
    """The chance that a liked book is ranked above one that is not. NaN with one class.

    With more classes, each one's against the rest, weighted by its share of the books.
    """
    if probability.ndim == 2:
        total, books = np.zeros(len(weights)), np.zeros(len(weights))
        for label in range(probability.shape[1]):
            own = auc(labels == label, probability[:, label], weights)
            support = weights @ (labels == label) * np.isfinite(own)
            total, books = total + support * np.nan_to_num(own), books + support
        return np.asarray(total / np.where(books > 0, books, np.nan))
    liked, others = _by_probability(labels, probability, weights)
    wins = (liked * (np.cumsum(others, axis=1) - others / 2)).sum(1)
    with np.errstate(invalid="ignore"):
        return np.asarray(wins / (liked.sum(1) * others.sum(1)))


def calibration_bins(probability: Array) -> Array:
    """Books by ten equally wide bins, with a 1 in each book's own."""
    return np.asarray(np.eye(10)[np.minimum(probability * 10, 9).astype(int)])


def calibration_error(labels: Array, probability: Array, weights: Array) -> Array:
    """The mean gap between predicted and observed shares, over the bins."""
    bins = calibration_bins(probability)
    return np.asarray(
        np.abs(weights @ (bins * (probability - labels)[:, None])).sum(1) / weights.sum(1)
    )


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
