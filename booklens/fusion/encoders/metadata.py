"""The encoders of metadata, for methods and baselines alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from booklens.arrays import Array, Floats
from booklens.fusion.encoders.dense import Standardise
from booklens.fusion.encoders.tfidf import TfIdf
from booklens.plugin.encoder import Encoder, Matrix, Outcomes
from booklens.plugin.features import Vector
from booklens.plugin.options import Option

_QUANTILES = 1_000
_KNOTS = 9


def ranks_among(numbers: Array, known: Array) -> Array:
    """Ranks among the sorted `known` numbers, from -1 to 1. A missing number gets 0."""
    ranks = sum(np.searchsorted(known, numbers, side) for side in ("left", "right"))
    return np.where(np.isfinite(numbers), ranks / max(len(known), 1) - 1, 0)


def quadratic(ranks: Array) -> Array:
    """Standardised ranks and their squares, so that a linear model can fit a peak."""
    return np.stack([3**0.5 * ranks, 3 * ranks**2], axis=1)


class Ranks(Encoder):
    """A number's rank among the training books, its square, and a linear spline of it.

    No skew or outlier counts, and a linear model can follow a curve with several turns.
    """

    name = "ranks"

    def fit_transform(
        self, values: Sequence[Vector], outcomes: Outcomes | None, seed: int
    ) -> Floats:
        numbers = [value.values[0] for value in values]
        points = np.linspace(0, 1, min(len(numbers), _QUANTILES))
        self.state = {"known": np.quantile(numbers, points, method="nearest")}
        return self.transform(values)

    def transform(self, values: Sequence[Vector]) -> Floats:
        ranks = ranks_among(np.array([value.values[0] for value in values]), self.state["known"])
        steps = (ranks[:, None] + 1) / 2 * (_KNOTS - 1) - np.arange(_KNOTS)
        return np.hstack([quadratic(ranks) / 2, (1 - np.abs(steps)).clip(0)]).astype(np.float32)


class MetadataEncoder(Encoder):
    """One-hot rows for categories, `Ranks` for a number, and standard scores for a table."""

    name = "metadata"
    layout = Option("any", "What the method takes", choices=("any", "dense", "sparse"))

    def fit_transform(self, values: Sequence[Any], outcomes: Outcomes | None, seed: int) -> Matrix:
        is_table = isinstance(values[0], Vector) and len(values[0].values) > 1
        self.state = {"as": "table" if is_table else type(values[0]).__name__.lower()}
        self.state["columns"] = values[0].names if isinstance(values[0], Vector) else None
        rows = (inner := self._inner()).fit_transform(values, None, seed)
        self.state = self.state | inner.state
        return self._laid_out(rows)

    def transform(self, values: Sequence[Any]) -> Matrix:
        return self._laid_out(self._inner().transform(values))

    def _inner(self) -> Encoder:
        choices = {
            "table": Standardise(),
            "vector": Ranks(),
            "counts": TfIdf(min_books=1, binary=True),
        }
        inner = choices[self.state["as"]]
        inner.state = self.state
        return inner

    def _laid_out(self, rows: Matrix) -> Matrix:
        if self.layout == "sparse":
            return sparse.csr_array(rows)
        return rows.toarray() if self.layout == "dense" and sparse.issparse(rows) else rows
