"""The rates of the categories in a user's own word lists."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import booklens
from booklens_builtin.lexicons.files import read_lexicon

Numbers = NDArray[np.int64]


class _Index:
    """Term t's categories and weights are those from `starts[t]` up to `starts[t + 1]`."""

    def __init__(self, content: dict[str, Any], any_spelling: bool) -> None:
        self.names = [name for name, _ in content["categories"]]
        self.compete = content["compete"]
        by_term: dict[str, list[tuple[int, float]]] = {}
        for category, (_, weights) in enumerate(content["categories"]):
            for term, weight in weights.items():
                by_term.setdefault(term, []).append((category, weight))
        terms = sorted(by_term)
        self.terms = booklens.Terms(terms, any_spelling)
        self.starts = np.cumsum([0, *(len(by_term[term]) for term in terms)])
        pairs = np.array([pair for term in terms for pair in by_term[term]]).reshape(-1, 2)
        self.categories, self.weights = pairs[:, 0].astype(np.int64), pairs[:, 1].copy()


_indexes: dict[tuple[str, bool], _Index] = {}


@booklens.jit(nogil=True)
def _totals(
    matches: tuple[Numbers, Numbers, Numbers],
    is_word: NDArray[np.bool_],
    entries: tuple[Numbers, Numbers, NDArray[np.float64]],
    size: int,
    compete: bool,
) -> tuple[NDArray[np.float64], Numbers]:
    """Each category's weighted and plain count of words. None counts a word twice."""
    (places, ends, terms), (starts, categories, weights) = matches, entries
    weighted, plain = np.zeros(size), np.zeros(size, np.int64)
    free, free_for_all = np.zeros(size, np.int64), 0  # the first token that is not yet counted
    for at in range(len(places)):
        if compete and places[at] < free_for_all:
            continue
        free_for_all, words = ends[at], 0
        for token in range(places[at], ends[at]):
            words += is_word[token]
        words = max(words, 1)  # a mark may be listed too
        for entry in range(starts[terms[at]], starts[terms[at] + 1]):
            category = categories[entry]
            if places[at] >= free[category]:
                free[category] = ends[at]
                weighted[category] += weights[entry] * words
                plain[category] += words
    return weighted, plain


class Lexicon(booklens.Modality, booklens.WordOptions):
    """The rate of each category in your own word lists, or in a LIWC dictionary."""

    name = "lexicon"
    reads = ("text",)
    citation = (
        "Tausczik and Pennebaker (Journal of Language and Social Psychology, 2010), The "
        "Psychological Meaning of Words: LIWC and Computerized Text Analysis Methods."
    )
    file = booklens.FileOption(
        "A list or table of words, a folder of lists, or LIWC's .dic or .dicx",
        read_lexicon,
        is_required=True,
    )
    mean = booklens.Option(False, "Give the mean weight of the listed words, not a rate")

    def extract(self, book: booklens.Book) -> booklens.Vector | None:
        index, tokens = self._index(), self.tokens_of(book)
        if not (words := np.count_nonzero(book.tokens.is_word)):
            return None
        places, terms = index.terms.find(tokens)
        ends = places + index.terms.lengths[terms]
        if len(tokens) < len(book.tokens):  # no phrase closes over a dropped word
            origin = np.searchsorted(book.tokens.starts, tokens.starts)
            is_whole = origin[ends - 1] - origin[places] == ends - 1 - places
            places, ends, terms = places[is_whole], ends[is_whole], terms[is_whole]
        entries = index.starts, index.categories, index.weights
        matches, size = (places, ends, terms), len(index.names)
        weighted, plain = _totals(matches, tokens.is_word, entries, size, index.compete)
        divisor = np.where(plain, plain, np.nan) if self.mean else words / 100
        return booklens.Vector(weighted / divisor, index.names)

    def _index(self) -> _Index:
        if not isinstance(file := self.file, booklens.FileValue):
            raise booklens.ResourceError("lexicon needs your word lists: set lexicon.file.")
        if (key := (file.digest, self.unify_spelling)) not in _indexes:
            _indexes[key] = _Index(file.content, self.unify_spelling)
        return _indexes[key]


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [Lexicon()]
