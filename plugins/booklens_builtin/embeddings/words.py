"""Word vectors, averaged over the book or over each sentence."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import booklens
from booklens_builtin.embeddings.training import Architecture, train

_MOST_PRETRAINED_WORDS = 300_000  # such files are sorted by frequency
CBOW = Architecture(window=5, sample=1e-3, has_books=False)


def dimension_names(count: int) -> list[str]:
    return [f"dimension {number + 1}" for number in range(count)]


class _WordVectorOptions:
    dimensions = booklens.Option(100, "Length of a word vector", least=1)
    epochs = booklens.Option(3, "Passes of word2vec over the corpus", least=1)
    min_count = booklens.Option(5, "Rarer words get no vector", least=1)
    file = booklens.Option(
        "", "Pretrained vectors in word2vec's format, to use instead", is_path=True
    )


class WordVectors(_WordVectorOptions, booklens.CorpusFit):
    """word2vec (continuous bag of words) over the corpus, or read from a file."""

    name = "word2vec"

    def resources(self) -> list[booklens.Resource]:
        return [booklens.LocalFile(self.file)] if self.file else []

    def fit(self, books: Sequence[booklens.Book]) -> booklens.State:
        if self.file:
            keys, vectors = self._pretrained()
        else:
            keys, _, weights = train(CBOW, books, self.dimensions, self.epochs, self.min_count)
            vectors = weights.context
        keys, first = np.unique(keys, return_index=True)
        return {"keys": keys, "vectors": vectors[first].astype(np.float16)}

    def _pretrained(self) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
        """Tokens are in lower case, so each word takes the vector of its most frequent casing."""
        booklens.PythonPackage("gensim").ensure()
        from gensim.models import KeyedVectors

        binary = ".bin" in Path(self.file).suffixes
        try:
            # The original tool truncates long words by bytes, even within a character.
            found = KeyedVectors.load_word2vec_format(
                self.file, binary=binary, limit=_MOST_PRETRAINED_WORDS, unicode_errors="replace"
            )
        except (ValueError, EOFError) as error:
            raise booklens.ResourceError(
                f"{self.file} is not in word2vec's {'binary' if binary else 'text'} format "
                f"({error}). A binary file's name must have '.bin' in it."
            ) from error
        words = found.key_to_index  # a word that is there twice leaves an empty row
        return booklens.keys_of(map(str.lower, words)), found.vectors[list(words.values())]


class _FromWordVectors(_WordVectorOptions, booklens.Modality):
    citation = booklens.PAPER_2017 + (
        " Mikolov, Chen, Corrado and Dean (2013), Efficient Estimation of Word Representations"
        " in Vector Space."
    )
    reads = ("text",)

    def corpus_fit(self) -> WordVectors:
        return WordVectors(**self.options)

    def setup(self, device: str) -> None:
        self._vocabulary = booklens.Vocabulary(self.fitted["keys"])
        self._vectors = self.fitted["vectors"].astype(np.float32)
        self._names = dimension_names(self._vectors.shape[1])

    def _means(self, book: booklens.Book, bounds: NDArray[np.int64]) -> NDArray[np.float32]:
        """The mean vector of each run of tokens. Runs of out-of-vocabulary words are skipped."""
        from scipy.sparse import csr_array

        rows = self._vocabulary.positions(book.tokens.keys)
        known = rows >= 0
        bounds = np.unique(np.append(0, np.cumsum(known))[bounds])
        lengths = np.diff(bounds)
        weights = np.repeat(1 / lengths, lengths).astype(np.float32)
        means = csr_array((weights, rows[known], bounds), shape=(len(lengths), len(self._vectors)))
        return np.asarray(means @ self._vectors)


class MeanWordVector(_FromWordVectors):
    """The mean word vector of the book."""

    name = "word2vec"

    def extract(self, book: booklens.Book) -> booklens.Vector | None:
        means = self._means(book, np.array([0, len(book.tokens)]))
        return booklens.Vector(means[0], self._names) if len(means) else None


class SentenceVectors(_FromWordVectors):
    """The mean word vector of each sentence, which a GRU reads during `fuse`."""

    name = "rnn"
    revision = 1

    def extract(self, book: booklens.Book) -> booklens.Sequence | None:
        means = self._means(book, book.sentence_bounds)
        return booklens.Sequence(means.astype(np.float16), self._names) if len(means) else None
