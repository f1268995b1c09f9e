"""The network. This module alone imports torch, and is loaded only when a model is used."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, selu
from torch.nn.utils import rnn

import booklens

Array = NDArray[Any]
_BATCH = 32


class FlowNetwork(nn.Module):
    def __init__(self, features: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.gru = nn.GRU(features, hidden, bidirectional=True, batch_first=True)
        self.W_a = nn.Linear(2 * hidden, 2 * hidden)
        self.v = nn.Linear(2 * hidden, 1, bias=False)
        self.heads = nn.Linear(2 * hidden, outputs)

    def forward(self, books: Sequence[Array]) -> Tensor:
        """Each book's vector: its steps' states, weighted by attention."""
        tensors = [torch.from_numpy(book).to(self.v.weight.device) for book in books]
        steps = rnn.pack_sequence(tensors, enforce_sorted=False)
        h, lengths = rnn.pad_packed_sequence(self.gru(steps)[0], True)
        is_padding = (torch.arange(h.shape[1]) >= lengths[:, None]).to(h.device)
        alpha = self.v(selu(self.W_a(h))).masked_fill(is_padding[..., None], -1e9).softmax(1)
        r: Tensor = (alpha * h).sum(1)
        return r


def trained(
    books: list[Array], outcomes: booklens.Outcomes, options: dict[str, Any]
) -> dict[str, Array]:
    device, classes = booklens.current_device(), outcomes.class_count
    outputs = classes + int(outcomes.side.max()) + 1
    network = FlowNetwork(books[0].shape[1], options["hidden"], outputs).to(device)
    labels, side = (torch.tensor(each).to(device) for each in (outcomes.labels, outcomes.side))
    optimiser = torch.optim.Adam(network.parameters(), options["learning_rate"])
    for _ in range(options["epochs"]):
        for rows in torch.randperm(len(books)).split(_BATCH):
            vectors = network([books[row] for row in rows])
            logits = network.heads(dropout(vectors, options["dropout"]))
            loss = cross_entropy(logits[:, :classes], labels[rows])
            optimiser.zero_grad()
            (loss + cross_entropy(logits[:, classes:], side[rows])).backward()
            optimiser.step()
    return booklens.weights_of(network)


@torch.no_grad()
def book_vectors(books: list[Array], weights: dict[str, Array], hidden: int) -> Array:
    with booklens.seeded(0):
        network = FlowNetwork(books[0].shape[1], hidden, len(weights["heads.bias"]))
    booklens.load_weights(network, weights)
    network.to(booklens.current_device())
    batches = (books[start : start + _BATCH] for start in range(0, len(books), _BATCH))
    return np.vstack([network(batch).cpu().numpy() for batch in batches])
