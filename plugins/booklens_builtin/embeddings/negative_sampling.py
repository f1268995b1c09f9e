"""Negative sampling (Mikolov et al., 2013), the one loop behind word2vec and Book2Vec.

The hidden vector combines a word's context and its book. It is trained to score that word above a
few negative samples. The caller draws everything that is random.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import booklens

Floats = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]

# Allowing sums to be reordered lets the compiler vectorise them.
_compiled = booklens.jit(
    nogil=True, forceinline=True, fastmath={"reassoc", "contract"}, error_model="numpy"
)

# Adjacent words share negative samples, which then stay in the CPU's cache (Ji et al., 2016).
_WORDS_SHARING_NEGATIVES = 4


class Embeddings(NamedTuple):
    """The embedding matrices, rows by dimensions. For word2vec, `books` is empty.

    The hidden vector is the mean of its inputs, or their concatenation if `output` is wider than
    `context`.
    """

    books: Floats
    context: Floats
    output: Floats


class Batch(NamedTuple):
    """Subsampled text, with its random draws.

    Attributes:
        words: each word's row in the embeddings.
        windows: for each word, the number of context words on each side.
        chunks: in training order: start, end, book, and first row of `negatives`.
        rates: each chunk's learning rate.
        negatives: rows of negative samples, which a chunk uses in turn.
    """

    words: Ints
    windows: Ints
    chunks: Ints
    rates: Floats
    negatives: Ints


@_compiled
def train_batch(weights: Embeddings, batch: Batch, learn_words: bool) -> None:
    """One step of stochastic gradient descent for each word. Book vectors are always updated."""
    books, context, output = weights
    words, windows, chunks, rates, negatives = batch
    size, width, one = context.shape[1], output.shape[1], np.float32(1)
    has_books, stride = len(books) > 0, size if width > size else 0
    hidden, error = np.empty(width, np.float32), np.empty(width, np.float32)
    targets = np.empty(negatives.shape[1] + 1, np.intp)
    steps = np.empty(len(targets), np.float32)
    for chunk in range(len(chunks)):
        start, end, book, drawn = chunks[chunk]
        for at in range(start, end):
            leftmost = at - windows[at]
            low, high = max(leftmost, start), min(at + windows[at] + 1, end)
            share = one if stride else one / np.float32(max(high - low - 1 + has_books, 1))
            for unit in range(width):
                hidden[unit] = error[unit] = 0
            if has_books:
                _gather(hidden, 0, books, book, share)
            for other in range(low, high):
                if other != at:
                    part = (other - leftmost + (other < at)) * stride
                    _gather(hidden, part, context, words[other], share)

            # Scoring all targets before any update lets their memory loads overlap.
            row = drawn + (at - start) // _WORDS_SHARING_NEGATIVES
            for k in range(len(targets)):
                targets[k] = negatives[row, k - 1] if k else words[at]
                steps[k] = _dot(hidden, output, targets[k])
            for k in range(len(targets)):
                steps[k] = rates[chunk] * (np.float32(k == 0) - one / (one + np.exp(-steps[k])))
            for k in range(len(targets)):
                target, step = targets[k], steps[k]
                if k == 0 or target != words[at]:
                    for unit in range(width if learn_words else size):
                        error[unit] += step * output[target, unit]
                    for unit in range(width if learn_words else 0):
                        output[target, unit] += step * hidden[unit]

            if has_books:
                _scatter(error, 0, books, book)
            for other in range(low, high if learn_words else low):
                if other != at:
                    part = (other - leftmost + (other < at)) * stride
                    _scatter(error, part, context, words[other])


# These take a matrix and a row number, since numba reference-counts every slice. An unsigned
# index skips the check for a negative one.
@_compiled
def _dot(hidden: Floats, table: Floats, row: int) -> np.float32:
    total = np.float32(0)
    for unit in range(len(hidden)):
        total += hidden[unit] * table[row, unit]
    return total


@_compiled
def _gather(hidden: Floats, part: int, table: Floats, row: int, share: np.float32) -> None:
    for unit in range(table.shape[1]):
        hidden[np.uintp(part + unit)] += share * table[row, unit]


@_compiled
def _scatter(error: Floats, part: int, table: Floats, row: int) -> None:
    for unit in range(table.shape[1]):
        table[row, unit] += error[np.uintp(part + unit)]
