"""The tokeniser: words and punctuation marks, as offsets and keys from one compiled pass."""

import copy
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import overload

import numpy as np
from numpy.typing import NDArray

from booklens.compiled import compiled
from booklens.text.ngrams import SEED, Keys, Vocabulary, code_points, count_keys, hash_step, keys_of

Offsets = NDArray[np.int64]
Flags = NDArray[np.bool_]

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
        self._text = text
        self.classes = _character_classes(text)
        self.starts, self.ends, self.keys = _scan(code_points(self._lower), self.classes)
        self.is_word: Flags = self.classes[self.starts] >= DIGIT
        self._read_as: tuple[Sequence[str], NDArray[np.int32]] | None = None

    @cached_property
    def codes(self) -> NDArray[np.uint32]:
        """The code point of each character of the text, in its original case."""
        return code_points(self._text)

    def __len__(self) -> int:
        return len(self.starts)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return self._texts(index)
        if self._read_as:
            return self._read_as[0][int(self._read_as[1][index])]
        return self._lower[self.starts[index] : self.ends[index]]

    def _texts(self, index: slice | Offsets) -> list[str]:
        if self._read_as:
            words, places = self._read_as
            return [words[place] for place in places[index].tolist()]
        spans = zip(self.starts[index].tolist(), self.ends[index].tolist(), strict=True)
        return [self._lower[start:end] for start, end in spans]

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])

    @cached_property
    def is_upper(self) -> Flags:
        """For each token, whether it is a word in capitals."""
        capitalised = np.flatnonzero(self.classes[self.starts] == UPPER)
        is_upper = np.zeros(len(self), bool)
        is_upper[capitalised] = _has_no_lower(
            self.classes, self.starts[capitalised], self.ends[capitalised]
        )
        return is_upper

    def among(self, words: Sequence[str]) -> Flags:
        """For each token, whether it is one of these lower-case words."""
        return Vocabulary(np.unique(keys_of(words))).positions(self.keys) >= 0

    @cached_property
    def distinct(self) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct tokens, and each token's index among them, to do work once per type."""
        keys, _ = count_keys(self.keys)
        places = Vocabulary(keys).positions(self.keys)
        example = np.empty(len(keys), np.int64)
        example[places] = np.arange(len(self))
        return self._texts(example), places

    def replaced(self, words: Sequence[str], places: NDArray[np.int32]) -> "Tokens":
        """A copy in which token i reads `words[places[i]]`. Its spans still point into the text."""
        new = copy.copy(self)
        vars(new).pop("distinct", None)
        new.keys, new._read_as = keys_of(words).take(places), (words, places)
        return new

    def where(self, kept: Flags) -> "Tokens":
        """The tokens that the boolean mask `kept` selects."""
        new, at = copy.copy(self), np.flatnonzero(kept)
        for cached in ("distinct", "is_upper"):
            vars(new).pop(cached, None)
        new.starts, new.ends, new.keys = self.starts[at], self.ends[at], self.keys[at]
        new.is_word = self.is_word[at]
        new._read_as = self._read_as and (self._read_as[0], self._read_as[1][at])
        return new


def _class_of(character: str) -> int:
    if character.isspace():
        return SPACE
    if character.isdigit():
        return DIGIT
    if unicodedata.category(character)[0] in "LM":
        return UPPER if character.isupper() else LOWER
    return MARK


_ASCII_CLASSES = bytes(_class_of(chr(code)) for code in range(256))


def _character_classes(text: str) -> NDArray[np.uint8]:
    if text.isascii():
        return np.frombuffer(bytearray(text.encode().translate(_ASCII_CLASSES)), np.uint8)
    codes = code_points(text)
    others = np.unique(codes[codes > 127])
    table = np.pad(np.frombuffer(_ASCII_CLASSES, np.uint8), (0, int(others[-1])))
    table[others] = [_class_of(chr(code)) for code in others]
    return table.take(codes)


@compiled
def _has_no_lower(classes: NDArray[np.uint8], starts: Offsets, ends: Offsets) -> Flags:
    return np.array([LOWER not in classes[starts[at] : ends[at]] for at in range(len(starts))])


@compiled
def _scan(lower: NDArray[np.uint32], classes: NDArray[np.uint8]) -> tuple[Offsets, Offsets, Keys]:
    """Each token's span and key. It branches only on marks, since word ends are unpredictable."""
    size = len(lower)
    starts, ends = np.empty(size + 1, np.int64), np.empty(size + 1, np.int64)
    keys = np.empty(size + 1, np.uint64)
    count, key, was_word = 0, SEED, False
    for at in range(size):
        is_word = classes[at] >= DIGIT
        goes_on = is_word & was_word
        if classes[at] == MARK and at > 0:
            is_word = (
                was_word and at + 1 < size and _joins(lower[at], classes[at - 1], classes[at + 1])
            )
            goes_on = is_word or (lower[at] == lower[at - 1] and lower[at] in (_HYPHEN, _DOT))
        is_token = classes[at] != SPACE
        starts[count] = at
        count += is_token & (not goes_on)
        key = hash_step(key if goes_on else SEED, np.uint64(lower[at]))
        slot = count - 1 if is_token else size
        ends[slot], keys[slot], was_word = at + 1, key, is_word
    return starts[:count].copy(), ends[:count].copy(), keys[:count].copy()


@compiled
def _joins(mark: int, before: int, after: int) -> bool:
    """Whether a mark between these classes of character is part of a word or a number."""
    in_number = before == DIGIT and after == DIGIT and mark in (_DOT, _COMMA)
    return in_number or (after >= DIGIT and mark in (_APOSTROPHE, _HYPHEN))
