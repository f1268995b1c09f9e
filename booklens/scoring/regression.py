"""Metrics of predicted numbers, each with its influence function."""

import numpy as np

from booklens.arrays import Array, numbered
from booklens.scoring.influence import Score, of_mean


def mse(numbers: Array, predicted: Array) -> Score:
    """The mean squared error."""
    squares = (numbers - predicted) ** 2
    return Score(float(squares.mean()), of_mean(squares))


def r2(numbers: Array, predicted: Array) -> Score:
    """The coefficient of determination. The numbers must not all be equal."""
    error, variance = mse(numbers, predicted), mse(numbers, np.mean(numbers, keepdims=True))
    ratio = error.value / variance.value
    return Score(1 - ratio, (ratio * variance.influence - error.influence) / variance.value, 0.0)


def r2_jackknife(numbers: Array, predicted: Array, clusters: Array) -> Array:
    """How log(1 - R²) changes without each cluster. `predicted` is repeats by books.

    0 for a cluster without which the numbers are all equal, or the predictions exact.
    """
    centred, others = numbers - numbers.mean(), len(numbers) - np.bincount(clusters)
    errors = np.bincount(clusters, ((numbers - predicted) ** 2).mean(0))
    recentring = np.bincount(clusters, centred) ** 2 / np.maximum(others, 1)
    squares = np.bincount(clusters, centred**2) + recentring
    left = np.array([1 - errors / errors.sum(), 1 - squares / (centred @ centred)])
    left[:, left.min(0) < 1e-14] = 1
    return np.asarray(np.log(left[0] / left[1]))


def centred_ranks(values: Array) -> Array:
    """Midranks, scaled to lie between -0.5 and 0.5."""
    return _sum_above(values, np.full(len(values), -1.0)) / len(values) + 0.5


def spearman(numbers: Array, predicted: Array) -> Score:
    """The rank correlation, with midranks for ties. 0 if either side is constant."""
    first, second = centred_ranks(numbers), centred_ranks(predicted)
    if not (scale := np.sqrt((first @ first) * (second @ second))):
        return Score(0.0, np.zeros(len(numbers)), 0.0)
    value, influence = float(first @ second / scale), np.zeros(len(numbers))
    for values, own, other in ((numbers, first, second), (predicted, second, first)):
        slope = other / scale - value * own / (own @ own)  # of the correlation, by each rank
        # A book counts in the correlation itself, and raises the rank of every book above it.
        influence += own * slope / 2 + _sum_above(values, slope) / len(values)
    return Score(value, influence - influence.mean(), 0.0)


def _sum_above(values: Array, amounts: Array) -> Array:
    """For each value, the sum of the amounts of the greater ones. A tie counts as a half."""
    level = numbered(values)
    totals = np.bincount(level, amounts)
    return np.asarray((totals.sum() - np.cumsum(totals) + totals / 2)[level])
