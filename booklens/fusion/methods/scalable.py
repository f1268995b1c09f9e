"""The base of the methods that take any kind of outcome, and any number of books or classes."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from booklens.arrays import Indices
from booklens.extraction.columns import are_many
from booklens.fusion.solvers.exact import Solver
from booklens.fusion.solvers.out_of_core import blocks, stacked
from booklens.fusion.solvers.streaming import StreamingSolver
from booklens.plugin.encoder import Outcomes
from booklens.plugin.method import Input, Method, Prediction
from booklens.plugin.options import Option
from booklens.targets.heads import Head, head_for

_MOST_WEIGHTS = 1_000_000  # features times outputs, for each sparse input
_FEWEST_FEATURES = 5_000


class ScalableMethod(Method):
    """Chooses a head and a solver. A subclass defines `_fit` and `_predict`.

    A model has a weight for each feature and output. So with several outputs, a sparse input keeps
    only the features with the highest document frequency.
    """

    targets = ("binary", "multiclass", "regression")
    solver = Option("auto", "auto streams past 5,000 books", choices=("auto", "exact", "streaming"))

    def fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> None:
        head = head_for(outcomes)
        streams = self.solver == "streaming" or (self.solver == "auto" and are_many(len(outcomes)))
        most = max(_MOST_WEIGHTS // head.width, _FEWEST_FEATURES)
        columns = {
            name: _most_frequent(each, most)
            for name, each in inputs.items()
            if head.width > 1 and sparse.issparse(each.values) and each.values.shape[1] > most
        }
        self._fit(
            _narrowed(inputs, columns), head, StreamingSolver() if streams else Solver(), seed
        )
        self.state["columns"] = columns

    def predict(self, inputs: Mapping[str, Input], genres: Indices) -> Prediction:
        return self._predict(_narrowed(inputs, self.state.get("columns", {})), genres)

    def _fit(self, inputs: Mapping[str, Input], head: Head, solver: Solver, seed: int) -> None:
        raise NotImplementedError

    def _predict(self, inputs: Mapping[str, Input], genres: Indices) -> Prediction:
        raise NotImplementedError


def _most_frequent(encoded: Input, most: int) -> Indices:
    books, features = encoded.values.shape
    counts = (np.bincount(encoded.values[at].indices, minlength=features) for at in blocks(books))
    return np.sort(np.argsort(-sum(counts), kind="stable")[:most])


def _narrowed(inputs: Mapping[str, Input], columns: Mapping[str, Indices]) -> dict[str, Input]:
    narrow = dict(inputs)
    for name, kept in columns.items():
        parts = map(inputs[name].take, blocks(len(inputs[name].present)))
        narrow[name] = stacked(_with_columns(part, kept) for part in parts)
    return narrow


def _with_columns(encoded: Input, columns: Indices) -> Input:
    """Each row keeps its length, or a book with many rare features would fade."""
    whole = sparse.csr_array(encoded.values)  # it is dense if no book has the input
    rows = whole[:, columns]
    before, after = whole.power(2).sum(1), rows.power(2).sum(1)
    rows.data *= np.sqrt(before / np.maximum(after, 1e-12)).repeat(np.diff(rows.indptr))
    return Input(rows, encoded.present)
