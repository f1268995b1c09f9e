"""The solver that works on matrices of books by books."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from booklens.arrays import Floats, Indices
from booklens.fusion.solvers.kernel_weights import KernelWeights, MarginalLikelihood
from booklens.fusion.solvers.kernels import Kernel, StreamedKernel, kernels_of
from booklens.fusion.solvers.span import Span, span
from booklens.fusion.solvers.svm import linear_kernel, primal_weights, svm_path
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.method import Input
from booklens.splits.folds import separable
from booklens.targets.losses import SvmLoss


class KernelFit(NamedTuple):
    """A fitted kernel regression, with the outputs of some `held` books when they are held out."""

    kernels: Sequence[Kernel | StreamedKernel]
    weights: KernelWeights
    dual: Floats
    held: Indices
    held_outputs: Floats


class Solver:
    """The exact solver. Methods ask a solver for these four things, and never which it is."""

    def sample(
        self, inputs: Mapping[str, Input], outcomes: Outcomes
    ) -> tuple[Indices, Mapping[str, Input]]:
        """The books on which to choose a method's settings, and their inputs."""
        return np.arange(len(outcomes)), inputs

    def span(self, encoded: Input) -> Span:
        """The basis in which a network's first layer is trained."""
        return encoded.shared(span)

    def svm(self, inputs: Mapping[str, Input], loss: SvmLoss, costs: Sequence[float]) -> State:
        """The `primal_weights` at the last of the costs. The others may serve as warm starts."""
        *_, dual = svm_path(linear_kernel(inputs), loss, costs)
        return primal_weights(inputs, dual, centred=False)

    def kernel_regression(
        self, inputs: Mapping[str, Input], outcomes: Outcomes, targets: Floats, width: int
    ) -> KernelFit:
        """A regression of all the `targets`, with kernels weighted for the first `width`."""
        kernels, likelihood = likelihood_of(inputs, outcomes, targets[:, :width])
        weights = likelihood.best_weights()
        precision, _ = likelihood.precision(weights)
        outputs = leave_group_out(precision, targets, separable(outcomes.labels, outcomes.groups))
        return KernelFit(kernels, weights, precision @ targets, np.arange(len(targets)), outputs)


def likelihood_of(
    inputs: Mapping[str, Input], outcomes: Outcomes, targets: Floats
) -> tuple[list[Kernel], MarginalLikelihood]:
    kernels = [Kernel(inputs[name], radial) for name, radial in kernels_of(inputs)]
    matrices = np.stack([kernel.matrix for kernel in kernels])
    return kernels, MarginalLikelihood(matrices, outcomes.genres, outcomes.genre_count, targets)


def leave_group_out(precision: Floats, outputs: Floats, groups: Indices) -> Floats:
    """What the books outside each book's group predict of it, in closed form."""
    # With a free intercept. Kernels and outputs are centred on all the books, so without one the
    # others' sum would give the group's away.
    sums = precision.sum(0)
    precision = precision - np.outer(sums, sums / sums.sum())
    dual = precision @ outputs
    errors = dual / precision.diagonal()[:, None]
    for group in np.flatnonzero(np.bincount(groups) > 1):
        rows = np.flatnonzero(groups == group)
        errors[rows] = np.linalg.solve(precision[np.ix_(rows, rows)], dual[rows])
    return np.asarray(outputs - errors)
