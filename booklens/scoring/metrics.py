"""Scores of predictions, with bootstrap intervals.

Every metric takes `weights`, draws by books, which say how often each book was drawn. A thousand
resamples are then one matrix product.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Metric = Callable[[Array, Array, Array], Array]

_DRAWS = 1000


def decide(probability: Array) -> Array:
    return (probability >= 0.5).astype(np.int64)


def accuracy(labels: Array, probability: Array, weights: Array) -> Array:
    return np.asarray(weights @ (decide(probability) == labels) / weights.sum(1))


def weighted_f1(labels: Array, probability: Array, weights: Array) -> Array:
    """Each class's F1, weighted by its share of the books."""
    predicted, total = decide(probability), np.zeros(len(weights))
    for label in (0, 1):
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
    """The chance that a liked book is ranked above one that is not. NaN with one class."""
    liked, others = _by_probability(labels, probability, weights)
    wins = (liked * (np.cumsum(others, axis=1) - others / 2)).sum(1)
    with np.errstate(invalid="ignore"):
        return np.asarray(wins / (liked.sum(1) * others.sum(1)))


METRICS: dict[str, Metric] = {"weighted_f1": weighted_f1, "accuracy": accuracy, "auc": auc}


@dataclass(frozen=True)
class Estimate:
    """A score and its 95% interval. NaN where the books do not define it."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, draws: Array) -> "Estimate":
        """From the score of the books as they are, followed by that of each resample."""
        defined = draws[1:][np.isfinite(draws[1:])]
        low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
        return cls(float(draws[0]), float(low), float(high))


def resamples(books: int) -> Array:
    """Weights for the books as they are, then for each resample. The same for every model."""
    draws = np.random.default_rng(0).multinomial(books, np.full(books, 1 / books), _DRAWS)
    return np.vstack([np.ones(books), draws])


def over_repeats(metric: Metric, labels: Array, probabilities: Array, weights: Array) -> Array:
    """The mean over repeats of a cross-validation. A book is drawn with all its repeats."""
    return np.asarray(
        np.mean([metric(labels, p, weights) for p in np.atleast_2d(probabilities)], 0)
    )


def score(labels: Array, probabilities: Array) -> dict[str, Estimate]:
    weights = resamples(len(labels))
    return {
        name: Estimate.of(over_repeats(metric, labels, probabilities, weights))
        for name, metric in METRICS.items()
    }
