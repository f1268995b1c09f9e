"""95% intervals from the number of independent books that a sample is worth.

A resample of a few books has no errors that the books lack, so the bootstrap is too sure of them.
These intervals ask instead which true scores could have given the one that was seen.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from booklens.arrays import Array
from booklens.scoring.metrics import Estimate

Z = 1.959964

# How many clusters' worth of evidence it takes to believe, by half, that:
_CLUSTERS_ARE_HARMLESS = 0.5  # an author's books do not act as one
_SCORE_IS_STEADIER = 20  # a score varies less than its formula for independent books says
_MODELS_AGREE = 2  # two models err on the same books


@dataclass(frozen=True)
class Measured:
    """A score, with what is needed to compare it with another on the same books.

    Attributes:
        unpooled: the score without what pooling the folds may have cost it; no less than `value`.
        below, above: how far the interval reaches under `value`, and over `unpooled`.
        influence: of each cluster.
        freedom: the degrees of freedom of its variance.
    """

    value: float
    unpooled: float
    below: float
    above: float
    influence: Array
    freedom: float

    @classmethod
    def certain(cls, value: float) -> Measured:
        return cls(value, value, 0.0, 0.0, np.zeros(1), 0.0)

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.value - self.below, self.unpooled + self.above)

    def minus(self, other: Measured) -> Estimate:
        """The paired difference, by Newcombe's square-and-add of the two intervals."""
        scale = np.linalg.norm(self.influence) * np.linalg.norm(other.influence)
        correlation = float(self.influence @ other.influence / scale) if scale > 1e-15 else 0.0
        freedom = min(self.freedom, other.freedom)
        correlation = min(correlation, correlation * freedom / (freedom + _MODELS_AGREE))

        def reach(first: float, second: float) -> float:
            return float(max(first**2 + second**2 - 2 * correlation * first * second, 0) ** 0.5)

        # What pooling may have cost one of them is no gain of the other.
        low = self.value - other.unpooled - reach(self.below, other.above)
        high = self.unpooled - other.value + reach(self.above, other.below)
        return Estimate(self.value - other.value, low, high)


def design_effect(seen: float, expected: float, worst: float, freedom: float) -> float:
    """By how much to multiply the variance that independent books would give.

    Args:
        seen: the variance that the clusters show.
        expected: the variance for independent books. Both are in units of the greatest that this
            can be, for a score with few errors says little about how they cluster.
        worst, freedom: from `Sample.design`.
    """
    seen, expected = seen * (freedom + 1), expected * freedom
    measured = (seen + _CLUSTERS_ARE_HARMLESS * worst) / (expected + _CLUSTERS_ARE_HARMLESS)
    cautious = measured * (scipy.special.stdtrit(freedom + 1, 0.975) / Z) ** 2
    least = min((seen + _SCORE_IS_STEADIER) / (expected + _SCORE_IS_STEADIER), 1)
    return float(max(min(cautious, max(worst, measured)), least))


def wilson(share: float, books: float, step: float) -> tuple[float, float]:
    """Wilson's interval for a share of so many books, which moves in steps of this size."""

    def low(seen: float) -> float:
        seen = max(seen - step / 2, 0)
        spread = Z * (books * seen * (1 - seen) + Z**2 / 4) ** 0.5
        return float(books * seen**2 / (books * seen + Z**2 / 2 + spread))

    share = min(max(share, 0), 1)
    return low(share), 1 - low(1 - share)


def gamma(mean: float, shape: float) -> tuple[float, float]:
    """The chi-square interval, for a mean whose variance is its own square over `shape`."""
    low, high = mean * shape / scipy.special.gammaincinv(shape, [0.975, 0.025])
    return float(low), float(high)
