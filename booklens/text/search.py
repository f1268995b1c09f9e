"""Finding paragraphs in reflowed text, as spans, without splitting it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from booklens.compiled import compiled
from booklens.text.paragraphs import Bytes
from booklens.text.tokens import Offsets

Span = tuple[int, int]

PARAGRAPH_END = "\n\n"
_ANY_CASE = np.uint8(255 - 32)
_BLOCK = 256


def ascii_codes(text: str) -> Bytes:
    """A byte for each character, with "?" for those beyond ASCII."""
    return np.frombuffer(text.encode("ascii", "replace"), np.uint8)


def paragraph_ends(codes: NDArray[np.uint8 | np.uint32]) -> Offsets:
    return (
        np.append(np.flatnonzero(codes == ord("\n"))[::2], len(codes))
        if len(codes)
        else np.empty(0, np.int64)
    )


def paragraphs_with(text: str, word: str) -> list[Span]:
    """The spans of the paragraphs that hold `word`, in any case. It has five letters or more."""
    spans, end = [], 0
    for at in _may_begin(ascii_codes(text), np.frombuffer(word.encode(), np.uint8)):
        if at >= end and text[at : at + len(word)].lower() == word:
            end = _paragraph_end(text, at)
            spans.append((text.rfind("\n", 0, at) + 1, end))
    return spans


@compiled
def _may_begin(letters: Bytes, word: Bytes) -> list[int]:
    """A prefilter, far faster than a case-insensitive regular expression."""
    hits = []
    a, c, d, e = word[0], word[2], word[3], word[4]
    for start in range(0, len(letters) - 4, _BLOCK):
        size = min(_BLOCK, len(letters) - 4 - start)
        firsts, thirds = letters[start:], letters[start + 2 :]
        fourths, fifths = letters[start + 3 :], letters[start + 4 :]
        least = np.uint8(255)
        for at in range(size):  # it has no branch, so it is vectorised
            wrong = (firsts[at] ^ a) | (thirds[at] ^ c) | (fourths[at] ^ d) | (fifths[at] ^ e)
            least = min(least, np.uint8(wrong & _ANY_CASE))
        if least == 0:
            for at in range(size):
                if ((firsts[at] ^ a) | (fourths[at] ^ d)) & _ANY_CASE == 0:
                    hits.append(start + at)
    return hits


def _paragraph_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return end if end >= 0 else len(text)


def paragraphs_from(text: str, start: int) -> Iterator[Span]:
    while start < len(text):
        end = _paragraph_end(text, start)
        yield start, end
        start = end + len(PARAGRAPH_END)
