"""Running torch so that a seed decides the result, and the caller's own state is left alone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from booklens.devices import current_device

_WIDTH_WORTH_THREADS = 20_000


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """A block in which the seed decides torch's random numbers."""
    device = current_device()
    is_gpu = device in ("cuda", "mps")
    with torch.random.fork_rng([0] if is_gpu else [], device_type=device if is_gpu else "cuda"):
        (torch.default_generator if device == "cpu" else torch).manual_seed(seed)
        yield


@contextmanager
def threads_for(inputs: Sequence[torch.Tensor]) -> Iterator[None]:
    """One thread for a small network, where more would only wait for each other."""
    before = torch.get_num_threads()
    if sum(x.shape[-1] for x in inputs) < _WIDTH_WORTH_THREADS:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def weights_of(network: torch.nn.Module) -> dict[str, NDArray[Any]]:
    """A network's weights as numpy arrays, fit for a `state`."""
    return {name: np.array(tensor.cpu().numpy()) for name, tensor in network.state_dict().items()}


def load_weights(network: torch.nn.Module, weights: dict[str, NDArray[Any]]) -> None:
    """Put back what `weights_of` gave."""
    network.load_state_dict({name: torch.as_tensor(array) for name, array in weights.items()})
