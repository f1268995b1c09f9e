"""Scores with their influence functions, from which standard errors follow.

A book's influence is the derivative of the score by the book's sample weight. Summed by cluster and
then squared, influences add up to the score's cluster-robust (sandwich) variance.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from booklens.arrays import Array


class Score(NamedTuple):
    """A metric's value, each book's influence on it, and its value with no skill."""

    value: float
    influence: Array
    chance: float = np.nan


def averaged(scores: Iterable[Score]) -> Score:
    """The mean over the repeats of a cross-validation."""
    value, influence, chance = (np.mean(each, 0) for each in zip(*scores, strict=True))
    return Score(float(value), influence, float(chance))


def of_mean(values: Array) -> Array:
    """Each row's influence on the mean of the rows."""
    return np.asarray((values - values.mean(0)) / len(values))


def placements(scores: Array, others: Array) -> Array:
    """For each score, the share of the others that lie under it. A tie counts as a half."""
    ordered = np.sort(others)
    twice = np.searchsorted(ordered, scores, "left") + np.searchsorted(ordered, scores, "right")
    return np.asarray(twice / (2 * len(others)))
