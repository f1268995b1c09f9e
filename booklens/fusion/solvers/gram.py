"""Working with inner products of books, where features far outnumber books."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from booklens.arrays import Floats
from booklens.compiled import compiled
from booklens.devices import current_device
from booklens.plugin.encoder import Matrix
from booklens.plugin.method import Input

_BLOCK_ENTRIES = 4_000_000
_COMMON_SHARE = 1 / 12  # a feature in more of the books than this is cheaper through BLAS


def gram(encoded: Input) -> Floats:
    """The inner products of the books that have the modality."""
    values = encoded.values
    if isinstance(values, np.ndarray):
        return _products(values.astype(np.float64))
    books, features = values.shape
    values.sort_indices()
    products = np.zeros((books, books))
    cursors = values.indptr[:-1].astype(np.int64)
    width = max(_BLOCK_ENTRIES // books, 1)
    block = np.empty((books, width), np.float32)
    for start in range(0, features, width):
        arrays = values.data, values.indices, values.indptr
        common = _split_block(*arrays, cursors, start, books * _COMMON_SHARE, block, products)
        products += _products(block[:, :common])
    return np.tril(products) + np.tril(products, -1).T


def _products(rows: Floats) -> Floats:
    if (device := current_device()) == "cpu":
        return rows @ rows.T
    import torch

    there = torch.tensor(rows, dtype=torch.float32).to(device)  # MPS has no float64
    return (there @ there.T).cpu().numpy().astype(rows.dtype)


@compiled
def _split_block(
    data: Floats,
    columns: NDArray[Any],
    row_starts: NDArray[Any],
    cursors: NDArray[np.int64],
    start: int,
    common_from: float,
    block: Floats,
    products: Floats,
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


def centred(products: Floats) -> Floats:
    """The inner products of the same books, less their mean row."""
    return np.asarray(products - products.mean(0) - products.mean(1)[:, None] + products.mean())


def mapped_back(values: Matrix, dual: Floats) -> NDArray[np.float32]:
    """From weights on the training books to weights on the features."""
    return np.asarray(values.T @ np.ascontiguousarray(dual, np.float32))


def mean_row(values: Matrix) -> NDArray[np.float32]:
    return mapped_back(values, np.full(values.shape[0], 1 / values.shape[0]))


def filled(products: Floats, present: NDArray[np.bool_]) -> Floats:
    """The inner products of all the books, with the mean row for those that have none."""
    places = np.where(present, np.cumsum(present) - 1, -1)
    with_mean = np.pad(products, (0, 1), "mean")
    return np.asarray(with_mean[np.ix_(places, places)])
