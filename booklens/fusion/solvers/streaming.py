"""The solver for corpora too large for a matrix of books by books."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from booklens.arrays import Floats, Indices, evenly_spaced
from booklens.fusion.solvers.dual_ascent import CentredInput, solve
from booklens.fusion.solvers.exact import KernelFit, Solver, likelihood_of
from booklens.fusion.solvers.kernels import StreamedKernel, kernels_of
from booklens.fusion.solvers.span import Span, landmark_span
from booklens.fusion.solvers.svm import primal_weights
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.method import Input
from booklens.targets.losses import SvmLoss

SAMPLE_BOOKS = 1_500
_FEWEST_HELD_OUT = 200  # of fewer than 2,000 books, up to a third are held out
_HELD_OUT_NOISE = 1e12  # so much that a book does not count


class StreamingSolver(Solver):
    """Settings come from a sample, exactly. All the books are then fitted by coordinate ascent."""

    def sample(
        self, inputs: Mapping[str, Input], outcomes: Outcomes
    ) -> tuple[Indices, Mapping[str, Input]]:
        rows = sample_of(inputs, outcomes, SAMPLE_BOOKS)
        return rows, {name: each.take(rows) for name, each in inputs.items()}

    def span(self, encoded: Input) -> Span:
        return encoded.shared(landmark_span)

    def svm(self, inputs: Mapping[str, Input], loss: SvmLoss, costs: Sequence[float]) -> State:
        parts = [each.shared(CentredInput) for each in inputs.values()]
        weights = np.tile([*[loss.task_weight] * (loss.tasks.max() + 1), 1], (len(parts) + 1, 1))
        noise = 0.5 / (costs[-1] * loss.weights)
        dual, _ = solve(parts, weights, loss.tasks, loss.lower, loss.upper, noise)
        return primal_weights(inputs, loss.columns(dual), centred=True)

    def kernel_regression(
        self, inputs: Mapping[str, Input], outcomes: Outcomes, targets: Floats, width: int
    ) -> KernelFit:
        """A second fit, in the same passes, holds a tenth of the books out for calibration."""
        rows, sample = self.sample(inputs, outcomes)
        _, likelihood = likelihood_of(sample, outcomes.take(rows), targets[rows, :width])
        weights = likelihood.best_weights()
        # A kernel of next to no weight would cost as much time as any other.
        totals = weights.shared + weights.own.max(1)
        kept = totals > 1e-3 * totals.sum()
        weights = replace(weights, shared=weights.shared * kept, own=weights.own * kept[:, None])
        kernels = [StreamedKernel(inputs[name], radial) for name, radial in kernels_of(inputs)]
        scaled = np.column_stack([weights.own, weights.shared]) * [[each.scale] for each in kernels]
        scaled = np.vstack([scaled, [*[weights.offset] * outcomes.genre_count, 0]])
        folds = min(max(len(outcomes) // _FEWEST_HELD_OUT, 3), 10)
        held = np.flatnonzero(outcomes.folds(folds, np.random.default_rng(0)) == 0)
        twice, second = np.hstack([targets, targets]), targets.shape[1]
        noise = np.full(twice.shape, weights.noise)
        noise[held, second:] = _HELD_OUT_NOISE
        parts = [kernel.features for kernel in kernels]
        dual, fitted = solve(parts, scaled, outcomes.genres, twice, twice, noise)
        return KernelFit(kernels, weights, dual[:, :second], held, fitted[held, second:])


def sample_of(inputs: Mapping[str, Input], outcomes: Outcomes, most: int) -> Indices:
    """About `most` books, evenly spaced, among them a few of each stratum and with each input."""
    strata = outcomes.strata
    kinds = [*(strata == each for each in np.unique(strata)), *(i.present for i in inputs.values())]
    few = (np.flatnonzero(kind)[:3] for kind in kinds)
    return np.unique(np.concatenate([evenly_spaced(len(outcomes), most), *few]))
