"""Encoded books that need not fit in memory: sparse rows go to a scratch file, and are mapped."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from booklens.arrays import Indices
from booklens.plugin.method import Input

_BLOCK_BOOKS = 500
_MOST_SHORT_ENTRIES = 2**31 - 1  # past this, scipy wants its indices in 64 bits


def blocks(books: int, size: int = _BLOCK_BOOKS) -> Iterator[Indices]:
    return (np.arange(start, min(start + size, books)) for start in range(0, books, size))


def stacked(parts: Iterable[Input]) -> Input:
    """The parts' books, one after another. The files vanish with the result, or with a kill."""
    present, dense, sizes, width = [], [], [np.zeros(1, np.int64)], 0
    with TemporaryFile() as data, TemporaryFile() as columns:
        for part in parts:
            present.append(part.present)
            width = part.values.shape[1]
            if not sparse.issparse(part.values):
                dense.append(part.values)
                continue
            data.write(np.ascontiguousarray(part.values.data, np.float32).data)
            columns.write(np.ascontiguousarray(part.values.indices, np.int32).data)
            sizes.append(np.diff(part.values.indptr))
        if len(sizes) == 1:
            return Input(np.vstack(dense), np.concatenate(present))
        ends, indices = np.cumsum(np.concatenate(sizes)), _mapped(columns, np.int32)
        indices = _widened(indices) if ends[-1] > _MOST_SHORT_ENTRIES else indices
        arrays = _mapped(data, np.float32), indices, ends.astype(indices.dtype)
        return Input(sparse.csr_array(arrays, (len(ends) - 1, width)), np.concatenate(present))


def _mapped(file: IO[bytes], dtype: type) -> NDArray[Any]:
    file.flush()
    return np.asarray(np.memmap(file, dtype, "r+")) if file.tell() else np.empty(0, dtype)


def _widened(indices: NDArray[np.int32]) -> NDArray[np.int64]:
    with TemporaryFile() as file:
        for part in np.array_split(indices, 256):
            file.write(part.astype(np.int64).data)
        return _mapped(file, np.int64)
