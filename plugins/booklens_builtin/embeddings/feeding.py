"""Books as gensim wants them. It takes tokens' keys for words, so no string is ever made."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import booklens

_PIECE = 1_000  # gensim silently drops whatever follows a document's first 10,000 tokens
_BOOKS_AT_ONCE = 64


def frequencies(books: Sequence[booklens.Book], min_count: int) -> dict[int, int]:
    """How often each common token occurs, in the order of their keys."""
    total: Counter[int] = Counter()
    for book in books:
        keys, counts = np.unique(book.tokens.keys, return_counts=True)
        total.update(dict(zip(keys.tolist(), counts.tolist(), strict=True)))
    if common := {key: total[key] for key in sorted(total) if total[key] >= min_count}:
        return common
    raise booklens.BooklensError(
        f"No word occurs {min_count} times. Add books, or lower min_count."
    )


def pieces_of(book: booklens.Book) -> list[NDArray[np.uint64]]:
    keys = book.tokens.keys
    return [keys[start : start + _PIECE] for start in range(0, len(keys), _PIECE)]


class Pieces:
    """Every piece of every book, in a new order each pass. `wrap` gets its tokens and its book."""

    def __init__(
        self, books: Sequence[booklens.Book], wrap: Callable[[list[int], int], Any]
    ) -> None:
        self._books, self._wrap = books, wrap
        self._random = np.random.default_rng(0)

    def __iter__(self) -> Iterator[Any]:
        order = self._random.permutation(len(self._books)).tolist()
        # Mixing a few books at a time keeps the model from chasing one, in bounded memory.
        for start in range(0, len(order), _BOOKS_AT_ONCE):
            group = order[start : start + _BOOKS_AT_ONCE]
            pieces = [(piece, at) for at in group for piece in pieces_of(self._books[at])]
            for place in self._random.permutation(len(pieces)).tolist():
                yield self._wrap(pieces[place][0].tolist(), pieces[place][1])


def dimension_names(count: int) -> list[str]:
    return [f"dimension {number + 1}" for number in range(count)]
