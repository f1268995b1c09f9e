"""The network of Maharjan, Arevalo, Montes, González and Solorio (EACL 2017), section 4.2."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from booklens.plugin.encoder import State
from booklens.progress import bar
from booklens.targets.losses import NetworkLoss

Steps = NDArray[np.floating[Any]]

_BATCH = 128
_FEWEST_BATCHES = 16  # in an epoch, so that a small corpus still gets enough updates


class ChunkGru(nn.Module):
    """Two GRU layers over a chunk, and from their last state the outcome and the genre."""

    mean: Tensor
    factor: Tensor

    def __init__(self, width: int, outputs: int, hidden: int, chunk: int) -> None:
        super().__init__()
        self.chunk = chunk
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("factor", torch.ones(width))
        self.gru = nn.GRU(width, hidden, num_layers=2)
        self.heads = nn.Linear(hidden, outputs)

    def standardise_by(self, scaling: State) -> None:
        self.mean[:] = torch.tensor(scaling["mean"])
        self.factor[:] = torch.tensor(scaling["factor"])

    def forward(self, chunks: Sequence[Steps]) -> Tensor:
        """Each chunk's last hidden state."""
        device = self.mean.device
        lengths = torch.tensor([len(chunk) for chunk in chunks]).to(device)
        steps = nn.utils.rnn.pad_sequence([torch.tensor(chunk) for chunk in chunks])
        steps = steps.float().to(device)
        states, _ = self.gru(steps.sub_(self.mean).mul_(self.factor).nan_to_num_(0, 0, 0))
        last: Tensor = states[lengths - 1, torch.arange(len(chunks)).to(device)]
        return last

    @torch.no_grad()
    def book_states(self, books: Sequence[Steps]) -> Steps:
        """Each book's mean state over all its chunks, a short last chunk counting for less."""
        chunks = [
            (row, book[start : start + self.chunk])
            for row, book in enumerate(books)
            for start in range(0, len(book), self.chunk)
        ]
        means = np.zeros((len(books), self.gru.hidden_size))
        for start in range(0, len(chunks), 2 * _BATCH):
            batch = chunks[start : start + 2 * _BATCH]
            states = self([chunk for _, chunk in batch]).cpu().numpy()
            for (row, chunk), state in zip(batch, states, strict=True):
                means[row] += state * (len(chunk) / len(books[row]))
        return means


def train(
    network: ChunkGru,
    books: Sequence[Steps],
    loss: NetworkLoss,
    seed: int,
    *,
    learning_rate: float,
    dropout: float,
    epochs: int,
    chunks_a_book: int,
) -> None:
    """Every chunk takes its book's outcome and genre."""
    random = np.random.default_rng(seed)
    optimiser = torch.optim.Adam(network.parameters(), learning_rate)
    lengths = np.array([len(book) for book in books])
    drawn = np.repeat(np.arange(len(books)), chunks_a_book)
    batches = min(max(-(-len(drawn) // _BATCH), _FEWEST_BATCHES), len(drawn))
    with bar("Training the GRU", epochs * batches) as advance:
        for _ in range(epochs):
            for rows in np.array_split(random.permutation(drawn), batches):
                starts = random.integers(np.maximum(lengths[rows] - network.chunk, 0) + 1)
                chunks = [
                    books[row][at : at + network.chunk]
                    for row, at in zip(rows, starts, strict=True)
                ]
                outputs = network.heads(nn.functional.dropout(network(chunks), dropout))
                optimiser.zero_grad()
                loss(outputs, torch.from_numpy(rows).to(outputs.device)).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimiser.step()
                advance(1)
