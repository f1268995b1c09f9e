"""Working with inner products of books, where features far outnumber books."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from booklens.compiled import compiled
from booklens.plugin.encoder import Matrix
from booklens.plugin.method import Input

Dense = NDArray[np.floating[Any]]

_BLOCK_ENTRIES = 4_000_000
_COMMON_SHARE = 1 / 12  # a feature in more of the books than this is cheaper through BLAS


def gram(encoded: Input) -> Dense:
    """The inner products of the books that have the modality."""
    values = encoded.values
    if isinstance(values, np.ndarray):
        return np.asarray(values.astype(np.float64) @ values.T.astype(np.float64))
    books, features = values.shape
    values.sort_indices()
    products = np.zeros((books, books))
    cursors = values.indptr[:-1].astype(np.int64)
    width = max(_BLOCK_ENTRIES // books, 1)
    block = np.empty((books, width), np.float32)
    for start in range(0, features, width):
        arrays = values.data, values.indices, values.indptr
        common = _split_block(*arrays, cursors, start, books * _COMMON_SHARE, block, products)
        dense = block[:, :common]
        products += np.tril(dense @ dense.T)
    return products + np.tril(products, -1).T


@compiled
def _split_block(
    data: Dense,
    columns: NDArray[Any],
    row_starts: NDArray[Any],
    cursors: NDArray[np.int64],
    start: int,
    common_from: float,
    block: Dense,
    products: Dense,
) -> int:
    """Take the next columns: copy the common ones to `block`, and add the rare ones' products."""
    books, width = block.shape
    frequency, stops = np.zeros(width, np.int64), cursors.copy()
    for book in range(books):
        while stops[book] < row_starts[book + 1] and columns[stops[book]] < start + width:
            frequency[columns[stops[book]] - start] += 1
            stops[book] += 1
    is_common = frequency > common_from
    place = np.cumsum(is_common) - 1
    rare_frequency = frequency * ~is_common
    first = np.cumsum(rare_frequency) - rare_frequency
    filled = first.copy()
    rare_books = np.empty(rare_frequency.sum(), np.int32)
    rare_values = np.empty(rare_frequency.sum(), np.float32)
    for book in range(books):
        block[book, : place[-1] + 1] = 0
        row = products[book]
        for entry in range(cursors[book], stops[book]):
            column, value = columns[entry] - start, data[entry]
            if is_common[column]:
                block[book, place[column]] = value
                continue
            rare_books[filled[column]], rare_values[filled[column]] = book, value
            filled[column] += 1
            for other in range(first[column], filled[column]):
                row[rare_books[other]] += value * rare_values[other]
    cursors[:] = stops
    return int(place[-1] + 1)


@dataclass(frozen=True)
class Span:
    """The centred training books in an orthonormal basis of the space that they span.

    A linear layer's gradient never leaves that space, so the layer can be trained there, on as
    many inputs as there are books, and mapped back.

    Attributes:
        coordinates: books by axes.
        dual: books by axes; the axes are `values.T @ dual`.
    """

    coordinates: Dense
    dual: Dense


def span(encoded: Input) -> Span:
    products = encoded.shared(gram)
    centred = products - products.mean(0) - products.mean(1, keepdims=True) + products.mean()
    variances, axes = np.linalg.eigh(centred)
    # What is smaller is float32's rounding, and dividing by it would magnify it.
    real = variances > 1e-5 * max(variances[-1], products.diagonal().mean())
    if not real.any():  # all the books are alike
        return Span(np.zeros((len(products), 1)), np.zeros((len(products), 1)))
    lengths, axes = np.sqrt(variances[real]), axes[:, real]
    axes *= np.sign(axes[np.abs(axes).argmax(0), np.arange(axes.shape[1])])
    # Adam sizes its step for each input apart. On principal axes that would lift faint directions
    # to the level of strong ones; turned at random, every input holds a share of each.
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(len(lengths),) * 2))[0]
    return Span(axes * lengths @ turn, axes / lengths @ turn)


def mapped_back(values: Matrix, dual: Dense) -> NDArray[np.float32]:
    """From weights on the training books to weights on the features."""
    return np.asarray(values.T @ np.ascontiguousarray(dual, np.float32))


def mean_filler(present: NDArray[np.bool_]) -> Dense:
    """The matrix that gives each book its own row, or the mean row if it has none."""
    filler = np.full((len(present), present.sum()), 1 / present.sum())
    filler[present] = np.eye(present.sum())
    return filler
