"""The encoder of counts."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from booklens.compiled import compiled
from booklens.plugin.encoder import Encoder, Matrix, Outcomes
from booklens.plugin.features import Counts
from booklens.plugin.options import Option
from booklens.text.ngrams import Keys, Vocabulary, count_keys

_KEYS_AT_ONCE = 1_000_000  # a range of keys this large is sorted inside the processor's cache


class TfIdf(Encoder):
    """Log-scaled TF-IDF in rows of length 1, as scikit-learn's `sublinear_tf` gives it."""

    name = "tf-idf"
    min_books = Option(3, "Drop features that fewer training books have", least=1)
    binary = Option(False, "Only whether a book has the feature, with no weighting")

    def fit_transform(
        self, values: Sequence[Counts], outcomes: Outcomes | None, seed: int
    ) -> Matrix:
        keys, books = common_keys(values, self.min_books)
        self.state = {"keys": keys, "books": books.astype(np.uint32), "of": len(values)}
        return self._rows(values, int(books.sum()))

    def transform(self, values: Sequence[Counts]) -> Matrix:
        return self._rows(values, sum(len(value.keys) for value in values))

    def _rows(self, values: Sequence[Counts], most_entries: int) -> Matrix:
        vocabulary = Vocabulary(self.state["keys"])
        idf = (np.log((1 + self.state["of"]) / (1 + self.state["books"])) + 1).astype(np.float32)
        if self.binary:
            idf[:] = 1
        index = np.int32 if most_entries < 2**31 else np.int64
        weights, columns = np.empty(most_entries + 1, np.float32), np.empty(most_entries + 1, index)
        ends = np.zeros(len(values) + 1, index)
        for row, value in enumerate(values):
            counts = value.counts.astype(np.float32)
            # Below 1 the logarithm would turn a small share into a large negative weight.
            tf = np.minimum(counts, 1) + np.log(np.maximum(counts, 1))
            tf = np.ones_like(tf) if self.binary else tf
            places = vocabulary.positions(value.keys)
            ends[row + 1] = _append_row(places, tf, idf, weights, columns, ends[row])
        return csr_array((weights[: ends[-1]], columns[: ends[-1]], ends), (len(values), len(idf)))


def common_keys(values: Sequence[Counts], min_books: int) -> tuple[Keys, NDArray[np.int64]]:
    """The keys of at least `min_books` books, and their document frequencies."""
    ranges = min(sum(len(value.keys) for value in values) // _KEYS_AT_ONCE + 1, 256)
    limits = np.arange(1, ranges, dtype=np.uint64) * np.uint64((2**64 - 1) // ranges)
    cuts = [[0, *np.searchsorted(value.keys, limits).tolist(), len(value.keys)] for value in values]
    common, frequencies = [], []
    for low, high in pairwise(range(ranges + 1)):
        parts = [value.keys[cut[low] : cut[high]] for value, cut in zip(values, cuts, strict=True)]
        keys, books = count_keys(np.concatenate(parts))
        common.append(keys[books >= min_books])
        frequencies.append(books[books >= min_books])
    return np.concatenate(common), np.concatenate(frequencies)


@compiled
def _append_row(
    places: NDArray[np.int32],
    tf: NDArray[np.float32],
    idf: NDArray[np.float32],
    weights: NDArray[np.float32],
    columns: NDArray[Any],
    start: int,
) -> int:
    end, squares = start, 0.0
    for at in range(len(places)):
        if places[at] >= 0:
            weights[end], columns[end] = tf[at] * idf[places[at]], places[at]
            squares += weights[end] ** 2
            end += 1
    if squares:
        weights[start:end] *= np.float32(squares**-0.5)
    return end
