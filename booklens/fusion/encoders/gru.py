"""The encoder of sequences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from booklens.fusion.encoders.dense import Rows, check_width, scaled, scaling_of
from booklens.plugin import features
from booklens.plugin.encoder import Encoder, Outcomes
from booklens.plugin.options import Option

_STEPS_FOR_SCALING = 64  # from each book


class Gru(Encoder):
    """The 2017 paper's multitask GRU. A book's row is the mean last state over its chunks."""

    name = "gru"
    uses_labels = True
    hidden = Option(32, "Units in each of the two layers", least=1)
    chunk = Option(128, "Steps in a chunk", least=1)
    chunks_a_book = Option(8, "Random chunks of each book in an epoch", least=1)
    epochs = Option(8, "Passes over the books", least=1)
    multitask = Option(True, "Learn the genre too")

    def fit_transform(
        self, values: Sequence[features.Sequence], outcomes: Outcomes | None, seed: int
    ) -> Rows:
        from booklens.fusion import torch_state
        from booklens.fusion.encoders.recurrent import ChunkReader, train

        assert outcomes is not None
        check_width(values, width := values[0].values.shape[1])
        books = [value.values for value in values]
        sample = np.vstack([book[:: len(book) // _STEPS_FOR_SCALING + 1] for book in books])
        genres = outcomes.genre_count if self.multitask else 0
        with torch_state.seeded(seed):
            network = ChunkReader(width, self.hidden, genres, self.chunk)
            network.standardise_by(scaling_of(sample))
            train(network, books, outcomes, self.epochs, self.chunks_a_book, seed)
        self.state = {"width": width, "genres": genres, "weights": torch_state.weights_of(network)}
        states = self._states(values)
        self.state["scaling"] = scaling_of(states)
        return scaled(states, self.state["scaling"])

    def transform(self, values: Sequence[features.Sequence]) -> Rows:
        check_width(values, self.state["width"])
        return scaled(self._states(values), self.state["scaling"])

    def _states(self, values: Sequence[features.Sequence]) -> NDArray[Any]:
        from booklens.fusion import torch_state
        from booklens.fusion.encoders.recurrent import ChunkReader

        with torch_state.seeded(0):
            network = ChunkReader(
                self.state["width"], self.hidden, self.state["genres"], self.chunk
            )
        torch_state.load_weights(network, self.state["weights"])
        return network.book_states([value.values for value in values])
