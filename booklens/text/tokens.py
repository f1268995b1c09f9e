"""Words and punctuation marks, as offsets and keys from one compiled pass."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import overload

import numpy as np
from numpy.typing import NDArray

from booklens.compiled import compiled
from booklens.text.ngrams import Keys, Vocabulary, code_points, count_keys, keys_of, span_keys

Offsets = NDArray[np.int64]

SPACE, MARK, DIGIT, LOWER, UPPER = range(5)
_APOSTROPHE, _HYPHEN, _DOT, _COMMA = b"'-.,"


class Tokens(Sequence[str]):
    """A text's tokens: a sequence of lower-case strings, held as arrays.

    A word keeps its inner apostrophes and hyphens, and a number its inner commas and points.
    `--` and `...` are one token each, and so is every other mark.

    Attributes:
        starts, ends: each token's span in the text.
        keys: the key of each lower-case token.
        is_word: true for words and numbers, false for marks.
        classes: SPACE, MARK, DIGIT, LOWER or UPPER, for each character of the text.
    """

    def __init__(self, text: str) -> None:
        # The dotted capital I is the one letter whose lower case is longer.
        self._lower = text.replace("\u0130", "I").lower()
        self.codes = code_points(text)
        self.classes = _character_classes(text, self.codes)
        self.starts, self.ends = _token_spans(self.codes, self.classes)
        self.keys: Keys = span_keys(code_points(self._lower), self.starts, self.ends)
        self.is_word: NDArray[np.bool_] = self.classes[self.starts] >= DIGIT

    def __len__(self) -> int:
        return len(self.starts)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            spans = zip(self.starts[index].tolist(), self.ends[index].tolist(), strict=True)
            return [self._lower[start:end] for start, end in spans]
        return self._lower[self.starts[index] : self.ends[index]]

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])

    @cached_property
    def is_upper(self) -> NDArray[np.bool_]:
        """For each token, whether it is a word in capitals."""
        capitalised = np.flatnonzero(self.classes[self.starts] == UPPER)
        is_upper = np.zeros(len(self), bool)
        is_upper[capitalised] = _lack_lower(
            self.classes, self.starts[capitalised], self.ends[capitalised]
        )
        return is_upper

    def among(self, words: Sequence[str]) -> NDArray[np.bool_]:
        """For each token, whether it is one of these lower-case words."""
        return Vocabulary(np.unique(keys_of(words))).positions(self.keys) >= 0

    @cached_property
    def distinct(self) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct tokens, and each token's place among them: for work done once a word."""
        keys, _ = count_keys(self.keys)
        places = Vocabulary(keys).positions(self.keys)
        example = np.empty(len(keys), np.int64)
        example[places] = np.arange(len(self))
        spans = zip(self.starts[example].tolist(), self.ends[example].tolist(), strict=True)
        return [self._lower[start:end] for start, end in spans], places


def _class_of(character: str) -> int:
    if character.isspace():
        return SPACE
    if character.isdigit():
        return DIGIT
    if unicodedata.category(character)[0] in "LM":
        return UPPER if character.isupper() else LOWER
    return MARK


_ASCII_CLASSES = np.array([_class_of(chr(code)) for code in range(128)], np.uint8)


def _character_classes(text: str, codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    table = _ASCII_CLASSES
    if not text.isascii():
        others = np.unique(codes[codes > 127])
        table = np.pad(table, (0, int(others[-1])))
        table[others] = [_class_of(chr(code)) for code in others]
    return table.take(codes)


@compiled
def _lack_lower(classes: NDArray[np.uint8], starts: Offsets, ends: Offsets) -> NDArray[np.bool_]:
    return np.array([LOWER not in classes[starts[at] : ends[at]] for at in range(len(starts))])


@compiled
def _token_spans(codes: NDArray[np.uint32], classes: NDArray[np.uint8]) -> tuple[Offsets, Offsets]:
    size = len(codes)
    starts, ends = np.empty(size, np.int64), np.empty(size, np.int64)
    count, at = 0, 0
    while at < size:
        start = at
        at += 1
        if classes[start] == SPACE:
            continue
        if classes[start] == MARK:
            while at < size and codes[at] == codes[start] and codes[at] in (_HYPHEN, _DOT):
                at += 1
        else:
            while at < size:
                if classes[at] < DIGIT:
                    if at + 1 == size or classes[at + 1] < DIGIT:
                        break
                    in_number = classes[at - 1] == DIGIT and classes[at + 1] == DIGIT
                    joins_number = in_number and codes[at] in (_DOT, _COMMA)
                    if not (joins_number or codes[at] in (_APOSTROPHE, _HYPHEN)):
                        break
                at += 1
        starts[count], ends[count] = start, at
        count += 1
    return starts[:count].copy(), ends[:count].copy()
