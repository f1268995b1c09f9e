"""Topics: latent Dirichlet allocation over passages, by gensim."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

import booklens
from booklens_builtin.style import RootStandardise

Passage = list[tuple[int, int]]
"""gensim's bag of words: pairs of a word's index and its count."""

_FEWEST_BATCHES = 5  # or a small corpus would get one update a pass
_LARGEST_BATCH = 2_000  # gensim's default
_WORDS_IN_A_NAME = 5


class _TopicOptions(booklens.WordOptions):
    topics = booklens.Option(50, "Number of topics", least=2)
    words = booklens.Option(500, "Words in a passage", least=10)
    passages = booklens.Option(10_000, "Passages to learn from, evenly from the books", least=1)
    passes = booklens.Option(5, "Passes over those passages", least=1)
    vocabulary = booklens.Option(10_000, "Most words to use", least=2)
    min_books = booklens.Option(2, "Words in fewer books are passed over", least=1)
    max_share = booklens.Option(0.5, "So are words in more than this share of passages", least=0)
    seed = booklens.Option(0, "Seed of the topics' random start", least=0, below=2**32)
    mask_names = booklens.Option(True, "Leave names out, or each novel's cast becomes a topic")

    def _cuts(self, book: booklens.Book) -> NDArray[np.int64]:
        """Passage i is `tokens_of(book)[cuts[i] : cuts[i + 1]]`."""
        offsets = np.append(book.tokens.starts, len(book.text))[book.passage_bounds(self.words)]
        return np.searchsorted(self.tokens_of(book).starts, offsets)


def _is_content_word(word: str) -> bool:
    return (
        len(word) > 2
        and word[0].isalpha()
        and "'" not in word
        and word not in booklens.FUNCTION_WORDS
    )


def _one_thread() -> Any:
    """A sum's rounding depends on how many threads share it."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")


def _lda(topics: int, words: int, **settings: Any) -> Any:
    from gensim.models import LdaModel
    from gensim.utils import FakeDict

    # In float32, the epsilon that gensim adds to a word's probability outweighs a rare word's own.
    settings |= {"dtype": np.float64, "eval_every": None}
    return LdaModel(num_topics=topics, id2word=FakeDict(words), **settings)


class TopicModel(_TopicOptions, booklens.CorpusFit):
    """The vocabulary, and each topic's expected count of each word, the largest topic first."""

    name = "topics"

    def fit(self, books: Sequence[booklens.Book]) -> booklens.State:
        words, passages = self.training_passages(books)
        # Equal batches, since gensim gives a short last one the weight of a full one.
        batch = ceil(len(passages) / max(_FEWEST_BATCHES, ceil(len(passages) / _LARGEST_BATCH)))
        settings = {"passes": self.passes, "chunksize": batch, "random_state": self.seed}
        with _one_thread():
            counts = _lda(self.topics, len(words), corpus=passages, **settings).state.sstats
        largest_first = np.argsort(-counts.sum(1), kind="stable")
        return {"words": words, "counts": counts[largest_first].astype(np.float32)}

    def training_passages(self, books: Sequence[booklens.Book]) -> tuple[list[str], list[Passage]]:
        """The vocabulary and the shuffled passages. Neither depends on the books' order."""
        bags: list[Counter[str]] = []
        in_books: Counter[str] = Counter()
        for book in books:
            own = list(self._sample(book, ceil(self.passages / len(books))))
            in_books.update(set().union(*own))
            bags += own
        in_passages = Counter(word for bag in bags for word in bag)
        most = max(self.max_share * len(bags), self.min_books)
        usable = [w for w, n in in_passages.items() if n <= most and in_books[w] >= self.min_books]
        words = sorted(usable, key=lambda word: (-in_passages[word], word))[: self.vocabulary]
        if not words:
            raise booklens.BooklensError(
                f"Topics need words that are in {self.min_books} books or more, and in at most "
                f"{self.max_share:.0%} of the passages. Add books, or lower min_books."
            )
        index = {word: at for at, word in enumerate(words)}
        rows = (sorted((index[w], n) for w, n in bag.items() if w in index) for bag in bags)
        passages = sorted(filter(None, rows))
        order = np.random.default_rng(self.seed).permutation(len(passages))
        return words, [passages[at] for at in order]

    def _sample(self, book: booklens.Book, most: int) -> Iterator[Counter[str]]:
        words, places = self.tokens_of(book).distinct
        spans = list(pairwise(self._cuts(book).tolist()))
        count = min(most, len(spans))
        for start, end in (spans[int((at + 0.5) * len(spans) / count)] for at in range(count)):
            found = (words[place] for place in places[start:end].tolist())
            yield Counter(map(sys.intern, filter(_is_content_word, found)))


class Topics(_TopicOptions, booklens.Modality):
    """The share of each of the corpus's topics in the book, named by its top words."""

    citation = (
        "Blei, Ng and Jordan (JMLR 2003), Latent Dirichlet Allocation. Hoffman, Blei and Bach"
        " (NIPS 2010), Online Learning for Latent Dirichlet Allocation. Řehůřek and Sojka (2010),"
        " Software Framework for Topic Modelling with Large Corpora."
    )
    name = "topics"
    reads = ("text",)
    libraries = ("gensim",)

    def corpus_fit(self) -> TopicModel:
        return TopicModel(**self.options)

    def encoder(self) -> booklens.Encoder:
        return RootStandardise()

    def setup(self, device: str) -> None:
        words, counts = self.fitted["words"], self.fitted["counts"]
        self._model = _lda(*counts.shape)
        self._model.state.sstats[:] = counts
        self._model.sync_state()
        self._index = {word: at for at, word in enumerate(words)}
        tops = np.argsort(-counts, kind="stable")[:, :_WORDS_IN_A_NAME].tolist()
        self._names = [
            f"topic {number}: {' '.join(words[at] for at in top)}"
            for number, top in enumerate(tops, 1)
        ]

    def extract(self, book: booklens.Book) -> booklens.Vector | None:
        if not (passages := self._passages(book)):
            return None
        self._model.random_state = np.random.RandomState(self.seed)  # whatever book came before
        with _one_thread():
            gamma, _ = self._model.inference(passages)
        # Less the prior, a passage's gamma is its expected number of words in each topic.
        words = np.maximum(gamma - self._model.alpha, 0).sum(0)
        return booklens.Vector(words / words.sum(), self._names) if words.any() else None

    def _passages(self, book: booklens.Book) -> list[Passage]:
        words, places = self.tokens_of(book).distinct
        rows = np.array([self._index.get(word, -1) for word in words], int)[places]
        parts = np.split(rows, self._cuts(book)[1:-1])
        bags = (np.unique(part[part >= 0], return_counts=True) for part in parts)
        return [list(zip(a.tolist(), n.tolist(), strict=True)) for a, n in bags if len(a)]


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [Topics()]
