"""Four measures of prose style that do not depend on the book's length."""

import numpy as np

import booklens
from booklens_builtin.style import TextCounts

_WINDOW = 1_000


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
    revision = 2

    def extract(self, book: booklens.Book) -> booklens.Vector | None:
        counts = book.shared(TextCounts.of)
        if not counts.words:
            return None
        is_english = book.language == "en"
        return booklens.Vector(
            {
                "reading ease": counts.indices()["Flesch reading ease"] if is_english else np.nan,
                "words a sentence": counts.words / counts.sentences,
                "share of speech": book.share_of_speech,
                "different words in 1,000": _types_per_window(book),
            }
        )


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [Prose()]
