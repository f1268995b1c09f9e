"""Typed character 3-grams, after Sapkota, Bethard, Montes and Solorio (NAACL 2015)."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

import booklens

CATEGORIES = {
    "prefix": "that begin a longer word",
    "suffix": "that end a longer word",
    "space-prefix": "that begin with a space",
    "space-suffix": "that end with a space",
    "whole-word": "that are a word",
    "mid-word": "inside a word",
    "multi-word": "with a space in the middle",
    "beg-punct": "that begin with a mark",
    "mid-punct": "with a mark in the middle",
    "end-punct": "that end with a mark",
}
_NAMES = list(CATEGORIES)
_SPACE, _MARK, _LETTER = range(3)


def _category(before: int, first: int, middle: int, last: int, after: int) -> str:
    """The first rule that fits, so that every 3-gram has one category."""
    rules = {
        "mid-punct": middle == _MARK,
        "beg-punct": first == _MARK,
        "end-punct": last == _MARK,
        "multi-word": middle == _SPACE,
        "space-prefix": first == _SPACE,
        "space-suffix": last == _SPACE,
        "whole-word": _LETTER not in (before, after),
        "prefix": before != _LETTER,
        "suffix": after != _LETTER,
        "mid-word": True,
    }
    return next(category for category, fits in rules.items() if fits)


_CATEGORY_OF_WINDOW = np.array(
    [_NAMES.index(_category(*window)) for window in product(range(3), repeat=5)], np.uint8
)
_CATEGORY_BITS = np.uint64(15)


def _character_classes(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    classes = np.full(int(codes.max(initial=127)) + 1, _MARK, np.uint8)
    for code in (*range(128), *np.unique(codes[codes > 127]).tolist()):
        classes[code] = _LETTER if chr(code).isalnum() else _SPACE if chr(code) == " " else _MARK
    return classes.take(codes)


def _typed_counts(book: booklens.Book) -> booklens.Counts:
    """All ten categories in one count. A key's lowest four bits are its category."""
    text = book.running_text
    codes = booklens.code_points(text)
    keys = booklens.ngram_keys(codes, range(3))
    classes = np.pad(_character_classes(codes), 1)
    windows = np.zeros(len(keys), np.uint8)
    for offset in range(5):
        windows = windows * 3 + classes[offset : offset + len(keys)]
    categories = _CATEGORY_OF_WINDOW.take(windows)
    keys &= ~_CATEGORY_BITS
    keys |= categories
    return booklens.Counts.of_occurrences(
        keys, lambda at: f"{_NAMES[categories[at]]}:{text[at : at + 3]}"
    )


class TypedNgrams(booklens.Modality):
    """Character 3-grams, told apart by where they stand: all ten categories."""

    citation = booklens.PAPER_2017 + (
        " Sapkota, Bethard, Montes and Solorio (NAACL 2015), Not All Character N-grams Are"
        " Created Equal."
    )
    name = "typed-ngrams"
    reads = ("text",)

    def extract(self, book: booklens.Book) -> booklens.Counts:
        return book.shared(_typed_counts)


class OneCategory(booklens.Modality):
    citation = TypedNgrams.citation
    reads = ("text",)

    def __init__(self, category: str) -> None:
        self.name = f"typed-{category}"
        self.__doc__ = f"Character 3-grams {CATEGORIES[category]}."
        self._category = _NAMES.index(category)

    def extract(self, book: booklens.Book) -> booklens.Counts:
        counts = book.shared(_typed_counts)
        return counts.where(counts.keys & _CATEGORY_BITS == self._category)


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [TypedNgrams(), *map(OneCategory, CATEGORIES)]
