"""What the networks minimise."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, mse_loss

from booklens.devices import current_device
from booklens.plugin.encoder import Outcomes
from booklens.targets.calibration import soft_labels


class Objective:
    """The loss of a network's outputs: the main task's first, then the side task's, if any."""

    def __init__(
        self, outcomes: Outcomes, *, multitask: bool, regress: bool = False, soft: bool = False
    ) -> None:
        self._regress = regress
        self.main = 1 if regress or outcomes.class_count == 2 else outcomes.class_count
        self.outputs = self.main + (int(outcomes.side.max()) + 1 if multitask else 0)
        labels = soft_labels(outcomes) if soft and self.main == 1 else outcomes.labels
        target = torch.tensor(outcomes.ratings if regress else labels)
        self._target = (target.float() if self.main == 1 else target).to(current_device())
        self._side = torch.tensor(outcomes.side).to(current_device())

    def main_loss(self, outputs: Tensor, rows: Tensor) -> Tensor:
        target = self._target[rows]
        if self.main > 1:
            return cross_entropy(outputs[:, : self.main], target)
        loss = mse_loss if self._regress else binary_cross_entropy_with_logits  # (6)
        return loss(outputs[:, 0], target)

    def __call__(self, outputs: Tensor, rows: Tensor) -> Tensor:
        loss = self.main_loss(outputs, rows)
        if self.outputs > self.main:
            loss = loss + cross_entropy(outputs[:, self.main :], self._side[rows])
        return loss
