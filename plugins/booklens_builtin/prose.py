"""Four measures of prose style that do not depend on the book's length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import booklens
from booklens_builtin.style import TextCounts

_WINDOW = 1_000
_SPACES = (ord(" "), ord("\n"))


def is_quoted(book: booklens.Book) -> NDArray[np.bool_]:
    """For each token, whether it is within the book's usual kind of quotation marks."""
    tokens = book.tokens
    padded = np.pad(tokens.codes, 1, constant_values=ord("\n"))
    before, marks, after = (padded[tokens.starts + shift] for shift in range(3))
    leads = np.isin(before, (*_SPACES, ord("("))) | (before == ord("-")) & _is_letter(after)
    opens_paragraph = before == ord("\n")
    double, single = ((marks == ord(mark)) & opens_paragraph for mark in "\"'")
    if double.sum() >= single.sum():
        opens, closes = ((marks == ord('"')) & side for side in (leads, ~leads))
    else:  # apostrophes look the same, but follow a letter, or a word and a space: get 'em
        follows_mark = np.append(True, ~tokens.is_word[:-1])
        opens = (marks == ord("'")) & leads & ((after < ord("a")) | opens_paragraph | follows_mark)
        closes = (marks == ord("'")) & ~leads & ~_is_letter(before)
    # The nearest mark before a token decides, and a new paragraph closes any quotation.
    last = np.maximum.accumulate(
        np.where(opens | closes | opens_paragraph, np.arange(len(opens)), 0)
    )
    return np.asarray(opens[last])


def _is_letter(codes: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(((codes | 32) >= ord("a")) & ((codes | 32) <= ord("z")))


def _types_per_window(book: booklens.Book) -> float:
    """The mean number of distinct words in 1,000: a segmental type-token ratio."""
    keys = book.tokens.keys[book.tokens.is_word]
    if len(keys) < _WINDOW:
        return np.nan
    starts = np.linspace(0, len(keys) - _WINDOW, -(-len(keys) // _WINDOW)).astype(int)
    windows = np.sort(keys[starts[:, None] + np.arange(_WINDOW)])
    return float(1 + (windows[:, 1:] != windows[:, :-1]).sum(1).mean())


class Prose(booklens.Modality):
    """Reading ease, sentence length, the share of speech, and the range of the vocabulary."""

    citation = "Flesch (1948), A New Readability Yardstick."
    name = "prose"
    reads = ("text",)
    revision = 1

    def extract(self, book: booklens.Book) -> booklens.Vector | None:
        counts = book.shared(TextCounts.of)
        if not counts.words:
            return None
        return booklens.Vector(
            {
                "reading ease": counts.indices()["Flesch reading ease"],
                "words a sentence": counts.words / counts.sentences,
                "share of speech": float(book.shared(is_quoted)[book.tokens.is_word].mean()),
                "different words in 1,000": _types_per_window(book),
            }
        )


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [Prose()]
