"""Learning how much each kernel counts, overall and in each genre, by marginal likelihood.

The outcome is a Gaussian process whose covariance between books i and j is

    sum over k of (shared[k] + own[k, genre] * [same genre]) * K_k[i, j]
        + offset * [same genre] + noise * [same book]
"""

from dataclasses import dataclass

import numpy as np
import scipy

from booklens.arrays import Floats, Indices

# Half-normal priors on the weights' square roots let a useless kernel fall to zero at no cost.
_PRIOR_WIDTH = 0.5
_GENRE_SPREAD = 0.1  # of a genre's log weight around the kernel's mean over the genres
_LEAST_NOISE = 0.02


@dataclass(frozen=True)
class KernelWeights:
    """The terms of the covariance above."""

    shared: Floats
    own: Floats
    offset: float
    noise: float


class MarginalLikelihood:
    """`kernels` is kernels by books by books; `targets` books by outputs, with mean square 1."""

    def __init__(self, kernels: Floats, genres: Indices, genre_count: int, targets: Floats) -> None:
        self._flat = kernels.reshape(len(kernels), -1)
        self._targets = targets
        self._members = [np.flatnonzero(genres == genre) for genre in range(genre_count)]
        self._blocks = [
            kernels[:, rows[:, None], rows].reshape(len(kernels), -1) for rows in self._members
        ]

    def precision(self, weights: KernelWeights) -> tuple[Floats, float]:
        """The inverse of the covariance, and the logarithm of its determinant."""
        books = len(self._targets)
        covariance = (
            (weights.shared.astype(self._flat.dtype) @ self._flat)
            .reshape(books, books)
            .astype(float)
        )
        for own, rows, block in zip(weights.own.T, self._members, self._blocks, strict=True):
            covariance[np.ix_(rows, rows)] += (own @ block).reshape(
                len(rows), len(rows)
            ) + weights.offset
        covariance[np.diag_indices(books)] += weights.noise
        factor = scipy.linalg.cholesky(covariance, lower=True, check_finite=False)
        lower = scipy.linalg.lapack.dpotri(factor, lower=True)[0]
        return lower + np.tril(lower, -1).T, float(2 * np.log(factor.diagonal()).sum())

    def weights(self, parameters: Floats) -> KernelWeights:
        roots, deviations = self._split(parameters)
        shared, own = (roots[:-2] ** 2).reshape(2, -1)
        return KernelWeights(
            shared, own[:, None] * np.exp(deviations), roots[-2] ** 2, roots[-1] ** 2 + _LEAST_NOISE
        )

    def _split(self, parameters: Floats) -> tuple[Floats, Floats]:
        roots, deviations = np.split(parameters, [2 * len(self._flat) + 2])
        return roots / 10, deviations.reshape(len(self._flat), -1) * _GENRE_SPREAD

    def loss(self, parameters: Floats) -> tuple[float, Floats]:
        """The negative log posterior and its gradient."""
        (roots, deviations), weights = self._split(parameters), self.weights(parameters)
        precision, log_determinant = self.precision(weights)
        dual, outputs = precision @ self._targets, self._targets.shape[1]
        gradient = (outputs * precision - dual @ dual.T) / 2  # of the loss, by the covariance
        within = [gradient[np.ix_(rows, rows)].ravel() for rows in self._members]
        by_own = np.stack(
            [block @ each for block, each in zip(self._blocks, within, strict=True)], 1
        )
        by_shared = self._flat @ gradient.ravel().astype(self._flat.dtype)
        by_rest = [sum(each.sum() for each in within), gradient.trace()]
        by_squares = np.concatenate([by_shared, (by_own * np.exp(deviations)).sum(1), by_rest])
        fit = ((self._targets * dual).sum() + outputs * log_determinant) / 2
        prior = (np.sum(roots**2) / _PRIOR_WIDTH**2 + np.sum(deviations**2) / _GENRE_SPREAD**2) / 2
        by_roots = 2 * roots * by_squares + roots / _PRIOR_WIDTH**2
        by_deviations = by_own * weights.own + deviations / _GENRE_SPREAD**2
        return float(fit + prior), np.append(by_roots / 10, by_deviations * _GENRE_SPREAD)

    def start(self) -> Floats:
        """Even weights. Parameters are scaled so that a step of 1 means about as much in each."""
        kernels = len(self._flat)
        squares = [*[0.35 / kernels] * kernels, *[0.15 / kernels] * kernels, 0.07, 0.4]
        return np.append(10 * np.sqrt(squares), np.zeros(kernels * len(self._members)))

    def best_weights(self) -> KernelWeights:
        options = {"ftol": 1e-5, "maxiter": 60}
        found = scipy.optimize.minimize(
            self.loss, self.start(), jac=True, method="L-BFGS-B", options=options
        )
        return self.weights(found.x)
