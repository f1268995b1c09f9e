"""Turning books into lessons: which words count, in what order, and against what noise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

import booklens
from booklens_builtin.embeddings.descent import Floats, Integers, Lesson, Weights, descend

Keys = NDArray[np.uint64]

# The constants of the original word2vec, and gensim's defaults.
_NOISE_WORDS = 5
_NOISE_POWER = 0.75
_FIRST_RATE, _LAST_RATE = 0.025, 0.0001

_PIECE = 400  # words that stay together when the text is shuffled
_BOOKS_AT_ONCE = 64
_NOISE_A_WORD = 40  # on average, so that a rare word too has its place in the noise


@dataclass(frozen=True)
class Architecture:
    """`window` counts the neighbours on each side; words commoner than `common` are thinned out."""

    window: int
    common: float
    has_books: bool = True
    concatenates: bool = False


class Teacher:
    """Draws lessons over a vocabulary: ascending keys, and how often each occurs."""

    def __init__(self, shape: Architecture, keys: Keys, counts: Integers) -> None:
        self._shape, self._vocabulary = shape, booklens.Vocabulary(keys)
        rarity = shape.common * counts.sum() / counts
        self._kept = np.append(np.sqrt(rarity) + rarity, 0).astype(np.float32)  # 0 for strangers
        # Reading on through shuffled noise is quicker than drawing it word by word.
        random, shares = np.random.default_rng(0), counts**_NOISE_POWER
        size = _NOISE_A_WORD * max(len(keys), _PIECE)
        noise = np.repeat(np.arange(len(keys)), random.multinomial(size, shares / shares.sum()))
        self._noise = random.permutation(noise).astype(np.int32).reshape(-1, _NOISE_WORDS)

    def rows(self, tokens: Keys) -> Integers:
        return self._vocabulary.positions(tokens)

    def lesson(
        self, books: dict[int, Integers], progress: tuple[float, float], random: np.random.Generator
    ) -> Lesson:
        """One pass over these books' rows, between two shares of the whole training."""
        texts, pieces, words = [], [], 0
        for book, rows in books.items():
            texts.append(rows[random.random(len(rows), np.float32) < self._kept[rows]])
            first, words = words, words + len(texts[-1])
            pieces += [(at, min(at + _PIECE, words), book, 0) for at in range(first, words, _PIECE)]
        order = random.permutation(np.array(pieces, np.int64).reshape(-1, 4))
        order[:, -1] = random.integers(len(self._noise) - _PIECE, size=len(order))
        window = self._shape.window
        least = window if self._shape.concatenates else min(window, 1)  # near words count more
        reaches = random.integers(least, window + 1, words, np.int16)
        done = np.linspace(*progress, len(order), endpoint=False, dtype=np.float32)
        rates = np.float32(_FIRST_RATE) + np.float32(_LAST_RATE - _FIRST_RATE) * done
        return Lesson(np.concatenate(texts), reaches, order, rates, self._noise)

    def inferred(self, book: booklens.Book, context: Floats, output: Floats, epochs: int) -> Floats:
        """A book's vector, with the words' weights held still. No other book affects it."""
        weights = Weights(np.zeros((1, context.shape[1]), np.float32), context, output)
        random, rows = np.random.default_rng(0), {0: self.rows(book.tokens.keys)}
        for epoch in range(epochs):
            lesson = self.lesson(rows, (epoch / epochs, (epoch + 1) / epochs), random)
            descend(weights, lesson, learn_words=False)
        return np.asarray(weights.books[0])


def trained(
    shape: Architecture, books: Sequence[booklens.Book], size: int, epochs: int, min_count: int
) -> tuple[Keys, Integers, Weights]:
    """The common words' keys and counts, and their weights. One thread makes it repeatable."""
    tokens_of = lru_cache(_BOOKS_AT_ONCE)(lambda at: books[at].tokens.keys)
    keys, counts = _frequencies(map(tokens_of, range(len(books))), min_count)
    teacher, random = Teacher(shape, keys, counts), np.random.default_rng(0)

    def small(rows: int) -> Floats:
        return random.uniform(-1 / size, 1 / size, (rows, size)).astype(np.float32)

    parts = 1 + 2 * shape.window * shape.concatenates
    output = np.zeros((len(keys), parts * size), np.float32)
    weights = Weights(small(len(books) * shape.has_books), small(len(keys)), output)
    # Mixing a few books at a time keeps the model from chasing one, in bounded memory.
    groups = [
        group.tolist()
        for _ in range(epochs)
        for group in np.array_split(
            random.permutation(len(books)), -(-len(books) // _BOOKS_AT_ONCE)
        )
    ]
    for step, group in enumerate(groups):
        progress = step / len(groups), (step + 1) / len(groups)
        rows = {at: teacher.rows(tokens_of(at)) for at in group}
        descend(weights, teacher.lesson(rows, progress, random), learn_words=True)
    return keys, counts, weights


def _frequencies(books: Iterator[Keys], min_count: int) -> tuple[Keys, Integers]:
    keys, counts = np.empty(0, np.uint64), np.empty(0, np.int64)
    while found := [np.unique(each, return_counts=True) for each in islice(books, _BOOKS_AT_ONCE)]:
        keys, counts = map(np.concatenate, zip((keys, counts), *found, strict=True))
        keys, places = np.unique(keys, return_inverse=True)
        counts = np.bincount(places, counts).astype(np.int64)
    if not (is_common := counts >= min_count).any():
        raise booklens.BooklensError(
            f"No word occurs {min_count} times. Add books, or lower min_count."
        )
    return keys[is_common], counts[is_common]
