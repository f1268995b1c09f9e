"""The 2017 paper's linear SVMs, and support-vector regression for numbers."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from booklens.arrays import Floats, Indices
from booklens.fusion.methods.scalable import ScalableMethod
from booklens.fusion.solvers.exact import Solver
from booklens.fusion.solvers.svm import linear_kernel, svm_path
from booklens.plugin.method import Input, Prediction
from booklens.plugin.papers import PAPER_2017
from booklens.splits.folds import splits
from booklens.targets.calibration import temperature_scaling
from booklens.targets.heads import Head, predicted, saved_head

COSTS = [10.0**power for power in range(-4, 5)]
_GRID_FOLDS = 3


class SingleTaskSvm(ScalableMethod):
    """A linear SVM on all modalities side by side."""

    citation = f"{PAPER_2017} Cortes and Vapnik (Machine Learning, 1995), Support-Vector Networks."
    name = "svm-st"
    multitask = False

    def _fit(self, inputs: Mapping[str, Input], head: Head, solver: Solver, seed: int) -> None:
        rows, sample = solver.sample(inputs, head.outcomes)
        grid = self._grid(linear_kernel(sample), head, rows, seed)
        setting, cost = min(grid, key=lambda point: head.error(grid[point], rows))
        loss = head.svm_losses(np.arange(len(head.outcomes)), self.multitask)[setting]
        self.state = {
            "cost": cost,
            **loss.state,
            **head.calibration(grid[setting, cost], rows, temperature_scaling),
            **solver.svm(inputs, loss, COSTS[: COSTS.index(cost) + 1]),
        }
        self.held_out = rows, predicted(self.state, grid[setting, cost])

    def _grid(
        self, kernel: Floats, head: Head, rows: Indices, seed: int
    ) -> Mapping[tuple[int, float], Floats]:
        """The books' cross-validated outputs, for each of the head's losses at each cost."""
        outcomes = head.outcomes.take(rows)
        grid: dict[tuple[int, float], Floats] = defaultdict(
            lambda: np.empty((len(rows), head.width))
        )
        for train, held in splits(outcomes.folds(_GRID_FOLDS, np.random.default_rng(seed))):
            within, across = kernel[np.ix_(train, train)], kernel[np.ix_(held, train)]
            for setting, loss in enumerate(head.svm_losses(rows[train], self.multitask)):
                for cost, dual in zip(COSTS, svm_path(within, loss, COSTS), strict=True):
                    outputs = loss.outputs(loss.state, across @ dual, outcomes.genres[held])
                    grid[setting, cost][held] = outputs
        return grid

    def _predict(self, inputs: Mapping[str, Input], genres: Indices) -> Prediction:
        state = self.state
        decisions = state["intercept"] + sum(
            inputs[name].spread(inputs[name].values @ part["weights"], missing=part["mean"])
            for name, part in state["inputs"].items()
        )
        return predicted(state, saved_head(state).svm_loss.outputs(state, decisions, genres))


class MultitaskSvm(SingleTaskSvm):
    """A linear SVM that tells pairs of genre and label apart, or has weights for each genre."""

    name = "svm-mt"
    multitask = True
