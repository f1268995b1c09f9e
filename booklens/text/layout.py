"""The look of each paragraph of a cleaned text, from one compiled pass."""

import re

import numpy as np
from numpy.typing import NDArray

from booklens.compiled import compiled
from booklens.text.paragraphs import Bytes
from booklens.text.search import PARAGRAPH_END, ascii_codes, paragraph_ends

# PROSE reads as sentences, and SPEECH is prose that opens with a quotation mark or a dash. LINE is
# in lower case with no full stop. In a TITLE most words have a capital. An ORNAMENT has no word.
PROSE, SPEECH, LINE, TITLE, ORNAMENT = range(5)
_SAMPLE = 120  # characters that tell a paragraph's kind
_LONGEST_ORNAMENT = 200


def _one_of(characters: bytes) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), list(characters))


_SENTENCE_ENDS = ".!?\"')]:;,-\u3002"
_ENDS_SENTENCE = _one_of(_SENTENCE_ENDS.encode("ascii", "ignore"))
_LETTER = re.compile(r"[^\W\d_]")
_A, _Z, _SMALL_A, _SMALL_Z, _ZERO, _NINE, _OTHER, _DOUBLE, _SINGLE, _HYPHEN = b"AZaz09?\"'-"
_BEFORE_WORD = _one_of(b' "([*=')


class Layout:
    """A text's paragraphs, by index."""

    def __init__(self, text: str) -> None:
        self.text, self._codes = text, ascii_codes(text)
        self.ends = paragraph_ends(self._codes)
        # A last entry stands for the end of the text.
        self.starts = np.append(0, self.ends + len(PARAGRAPH_END))
        self.kinds = _kinds(self._codes, self.starts, self.ends)
        self.sizes = self.ends - self.starts[:-1]
        if not text.isascii():  # words in another script are no ornament
            for at, line in self.openings(self.kinds == ORNAMENT, _LONGEST_ORNAMENT):
                if _LETTER.search(line):
                    is_closed = line[-1] in _SENTENCE_ENDS
                    self.kinds[at] = PROSE if is_closed else TITLE if line.isupper() else LINE
        self._prose = np.append(0, np.cumsum(self.sizes * (self.kinds <= SPEECH)))

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, at: int) -> str:
        return self.text[self.starts.item(at) : self.ends.item(at)]

    def openings(self, wanted: NDArray[np.bool_], size: int) -> list[tuple[int, str]]:
        """The index and the first `size` characters of each wanted paragraph."""
        found = np.flatnonzero(wanted)
        starts = self.starts[found]
        spans = (
            found.tolist(),
            starts.tolist(),
            np.minimum(self.ends[found], starts + size).tolist(),
        )
        return [(at, self.text[start:end]) for at, start, end in zip(*spans, strict=True)]

    def codes_at(self, offset: int) -> Bytes:
        """Each paragraph's character at this offset, or the line end if it is shorter."""
        places = np.minimum(self.starts[:-1] + offset, self.ends)
        return np.asarray(self._codes.take(places, mode="clip"))

    def between(self, first: int, stop: int) -> str:
        return self.text[self.starts[first] : self.ends[stop - 1]] if first < stop else ""

    def size(self, first: int, stop: int) -> int:
        return int(self.starts.item(stop) - self.starts.item(first))

    def share(self, first: int, stop: int) -> float:
        """Of the whole text."""
        return self.size(first, stop) / self.size(0, len(self))

    def prose(self, first: int, stop: int) -> int:
        """How many characters of sentences these paragraphs hold."""
        stop = min(stop, len(self))
        return int(self._prose.item(stop) - self._prose.item(min(first, stop)))


@compiled
def _kinds(codes: Bytes, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> Bytes:
    kinds = np.empty(len(ends), np.uint8)
    for at in range(len(ends)):
        start, end = starts[at], ends[at]
        first, last = codes[start], codes[end - 1]
        is_closed = _ENDS_SENTENCE[last]
        capitals = small = 0
        for place in range(start, min(end, start + _SAMPLE)):
            if place == start or _BEFORE_WORD[codes[place - 1]]:
                code = codes[place]
                capitals += _A <= code <= _Z or _ZERO <= code <= _NINE
                is_other_script = code == _OTHER and place + 1 < end and codes[place + 1] == _OTHER
                small += _SMALL_A <= code <= _SMALL_Z or is_other_script
                if small > capitals + 3:
                    break
        # "- 4 -" is a heading.
        opens_speech = first in (_DOUBLE, _SINGLE) or first == _HYPHEN != last
        if not capitals and _is_ornament(codes[start:end]):
            kinds[at] = ORNAMENT
        elif opens_speech and is_closed:
            kinds[at] = SPEECH
        elif capitals > small:
            kinds[at] = TITLE
        else:
            kinds[at] = PROSE if is_closed or end - start > _SAMPLE else LINE
    return kinds


@compiled
def _is_ornament(line: Bytes) -> bool:
    """Whether it may be one. Characters beyond ASCII are left to the caller."""
    for code in line[:_LONGEST_ORNAMENT]:
        if _SMALL_A <= (code | 32) <= _SMALL_Z or _ZERO <= code <= _NINE:
            return False
    return len(line) <= _LONGEST_ORNAMENT
