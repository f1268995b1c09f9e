"""What the networks and the SVMs minimise. A head chooses the loss for its kind of outcome."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from booklens.arrays import Floats, Indices
from booklens.devices import current_device
from booklens.plugin.encoder import Outcomes, State

if TYPE_CHECKING:
    from torch import Tensor


class NetworkLoss:
    """The loss of a network's outputs: the outcome's come first, then the side task's, if any.

    `function` names one of `torch.nn.functional`. Binary cross-entropy is the 2018 paper's
    equation 6.

    Attributes:
        main, outputs: how many outputs are the outcome's, and how many there are in all.
    """

    def __init__(self, function: str, targets: Floats, side: Indices | None) -> None:
        import torch

        self.main = targets.shape[1]
        self.outputs = self.main + (0 if side is None else int(side.max()) + 1)
        self._function = getattr(torch.nn.functional, function)
        self._targets = torch.tensor(targets, dtype=torch.float32).to(current_device())
        self._side = None if side is None else torch.tensor(side).to(current_device())

    def main_loss(self, outputs: Tensor, rows: Tensor) -> Tensor:
        loss: Tensor = self._function(outputs[:, : self.main], self._targets[rows])
        return loss

    def __call__(self, outputs: Tensor, rows: Tensor) -> Tensor:
        from torch.nn.functional import cross_entropy

        loss = self.main_loss(outputs, rows)
        if self._side is None:
            return loss
        return loss + cross_entropy(outputs[:, self.main :], self._side[rows])


class SvmLoss:
    """A weighted squared distance from each book's decision value to an interval of its own.

    Attributes:
        lower, upper, weights: books by problems. Each problem is an SVM of its own.
        tasks, task_weight: the kernel of two books of one task is 1 + `task_weight` times as large.
        state: the setting, and what `outputs` needs.
    """

    lower: Floats
    upper: Floats
    weights: Floats
    tasks: Indices
    task_weight = 0.0
    state: State

    def columns(self, dual: Floats) -> Floats:
        """From each problem's dual weights to those of each decision value that is saved."""
        raise NotImplementedError

    @staticmethod
    def outputs(state: State, decisions: Floats, genres: Indices) -> Floats:
        """From those decision values to the outputs that the head takes."""
        raise NotImplementedError


class SquaredHinge(SvmLoss):
    """One class against the rest. If `multitask`, a class is a pair of label and genre."""

    def __init__(self, outcomes: Outcomes, multitask: bool, balanced: bool) -> None:
        classes = outcomes.strata if multitask else outcomes.labels
        _, firsts, class_of, sizes = np.unique(classes, True, True, True)
        weights = (len(classes) / len(sizes) / sizes if balanced else np.ones(len(sizes)))[class_of]
        members = class_of[:, None] == np.arange(len(sizes))
        # As in liblinear, the rest are not weighted, and two classes are one problem.
        self.weights = np.where(members, weights[:, None], 1)
        self._is_pair = len(sizes) == 2
        if self._is_pair:
            members, self.weights = members[:, 1:], weights[:, None]
        self.lower, self.upper = np.where(members, 1, -np.inf), np.where(members, np.inf, -1)
        self.tasks = np.zeros_like(classes)
        labels = outcomes.labels[firsts]
        self.state = {"balanced": balanced, "owners": labels, "class_count": outcomes.class_count}

    def columns(self, dual: Floats) -> Floats:
        return np.hstack([-dual, dual]) if self._is_pair else dual

    @staticmethod
    def outputs(state: State, decisions: Floats, genres: Indices) -> Floats:
        """Each label's highest decision value. Of two labels, only how far the second leads."""
        labels, lowest = state["owners"], decisions.min(1)  # for a label that training lacked
        best = [
            decisions[:, labels == label].max(1) if label in labels else lowest
            for label in range(state["class_count"])
        ]
        return np.stack([best[1] - best[0]] if len(best) == 2 else best, axis=1)


class SquaredEpsilonInsensitive(SvmLoss):
    """Support-vector regression. With a `genre_weight`, each genre adds weights of its own."""

    def __init__(
        self, outcomes: Outcomes, targets: Floats, epsilon: float, genre_weight: float
    ) -> None:
        self.lower, self.upper = targets - epsilon, targets + epsilon
        self.weights = np.ones_like(targets)
        self.tasks, self.task_weight = outcomes.genres * (genre_weight > 0), genre_weight
        self._in_task = np.eye(outcomes.genre_count if genre_weight else 1)[self.tasks]
        self.state = {"epsilon": epsilon, "genre_weight": genre_weight}

    def columns(self, dual: Floats) -> Floats:
        return dual * (1 + self.task_weight * self._in_task)

    @staticmethod
    def outputs(state: State, decisions: Floats, genres: Indices) -> Floats:
        return (
            np.take_along_axis(decisions, genres[:, None], 1)
            if state["genre_weight"]
            else decisions
        )
