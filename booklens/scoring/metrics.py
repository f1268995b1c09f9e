"""Scores of predictions.

Every metric takes `weights`, with a column a book, and gives a score for each of their rows.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from booklens.arrays import Array

Metric = Callable[[Array, Array, Array], Array]


def decide(probability: Array) -> Array:
    """The predicted class, from the probability of class 1 or from one for each class."""
    return np.asarray(
        probability >= 0.5 if probability.ndim == 1 else probability.argmax(1), np.int64
    )


def log_loss(labels: Array, probability: Array) -> float:
    table = np.stack([1 - probability, probability], 1) if probability.ndim == 1 else probability
    return float(-np.log(table[np.arange(len(labels)), labels] + 1e-12).mean())


def accuracy(labels: Array, probability: Array, weights: Array) -> Array:
    return np.asarray(weights @ (decide(probability) == labels) / weights.sum(1))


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


def for_rarer_class(labels: Array, probability: Array) -> tuple[Array, Array]:
    """Labels that are 1 for the rarer class, and scores that rise towards it."""
    return (1 - labels, -probability) if labels.mean() > 0.5 else (labels, probability)


def average_precision(labels: Array, probability: Array, weights: Array) -> Array:
    """Precision, averaged over the rarer class's books from the most to the least likely."""
    ascending = _by_probability(*for_rarer_class(labels, probability), weights)
    rare, others = (each[:, ::-1] for each in ascending)
    precision = np.cumsum(rare, axis=1) / np.maximum(np.cumsum(rare + others, axis=1), 1)
    with np.errstate(invalid="ignore"):
        return np.asarray((rare * precision).sum(1) / rare.sum(1))


def calibration_bins(probability: Array) -> Array:
    """Books by ten equally wide bins, with a 1 in each book's own."""
    return np.asarray(np.eye(10)[np.minimum(probability * 10, 9).astype(int)])


def calibration_error(labels: Array, probability: Array, weights: Array) -> Array:
    """The mean gap between predicted and observed shares, over the bins."""
    bins = calibration_bins(probability)
    return np.asarray(
        np.abs(weights @ (bins * (probability - labels)[:, None])).sum(1) / weights.sum(1)
    )


def mean_squared_error(ratings: Array, predicted: Array, weights: Array) -> Array:
    known = np.isfinite(ratings)
    with np.errstate(invalid="ignore"):
        return np.asarray(
            weights[:, known] @ (ratings - predicted)[known] ** 2 / weights[:, known].sum(1)
        )


METRICS: dict[str, Metric] = {"weighted_f1": weighted_f1, "accuracy": accuracy, "auc": auc}


@dataclass(frozen=True)
class Estimate:
    """A score and its 95% interval. NaN where the books do not define it."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        if np.isnan(self.value):
            return "undefined"
        return f"{self.value:.3f} ({self.low:.3f}-{self.high:.3f})"

    def signed(self) -> str:
        if np.isnan(self.value):
            return "undefined"
        return f"{self.value:+.3f} ({self.low:+.3f} to {self.high:+.3f})"
