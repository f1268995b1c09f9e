"""Finding paragraphs in reflowed text, as spans, without splitting it."""

from collections.abc import Iterator

import numpy as np

from booklens.compiled import compiled
from booklens.text.paragraphs import Bytes
from booklens.text.tokens import Flags, Offsets

Span = tuple[int, int]

PARAGRAPH_END = "\n\n"
_CASE_BIT = 32


def ascii_codes(text: str) -> Bytes:
    """A byte for each character, with "?" for those beyond ASCII."""
    return np.frombuffer(text.encode("ascii", "replace"), np.uint8)


def paragraph_ends(codes: Bytes) -> Offsets:
    return np.append(np.flatnonzero(codes == ord("\n"))[::2], len(codes)) if len(codes) else np.empty(0, np.int64)


def paragraphs_with(text: str, word: str) -> list[Span]:
    """The spans of the paragraphs that hold `word`, in any case."""
    letters = ascii_codes(text)
    spans, end = [], 0
    for at in np.flatnonzero(_may_begin(letters, *word[:5].encode())).tolist():
        if at >= end and text[at : at + len(word)].lower() == word:
            end = _paragraph_end(text, at)
            spans.append((text.rfind("\n", 0, at) + 1, end))
    return spans


@compiled
def _may_begin(letters: Bytes, first: int, _: int, third: int, fourth: int, fifth: int) -> Flags:
    """A branch-free prefilter, far faster than a case-insensitive regular expression."""
    hits = np.empty(max(len(letters) - 4, 0), np.bool_)
    for at in range(len(hits)):
        wrong = (letters[at] ^ first) | (letters[at + 2] ^ third)
        wrong |= (letters[at + 3] ^ fourth) | (letters[at + 4] ^ fifth)
        hits[at] = np.uint8(wrong & ~_CASE_BIT) == 0
    return hits


def _paragraph_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return end if end >= 0 else len(text)


def paragraphs_from(text: str, start: int) -> Iterator[Span]:
    while start < len(text):
        end = _paragraph_end(text, start)
        yield start, end
        start = end + len(PARAGRAPH_END)
