"""The one trainer of the fusion networks: Adam, with early stopping."""

import copy
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from booklens.targets.losses import NetworkLoss


@dataclass(frozen=True)
class Examples:
    x: list[Tensor]
    present: Tensor
    genre: Tensor
    loss: NetworkLoss

    def outputs(self, network: nn.Module, rows: Tensor) -> Tensor:
        outputs: Tensor = network(
            [x_i[rows] for x_i in self.x], self.present[rows], self.genre[rows]
        )[0]
        return outputs


def train(
    network: nn.Module,
    examples: Examples,
    rows: Tensor,
    validation: Tensor,
    *,
    learning_rate: float,
    batch_size: int,
    epochs: int,
    patience: int,
) -> tuple[int, Tensor]:
    """Leave the network as it was at its lowest validation loss.

    Gives the epochs that were run, and its outputs on the validation books.
    """
    device = examples.genre.device
    rows, validation = rows.to(device), validation.to(device)
    is_fused = device.type in ("cpu", "cuda")
    optimiser = torch.optim.Adam(network.parameters(), learning_rate, fused=is_fused)
    best_loss, best_epoch, best_weights = torch.inf, 0, copy.deepcopy(network.state_dict())
    for epoch in range(1, epochs + 1):
        network.train()
        for batch in rows[torch.randperm(len(rows)).to(device)].split(batch_size):
            optimiser.zero_grad()
            examples.loss(examples.outputs(network, batch), batch).backward()
            optimiser.step()
        network.eval()
        with torch.no_grad():
            loss = examples.loss.main_loss(examples.outputs(network, validation), validation).item()
        if loss < best_loss:
            best_loss, best_epoch, best_weights = loss, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= patience:
            break
    network.load_state_dict(best_weights)
    with torch.no_grad():
        return epoch, examples.outputs(network, validation)
