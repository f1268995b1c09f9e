"""Overused words and repeated phrases."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from booklens.model.norms import Norms
from booklens.text.book import Book
from booklens.text.language import FUNCTION_WORDS
from booklens.text.ngrams import Vocabulary, ngram_keys
from booklens.text.tokens import LOWER, UPPER

_SHOWN = 10
_FEWEST_USES = 4
_LEAST_EXCESS = 2.0
_CANDIDATES = 200  # of each length


@dataclass(frozen=True)
class Overused:
    """A word or a phrase. `usual` is its count in a typical training book of the same length."""

    text: str
    count: int
    usual: float | None = None


def _is_plain_word(book: Book) -> NDArray[np.bool_]:
    """For each distinct token, whether it is a word and no name: names are meant to recur."""
    tokens, (words, places) = book.tokens, book.tokens.distinct
    lower, upper = (
        np.bincount(places, tokens.classes[tokens.starts] == case, len(words))
        for case in (LOWER, UPPER)
    )
    return np.asarray((lower > upper / 2) | [word.partition("'")[0] == "i" for word in words])


def _is_content_word(book: Book) -> NDArray[np.bool_]:
    words = book.tokens.distinct[0]
    return np.array([word.partition("'")[0] not in FUNCTION_WORDS for word in words], bool)


def overused_words(book: Book, norms: Norms, genre: str) -> list[Overused]:
    """Everyday words that it uses more than 95 in 100 of the genre's training books do."""
    words, places = book.tokens.distinct
    rows = Vocabulary(norms.words["keys"]).positions_of_words(words)
    known = np.flatnonzero(rows >= 0)
    rates = norms.words["rates"].get(genre, norms.words["rates"][""])
    usual, high = rates[:, rows[known]] * len(places)
    counts = np.bincount(places)[known]
    stands_out = (counts > high) & (counts >= np.maximum(_LEAST_EXCESS * usual, _FEWEST_USES))
    weight = np.sqrt(counts) * np.log((counts + 1) / (usual + 1))
    weight *= stands_out & (book.shared(_is_content_word) & book.shared(_is_plain_word))[known]
    best = [at for at in np.argsort(-weight, kind="stable")[:_SHOWN] if weight[at] > 0]
    return [Overused(words[known[at]], int(counts[at]), float(usual[at])) for at in best]


def repeated_phrases(book: Book) -> list[Overused]:
    """Runs of three to six words that recur far more often than their words alone would have it."""
    tokens, places = book.tokens, book.tokens.distinct[1]
    surprisal = np.append(0, np.cumsum(-np.log(np.bincount(places) / len(places))[places]))
    unfit = np.append(0, np.cumsum(~book.shared(_is_plain_word)[places]))
    content = np.append(0, np.cumsum(book.shared(_is_content_word)[places]))
    found = []
    for length in range(3, min(7, len(tokens))):
        starts = np.flatnonzero(
            (unfit[length:] == unfit[:-length]) & (content[length:] > content[:-length])
        )
        keys = ngram_keys(tokens.keys, range(length))[starts]
        _, first, counts = np.unique(keys, return_index=True, return_counts=True)
        first = starts[first]
        # Pointwise mutual information: how much commoner the run is than its words would make it.
        pmi = surprisal[first + length] - surprisal[first] + np.log(counts / len(tokens))
        weight = np.sqrt(counts) * pmi * (counts >= _FEWEST_USES)
        for at in np.argsort(-weight, kind="stable")[:_CANDIDATES]:
            if weight[at] > 0:
                found.append((-weight[at], tokens[first[at] : first[at] + length], int(counts[at])))
    phrases: list[Overused] = []
    pairs_shown: set[tuple[str, str]] = set()
    for _, phrase, count in sorted(found):
        pairs = {pair for pair in pairwise(phrase) if not FUNCTION_WORDS.issuperset(pair)}
        if not pairs & pairs_shown:  # or it would be part of a phrase that is already there
            text = " ".join("I" + w[1:] if w.partition("'")[0] == "i" else w for w in phrase)
            phrases.append(Overused(text, count))
            pairs_shown |= pairs
    return sorted(phrases[:_SHOWN], key=lambda each: -each.count)
