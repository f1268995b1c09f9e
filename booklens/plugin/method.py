"""The contract of a fusion method: from every modality's rows, and the genre, to a prediction."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from booklens.plugin.encoder import Encoder, Matrix, Outcomes, State
from booklens.plugin.options import Component
from booklens.text.sharing import Sharing


@dataclass(frozen=True, eq=False)
class Input(Sharing):
    """One modality, encoded. `values` has a row only for the books that `present` marks.

    Methods that are given the same input share work on it, such as its Gram matrix, by `shared`.

    Attributes:
        values: a float32 numpy array, or a scipy CSR array.
        present: for every book, whether it has the modality.
    """

    values: Matrix
    present: NDArray[np.bool_]

    def take(self, rows: NDArray[np.int64]) -> Input:
        """The same input for some of the books."""
        places = np.cumsum(self.present)[rows][self.present[rows]] - 1
        return Input(self.values[places], self.present[rows])

    def spread(self, rows: NDArray[Any], missing: Any = 0.0) -> NDArray[np.float32]:
        """From a row for each book that has the modality to a row for every book."""
        full = np.empty((len(self.present), *rows.shape[1:]), np.float32)
        full[self.present], full[~self.present] = rows, missing
        return full


@dataclass(frozen=True)
class Prediction:
    """What a method says of each book.

    Attributes:
        probability: of class 1, such as "liked", which is predicted from 0.5 up. With more than
            two classes, books by classes. None in a regression.
        attention: books by modalities, each row adding up to 1, if the method weighs them.
        rating: the expected value of `Outcomes.ratings`. A regression must give it.
        rating_interval: the 95% prediction interval: books by its two ends.
    """

    probability: Any = None
    attention: NDArray[np.floating[Any]] | None = None
    rating: NDArray[np.floating[Any]] | None = None
    rating_interval: NDArray[np.floating[Any]] | None = None


class Method(Component):
    """Learns from the training books alone, and keeps all that it learns in `state`.

    Attributes:
        kinds: the kinds of feature that it takes. A method with an `encoder` of its own gets
            inputs such as "@year" only if "metadata" is among them.
        targets: the kinds of outcome that it predicts, of "binary", "multiclass" and "regression".
        search_space: the values of each option that `--tune` tries.
        state: all that it learned. It is what a saved model holds.
        held_out: if `fit` holds some training books out anyway, their rows and its prediction for
            them. The verdict needs these, and otherwise trains the method three more times.
    """

    kinds: tuple[str, ...] = ("vector", "counts", "sequence")
    targets: tuple[str, ...] = ("binary", "multiclass")
    search_space: ClassVar[Mapping[str, Sequence[Any]]] = {}
    state: State
    held_out: tuple[NDArray[np.int64], Prediction] | None = None

    def encoder(self) -> Encoder | None:
        """An encoder for all its inputs, in place of the modalities' own."""
        return None

    def check_outcomes(self, outcomes: Outcomes) -> None:
        """Raise a `BooklensError` if it cannot learn these. It is called before any work."""

    def fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> None:
        """Learn from the training books, and set `state`."""
        raise NotImplementedError(f"{type(self).__name__} does not define fit.")

    def predict(self, inputs: Mapping[str, Input], genres: NDArray[np.int64]) -> Prediction:
        """Predict for other books from `state` alone. Every genre is one that training saw."""
        raise NotImplementedError(f"{type(self).__name__} does not define predict.")
