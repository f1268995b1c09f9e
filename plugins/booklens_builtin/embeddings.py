"""Representations learned from the corpus's own text."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

import booklens

_PIECE = 10_000  # gensim silently drops whatever follows this many tokens of a document


class WordVectors(booklens.CorpusFit):
    """word2vec (continuous bag of words) over the corpus."""

    name = "word2vec"
    dimensions = booklens.Option(100, "Length of a word vector", least=1)
    epochs = booklens.Option(3, "Passes of word2vec over the corpus", least=1)
    min_count = booklens.Option(5, "Rarer words get no vector", least=1)

    def fit(self, books: Sequence[booklens.Book]) -> booklens.State:
        from gensim.models import Word2Vec

        frequencies: Counter[int] = Counter()
        for book in books:
            keys, counts = np.unique(book.tokens.keys, return_counts=True)
            frequencies.update(dict(zip(keys.tolist(), counts.tolist(), strict=True)))
        if max(frequencies.values()) < self.min_count:
            raise booklens.BooklensError(f"No word occurs {self.min_count} times. Add books.")
        # gensim is repeatable only with one worker.
        model = Word2Vec(vector_size=self.dimensions, min_count=self.min_count, workers=1, seed=0)
        model.build_vocab_from_freq(frequencies)
        model.train(_Pieces(books), total_words=frequencies.total(), epochs=self.epochs)
        keys = np.array(model.wv.index_to_key, np.uint64)
        order = np.argsort(keys)
        return {"keys": keys[order], "vectors": model.wv.vectors[order].astype(np.float16)}


class _Pieces:
    """The books' token keys, which gensim takes for words, with the books in a new order a pass."""

    def __init__(self, books: Sequence[booklens.Book]) -> None:
        self._books = books
        self._random = np.random.default_rng(0)

    def __iter__(self) -> Iterator[list[int]]:
        for place in self._random.permutation(len(self._books)).tolist():
            keys = self._books[place].tokens.keys
            for start in range(0, len(keys), _PIECE):
                yield keys[start : start + _PIECE].tolist()


class SentenceVectors(booklens.Modality):
    """The mean word vector of each sentence, which a GRU reads during `fuse`."""

    name = "rnn"
    reads = ("text",)
    dimensions, epochs, min_count = (
        WordVectors.dimensions,
        WordVectors.epochs,
        WordVectors.min_count,
    )

    def corpus_fit(self) -> WordVectors:
        return WordVectors(**self.options)

    def setup(self, device: str) -> None:
        self._vocabulary = booklens.Vocabulary(self.fitted["keys"])
        self._vectors = self.fitted["vectors"].astype(np.float32)

    def extract(self, book: booklens.Book) -> booklens.Sequence | None:
        from scipy.sparse import csr_array

        rows = self._vocabulary.positions(book.tokens.keys)
        known = rows >= 0
        # A sentence without a known word has no vector, and takes no step.
        bounds = np.unique(np.append(0, np.cumsum(known))[book.sentence_bounds])
        if len(bounds) < 2:
            return None
        lengths = np.diff(bounds)
        weights = np.repeat(1 / lengths, lengths).astype(np.float32)
        means = csr_array((weights, rows[known], bounds), shape=(len(lengths), len(self._vectors)))
        return booklens.Sequence((means @ self._vectors).astype(np.float16))


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [SentenceVectors()]
