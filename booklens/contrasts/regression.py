"""One least-squares regression for each of many features, in a single pass over the books.

The model is `feature ~ outcome + confounders`, and each unit, such as an author, weighs the same.
The outcome's standard error is the larger of two. The cluster-robust one (CR2) allows for an
author's books being alike and for unequal spreads, but is far too small for a rare word that a
small group happens to lack. The classical one is right there, and too small when one book holds
most of a word. Degrees of freedom are Bell and McCaffrey's (2002), so a small group gets few.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from scipy import sparse

from booklens.arrays import Floats, Indices, numbered

_TINY = 1e-9  # relative to 1: anything smaller is rounding error


@dataclass(frozen=True)
class Estimates:
    """For each feature, the outcome's coefficient in standard deviations of that feature."""

    effect: Floats
    error: Floats
    freedom: float

    @property
    def t(self) -> Floats:
        return self.effect / self.error

    @property
    def p(self) -> Floats:
        return np.asarray(2 * scipy.special.stdtr(self.freedom, -np.abs(self.t)))

    @property
    def margin(self) -> Floats:
        """Half the 95% interval."""
        return np.asarray(scipy.special.stdtrit(self.freedom, 0.975) * self.error)


class Design:
    """The books' units and confounders. Rows are scaled by `root`, the root of a book's weight."""

    def __init__(self, confounders: Floats, units: Indices) -> None:
        self.units = numbered(units)
        self.sizes = np.bincount(self.units)
        self.root = self.sizes[self.units] ** -0.5
        columns = np.column_stack([np.ones(len(units)), confounders])
        self.basis = scipy.linalg.orth(columns * self.root[:, None], _TINY)

    def residuals(self, values: Floats) -> Floats:
        """Of one number for each book, what the confounders do not account for."""
        scaled = values * self.root
        return np.asarray((scaled - self.basis @ (self.basis.T @ scaled)) / self.root)

    def share_left(self, values: Floats) -> float:
        """The share of the values' variance that the confounders do not account for."""
        weights = self.root**2
        variance = weights @ (values - np.average(values, weights=weights)) ** 2
        return float(weights @ self.residuals(values) ** 2 / variance) if np.ptp(values) else 0.0

    def can_test(self, outcome: Floats) -> bool:
        has_spare_books = len(outcome) > self.basis.shape[1] + 1
        return len(self.sizes) > 1 and has_spare_books and self.share_left(outcome) > _TINY

    def by_unit(self, weights: Floats) -> Any:
        """The matrix that sums each unit's books with these weights."""
        return sparse.csc_array((weights, (self.units, np.arange(len(weights)))))

    def units_by_size(self) -> Iterator[Indices]:
        """For each size of unit, a table of those units' books."""
        order = np.argsort(self.units, kind="stable")
        sizes = self.sizes[self.units[order]]
        return (order[sizes == size].reshape(-1, size) for size in np.unique(sizes))


class _ResidualSquares:
    """The sum of squares of `sums @ residuals`, gathered before the coefficients are known."""

    def __init__(self, sums: Any, basis: Floats, width: int) -> None:
        self._sums, self.of_basis = sums, sums @ basis
        self._squares, self._products = np.zeros(width), np.zeros((width, basis.shape[1]))

    def add(self, rows: Indices, values: Any) -> None:
        summed = self._sums[:, rows].tocsr() @ values
        self._squares += (summed * summed).sum(0)
        self._products += summed.T @ self.of_basis

    def given(self, coefficients: Floats) -> Floats:
        fitted = coefficients @ (self.of_basis.T @ self.of_basis)
        squares = self._squares + (coefficients * (fitted - 2 * self._products)).sum(1)
        return np.asarray(squares.clip(0))


class Regression:
    """`add` every book once, and then ask for the `estimates`. Memory does not grow meanwhile."""

    def __init__(self, design: Design, outcome: Floats, width: int) -> None:
        self._design, own = design, design.residuals(outcome) * design.root
        self._norm = float(np.linalg.norm(own))
        self._basis = np.column_stack([design.basis, own / self._norm])
        self._adjusted = self._leverage_adjusted()
        self._robust, self._between = (
            _ResidualSquares(design.by_unit(weights), self._basis, width)
            for weights in (self._adjusted, design.root)
        )
        self._coefficients = np.zeros((width, self._basis.shape[1]))
        self._squares, self._totals = np.zeros(width), np.zeros(width)

    def _leverage_adjusted(self) -> Floats:
        """CR2: the outcome's column, each unit's part multiplied by (I - H) ** -0.5."""
        adjusted = self._basis[:, -1].copy()
        for books in self._design.units_by_size():
            axes, lengths, _ = np.linalg.svd(self._basis[books], full_matrices=False)
            free = 1 - lengths**2
            gains = np.where(free > _TINY, free.clip(_TINY) ** -0.5, 0) - 1
            along = np.einsum("ubk,ub->uk", axes, adjusted[books])
            adjusted[books] += np.einsum("ubk,uk->ub", axes, gains * along)
        return np.asarray(adjusted)

    def add(self, rows: Indices, values: Any) -> None:
        """These books' features, dense or CSR. All of a unit's books must come together."""
        root = self._design.root[rows]
        scaled = sparse.diags_array(root) @ values
        self._coefficients += scaled.T @ self._basis[rows]
        self._squares += (scaled * scaled).sum(0)
        self._totals += scaled.T @ root
        self._robust.add(rows, scaled)
        self._between.add(rows, scaled)

    def estimates(self) -> Estimates:
        """A feature that is constant, or that the confounders account for wholly, has no effect."""
        units, slope = len(self._design.sizes), self._coefficients[:, -1]
        spread = np.maximum(self._squares - self._totals**2 / units, 0)
        residual = np.maximum(self._squares - (self._coefficients**2).sum(1), 0)
        variance = np.maximum(self._robust.given(self._coefficients), self._classical(residual))
        varies = residual + slope**2 > _TINY * self._squares
        scale = self._norm * np.sqrt(np.where(varies, spread, 1) / (units - 1))
        error = np.maximum(np.sqrt(variance) / scale, _TINY)
        return Estimates(np.where(varies, slope / scale, 0), error, self._freedom())

    def _classical(self, residual: Floats) -> Floats:
        """With one variance among the units' means and one within units. For books, OLS's."""
        design, means = self._design, self._between.of_basis
        between = self._between.given(self._coefficients)
        free_means, free_books = 1 - (means**2).sum(1), 1 - (self._basis**2).sum(1)
        own = self._basis[:, -1] - design.root * means[design.units, -1]
        free_within = design.root**2 @ free_books - free_means @ (1 / design.sizes)
        parts = (
            (between, free_means.sum(), means[:, -1] @ means[:, -1]),
            (np.maximum(residual - between, 0), free_within, design.root**2 @ own**2),
        )
        variances = (squares / free * weight for squares, free, weight in parts if free > 1e-6)
        return sum(variances, np.zeros(len(residual)))

    def _freedom(self) -> float:
        """Satterthwaite's, from the traces of diag(own) - shared @ shared.T and of its square."""
        units, shared = self._design.units, self._robust.of_basis
        own, lengths = np.bincount(units, self._adjusted**2), (shared**2).sum(1)
        of_square = own @ own - 2 * own @ lengths + ((shared.T @ shared) ** 2).sum()
        freedom = (own - lengths).sum() ** 2 / max(of_square, _TINY**2)
        # That overlooks a unit on which the whole comparison rests, as it has no residual.
        shares = np.bincount(units, self._basis[:, -1] ** 2)
        return float(max(min(freedom, 1 / (shares @ shares)), 1))
