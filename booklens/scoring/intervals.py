"""95% intervals from a sample's effective size, and for the difference of two scores.

They invert a test (Wilson's, the chi-square) and do not resample: the bootstrap is too narrow on a
few books, whose resamples have no errors that the books lack.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy

from booklens.arrays import Array
from booklens.scoring.metrics import Estimate

Z = 1.959964

# The weights, in degrees of freedom, of the priors that estimates are shrunk towards:
_WORST_CASE_PRIOR = 0.5  # an author's books act as one
_BINOMIAL_PRIOR = 20  # a score varies no less than its formula for independent books says
_UNCORRELATED_PRIOR = 2  # two models err on different books


@dataclass(frozen=True)
class Measured:
    """A score, with what is needed to compare it with another on the same books.

    Attributes:
        unpooled: the score without the bias of pooled folds; no less than `value`.
        below, above: the interval's margins under `value`, and over `unpooled`.
        influence: of each cluster, in any unit. It gives the correlation of two scores.
        dof: the degrees of freedom of its variance.
    """

    value: float
    unpooled: float
    below: float
    above: float
    influence: Array
    dof: float

    @classmethod
    def certain(cls, value: float) -> Measured:
        """A score with no sampling error."""
        return cls(value, value, 0.0, 0.0, np.zeros(1), 0.0)

    @property
    def estimate(self) -> Estimate:
        """The score and its interval."""
        return Estimate(self.value, self.value - self.below, self.unpooled + self.above)

    def minus(self, other: Measured) -> Estimate:
        """The paired difference, by Newcombe's square-and-add of the two intervals."""
        scale = np.linalg.norm(self.influence) * np.linalg.norm(other.influence)
        correlation = float(self.influence @ other.influence / scale) if scale > 1e-15 else 0.0
        dof = min(self.dof, other.dof)
        correlation = min(correlation, correlation * dof / (dof + _UNCORRELATED_PRIOR))

        def margin(first: float, second: float) -> float:
            return float(max(first**2 + second**2 - 2 * correlation * first * second, 0) ** 0.5)

        # What pooling may have cost one of them is no gain of the other.
        low = self.value - other.unpooled - margin(self.below, other.above)
        high = self.unpooled - other.value + margin(self.above, other.below)
        return Estimate(self.value - other.value, low, high)


def design_effect(observed: float, expected: float, worst: float, dof: float) -> float:
    """By how much to multiply the variance that independent books would give.

    Args:
        observed: the cluster-robust variance.
        expected: the variance for independent books. Both are in units of the greatest that this
            can be, for a score with few errors says little about how they cluster.
        worst, dof: from `Sample.design`.
    """
    observed, expected = observed * (dof + 1), expected * dof
    shrunk = (observed + _WORST_CASE_PRIOR * worst) / (expected + _WORST_CASE_PRIOR)
    cautious = shrunk * (student(dof + 1) / Z) ** 2
    least = min((observed + _BINOMIAL_PRIOR) / (expected + _BINOMIAL_PRIOR), 1)
    return float(max(min(cautious, max(worst, shrunk)), least))


def student(dof: float) -> float:
    """What takes the place of `Z` when the variance is an estimate."""
    return float(scipy.special.stdtrit(dof, 0.975))


def wilson(share: float, books: float, step: float) -> tuple[float, float]:
    """Wilson's interval for a share of so many books, with a continuity correction of a step."""

    def low(observed: float) -> float:
        observed = max(observed - step / 2, 0)
        spread = Z * (books * observed * (1 - observed) + Z**2 / 4) ** 0.5
        return float(books * observed**2 / (books * observed + Z**2 / 2 + spread))

    share = min(max(share, 0), 1)
    return low(share), 1 - low(1 - share)


def gamma(mean: float, shape: float) -> tuple[float, float]:
    """The chi-square interval, for a mean whose variance is its own square over `shape`."""
    low, high = mean * shape / scipy.special.gammaincinv(shape, [0.975, 0.025])
    return float(low), float(high)
