"""Training word2vec and Book2Vec: the vocabulary, subsampling, shuffling and the epochs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import booklens
from booklens_builtin.embeddings.negative_sampling import (
    Batch,
    Embeddings,
    Floats,
    Ints,
    train_batch,
)

Keys = NDArray[np.uint64]

# The constants of the original word2vec, and gensim's defaults.
_NEGATIVES = 5
_UNIGRAM_POWER = 0.75
_FIRST_RATE, _LAST_RATE = 0.025, 0.0001

_CHUNK = 400  # words that stay together when the text is shuffled
_BOOKS_AT_ONCE = 64
_TABLE_SIZE_A_WORD = 40  # table entries, on average, so that rare words are drawn too


@dataclass(frozen=True)
class Architecture:
    """`window` is the context on each side. Words more frequent than `sample` are subsampled."""

    window: int
    sample: float
    has_books: bool = True
    concatenates: bool = False


class Sampler:
    """Draws training batches over a vocabulary, given as ascending keys and their counts."""

    def __init__(self, variant: Architecture, keys: Keys, counts: Ints) -> None:
        self._variant, self.vocabulary = variant, booklens.Vocabulary(keys)
        rarity = variant.sample * counts.sum() / counts
        # The probability of keeping each word. The last, 0, is for out-of-vocabulary words.
        self._keep_probability = np.append(np.sqrt(rarity) + rarity, 0).astype(np.float32)
        # Reading a shuffled table of negative samples in order is faster than drawing each one.
        random, shares = np.random.default_rng(0), counts**_UNIGRAM_POWER
        size = _TABLE_SIZE_A_WORD * max(len(keys), _CHUNK)
        negatives = np.repeat(np.arange(len(keys)), random.multinomial(size, shares / shares.sum()))
        self._negatives = random.permutation(negatives).astype(np.int32).reshape(-1, _NEGATIVES)

    def batch(
        self, books: Mapping[int, Ints], progress: tuple[float, float], random: Generator
    ) -> Batch:
        """One pass over these books. `progress` gives its start and end in the rate schedule."""
        texts, chunks, words = [], [], 0
        for book, rows in books.items():
            texts.append(rows[random.random(len(rows), np.float32) < self._keep_probability[rows]])
            first, words = words, words + len(texts[-1])
            chunks += [(at, min(at + _CHUNK, words), book, 0) for at in range(first, words, _CHUNK)]
        order = random.permutation(np.array(chunks, np.int64).reshape(-1, 4))
        order[:, -1] = random.integers(len(self._negatives) - _CHUNK, size=len(order))
        window = self._variant.window
        # Windows of random width weight the nearest words most.
        least = window if self._variant.concatenates else min(window, 1)
        windows = random.integers(least, window + 1, words, np.int16)
        done = np.linspace(*progress, len(order), endpoint=False, dtype=np.float32)
        rates = np.float32(_FIRST_RATE) + np.float32(_LAST_RATE - _FIRST_RATE) * done
        return Batch(np.concatenate(texts), windows, order, rates, self._negatives)

    def infer(self, book: booklens.Book, context: Floats, output: Floats, epochs: int) -> Floats:
        """A book's vector, with the word embeddings frozen. No other book affects it."""
        weights = Embeddings(np.zeros((1, context.shape[1]), np.float32), context, output)
        random, rows = np.random.default_rng(0), {0: self.vocabulary.positions(book.tokens.keys)}
        for epoch in range(epochs):
            batch = self.batch(rows, (epoch / epochs, (epoch + 1) / epochs), random)
            train_batch(weights, batch, learn_words=False)
        return np.asarray(weights.books[0])


def train(
    variant: Architecture, books: Sequence[booklens.Book], size: int, epochs: int, min_count: int
) -> tuple[Keys, Ints, Embeddings]:
    """The vocabulary's keys and counts, and the embeddings. One thread makes it reproducible."""
    tokens_of = lru_cache(_BOOKS_AT_ONCE)(lambda at: books[at].tokens.keys)
    keys, counts = _vocabulary_counts(map(tokens_of, range(len(books))), min_count)
    sampler, random = Sampler(variant, keys, counts), np.random.default_rng(0)

    def initial(rows: int) -> Floats:
        return random.uniform(-1 / size, 1 / size, (rows, size)).astype(np.float32)

    parts = 1 + 2 * variant.window * variant.concatenates
    output = np.zeros((len(keys), parts * size), np.float32)
    weights = Embeddings(initial(len(books) * variant.has_books), initial(len(keys)), output)
    # Shuffling within groups of books avoids drifting towards the last one, in bounded memory.
    count = -(-len(books) // _BOOKS_AT_ONCE)
    orders = (random.permutation(len(books)) for _ in range(epochs))
    groups = [group.tolist() for order in orders for group in np.array_split(order, count)]
    for step, group in enumerate(groups):
        progress = step / len(groups), (step + 1) / len(groups)
        rows = {at: sampler.vocabulary.positions(tokens_of(at)) for at in group}
        train_batch(weights, sampler.batch(rows, progress, random), learn_words=True)
    return keys, counts, weights


def _vocabulary_counts(books: Iterator[Keys], min_count: int) -> tuple[Keys, Ints]:
    keys, counts = np.empty(0, np.uint64), np.empty(0, np.int64)
    while found := [np.unique(each, return_counts=True) for each in islice(books, _BOOKS_AT_ONCE)]:
        keys, counts = map(np.concatenate, zip((keys, counts), *found, strict=True))
        keys, places = np.unique(keys, return_inverse=True)
        counts = np.bincount(places, counts).astype(np.int64)
    if not (is_frequent := counts >= min_count).any():
        raise booklens.BooklensError(
            f"No word occurs {min_count} times. Add books, or lower min_count."
        )
    return keys[is_frequent], counts[is_frequent]
