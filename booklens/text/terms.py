"""Finding the words and phrases of a list, with wildcards, among a book's tokens."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from booklens.compiled import compiled
from booklens.text.cleaning import Cleaned
from booklens.text.ngrams import Vocabulary, count_keys
from booklens.text.proper_names import MASK
from booklens.text.spelling import spellings_of
from booklens.text.tokens import Offsets, Tokens

Ragged = tuple[Offsets, Offsets]
"""Lists of numbers: where each list starts and the last ends, and all their items."""

_PLAIN = re.compile(r"[a-z]+\*?")
_WILDCARD = re.compile(r"(?<=[\w'-])\*+|\*+(?=\w)")
# Letters of no language, which carry a wildcard and a mask through the tokeniser.
_ANY, _MASKED = "\u02ac", "\u02ad"
_MOST_REMEMBERED = 500_000


class Terms:
    """Words and phrases to look for, in any case. In a word, `*` stands for any letters or none.

    With `any_spelling`, a term matches both its British and its American spelling.

    Attributes:
        lengths: the number of tokens in each term.
    """

    def __init__(self, terms: Iterable[str], any_spelling: bool = False) -> None:
        phrases = list(map(_patterns_of, terms))
        numbers = {each: at for at, each in enumerate(dict.fromkeys(chain(*phrases)))}
        self._exact = {each: at for each, at in numbers.items() if _ANY not in each}
        self._stems: dict[str, int] = {}
        self._globs: list[tuple[re.Pattern[str], int]] = []
        for pattern, at in numbers.items():
            first, *rest = pattern.split(_ANY)
            if rest == [""]:
                self._stems[first] = at
            elif rest:
                # Atomic groups keep many wildcards in one word from backtracking.
                middle = "".join(f"(?>.*?{re.escape(part)})" for part in rest[:-1])
                glob = f"{re.escape(first)}{middle}.*{re.escape(rest[-1])}"
                self._globs.append((re.compile(glob), at))
        self._longest_stem = max(map(len, self._stems), default=0)
        self._order = np.array(sorted(range(len(phrases)), key=lambda at: _rank(phrases[at])), int)
        ranked = [[numbers[each] for each in phrases[at]] for at in self._order.tolist()]
        beginning: list[list[int]] = [[] for _ in numbers]
        for rank, phrase in enumerate(ranked):
            if phrase:
                beginning[phrase[0]].append(rank)
        self._phrases, self._beginning = _ragged(ranked), _ragged(beginning)
        self._any_spelling, self._seen = any_spelling, dict[int, tuple[int, ...]]()
        self.lengths: Offsets = np.array(list(map(len, phrases)), np.int64)

    def find(self, tokens: Tokens) -> tuple[Offsets, Offsets]:
        """Every match's first token, and its term's index.

        They are in the book's order. At one place a longer phrase comes first, then a word
        without a wildcard, then a longer stem.
        """
        distinct, _ = count_keys(tokens.keys)
        places = Vocabulary(distinct).positions(tokens.keys)
        if len(self._seen) > _MOST_REMEMBERED:
            self._seen = {}
        # Most of a book's words were in earlier books, and need no string.
        seen, keys, example = self._seen, distinct.tolist(), np.empty(len(distinct), np.int64)
        example[places] = np.arange(len(tokens))
        known: list[Any] = list(map(seen.get, keys))
        for at in [at for at, each in enumerate(known) if each is None]:
            known[at] = seen[keys[at]] = self._matching(tokens[int(example[at])])
        matching = _ragged(known)
        found = np.sort(_matches(places, matching, self._beginning, self._phrases), kind="stable")
        return found >> 32, self._order[found & 0xFFFFFFFF]

    def cover(self, tokens: Tokens) -> NDArray[np.bool_]:
        """For each token, whether it is part of a match."""
        starts, terms = self.find(tokens)
        lengths, covered = self.lengths[terms], np.zeros(len(tokens), bool)
        for step in range(lengths.max(initial=0)):
            covered[starts[lengths > step] + step] = True
        return covered

    def _matching(self, word: str) -> tuple[int, ...]:
        found = set()
        for form in spellings_of(word) if self._any_spelling else [word]:
            found.add(self._exact.get(form))
            sizes = range(1, min(len(form), self._longest_stem) + 1)
            found.update(self._stems.get(form[:size]) for size in sizes)
            if not form.startswith(MASK):
                found.update(at for glob, at in self._globs if glob.fullmatch(form))
        return tuple(at for at in found if at is not None)


def _patterns_of(term: str) -> list[str]:
    """Its tokens, cleaned as a book's are."""
    if _PLAIN.fullmatch(term := term.lower()):
        return [term.replace("*", _ANY)]
    marked = _WILDCARD.sub(_ANY, term.replace(MASK, _MASKED).replace("_", " "))
    return [token.replace(_MASKED, MASK) for token in Tokens(Cleaned([marked]).text)]


def _rank(phrase: list[str]) -> tuple[int, int, int]:
    text = "".join(phrase)
    return -len(phrase), text.count(_ANY), -len(text)


def _ragged(lists: Sequence[Sequence[int]]) -> Ragged:
    sizes = np.fromiter(map(len, lists), np.int64, len(lists))
    return np.append(0, np.cumsum(sizes)), np.fromiter(chain.from_iterable(lists), np.int64)


@compiled
def _matches(
    places: NDArray[np.int32], matching: Ragged, beginning: Ragged, phrases: Ragged
) -> Offsets:
    """Each match as one number: its place in the upper 32 bits, its term's rank in the lower."""
    (word_at, patterns), (first_at, ranks), (phrase_at, parts) = matching, beginning, phrases
    found = []
    for start in range(len(places)):
        for first in range(word_at[places[start]], word_at[places[start] + 1]):
            for candidate in range(first_at[patterns[first]], first_at[patterns[first] + 1]):
                rank = ranks[candidate]
                length = phrase_at[rank + 1] - phrase_at[rank]
                step, fits = 1, start + length <= len(places)
                while fits and step < length:
                    word, fits = places[start + step], False
                    for at in range(word_at[word], word_at[word + 1]):
                        fits |= patterns[at] == parts[phrase_at[rank] + step]
                    step += 1
                if fits:
                    found.append(start << 32 | rank)
    return np.array(found, np.int64)
