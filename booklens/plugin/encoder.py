"""The contract of an encoder: from one modality's stored values to rows of numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from booklens.plugin.options import Component
from booklens.splits.folds import training_folds

State: TypeAlias = dict[str, Any]
"""What was learned: JSON values and numpy arrays, in dictionaries and lists. It is saved as is."""

Matrix: TypeAlias = Any
"""A row a book: a float32 numpy array, or a scipy CSR array."""


@dataclass(frozen=True)
class Outcomes:
    """The training books' outcomes.

    Attributes:
        labels: each book's class, below `class_count`; of yes and no, 1 is yes. In a regression,
            1 for the upper half of the numbers.
        ratings: the number of which the label is a cut, or NaN. In a regression, the number to
            predict; its logarithm if it is skewed.
        genres: numbers below `genre_count`. All 0 when the genre is the target.
        side: the classes of a multitask model's second task: the genre or, if that is the
            outcome, the label.
        genre_count, class_count: how many there are of each. A regression has 2 classes.
        groups: numbers. Books that share one, such as an author's, must stay on one side of any
            split, as they do in `folds`. None if each book stands alone.
        is_regression: whether `ratings` are what is to be predicted, and not `labels`.
    """

    labels: NDArray[np.int64]
    ratings: NDArray[np.float64]
    genres: NDArray[np.int64]
    side: NDArray[np.int64]
    genre_count: int
    class_count: int = 2
    groups: NDArray[np.int64] | None = None
    is_regression: bool = False

    @property
    def kind(self) -> str:
        """Which of `Method.targets` they are: "binary", "multiclass" or "regression"."""
        if self.is_regression:
            return "regression"
        return "binary" if self.class_count == 2 else "multiclass"

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: NDArray[Any]) -> Outcomes:
        """The outcomes of some of the books."""
        columns = {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}
        return replace(self, **{name: column[rows] for name, column in columns.items()})

    @property
    def strata(self) -> NDArray[np.int64]:
        """A number for each pair of label and side class, ordered by label."""
        return self.labels * (int(self.side.max()) + 1) + self.side

    def folds(self, count: int, random: np.random.Generator) -> NDArray[np.int64]:
        """Each book's fold, from 0, for any split inside training: tuning, stopping, calibrating.

        Strata are even, groups stay together, and no fold is empty: with fewer groups than
        `count` there are fewer folds. A group is divided only if the books outside it would be
        of one class, or under a fifth of all.
        """
        return training_folds(self.labels, self.strata, self.groups, count, random)


class Encoder(Component):
    """Learns from the training books alone, and keeps all that it learns in `state`.

    It sees only books that have the modality. Rows should have a length of about 1, so that
    modalities weigh alike. It is given `outcomes` only if it sets `uses_labels`.

    Such an encoder is cross-fitted: three copies each learn without a third of the books and give
    those books' rows, and a new book gets the copies' mean. Where the copies' columns differ in
    meaning, each one's rows are first turned into scores of the outcome, by ridge regression.

    Attributes:
        uses_labels: whether it learns from the outcomes.
        state: all that it learned. It is what a saved model holds.
        same_columns: whether a column means the same in every fit, as a logit does and a hidden
            unit does not. If None, the copies are compared.
        is_whole_model: its rows are its method's answer, and nothing is learned from them. It is
            then fitted only once.
    """

    uses_labels = False
    same_columns: bool | None = None
    is_whole_model = False
    state: State

    def fit_transform(self, values: Sequence[Any], outcomes: Outcomes | None, seed: int) -> Matrix:
        """Learn from the training books, and give their rows."""
        raise NotImplementedError(f"{type(self).__name__} does not define fit_transform.")

    def transform(self, values: Sequence[Any]) -> Matrix:
        """The rows of other books, from `state` alone."""
        raise NotImplementedError(f"{type(self).__name__} does not define transform.")
