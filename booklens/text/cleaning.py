"""Normalising raw text: Unicode forms, typography and paragraphs."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import accumulate

import numpy as np

from booklens.text.ngrams import code_points
from booklens.text.paragraphs import reflow
from booklens.text.search import PARAGRAPH_END, ascii_codes, paragraph_ends
from booklens.text.tokens import Offsets

_ANCHOR = "\x01"  # carries a paragraph's place through cleaning
_INVISIBLE = re.compile("[_\x00\x02-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u2060\ufeff]")
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]{0,20}m")
_NUMBER_RANGE = re.compile("\u2013(?<=[0-9]\u2013)(?=[0-9])")
_PLAIN_FORMS = {
    "'": "\u2018\u2019\u201a\u201b\u02bc\u2039\u203a",
    '"': "\u201c\u201d\u201e\u201f\xab\xbb",
    "--": "\u2013\u2014\u2015\u2e3a\u2e3b",
    "-": "\u2010\u2012\u2212",
    "\n": "\x85\u2028",
    "\n\n": "\u2029",
}
_QUOTES = [ord(mark) for mark in "'\"`" + _PLAIN_FORMS["'"] + _PLAIN_FORMS['"']]
_ASCII_FORMS = bytes.maketrans(b"`\t\v\f", b"' \n ")
_ASCII_INVISIBLE = bytes(code for code in range(128) if _INVISIBLE.match(chr(code)))


class Cleaned:
    """Paragraphs in plain typography: each on a line, with an empty line between.

    Attributes:
        places: where each paragraph that was asked for starts in `text`, by its index.
    """

    def __init__(self, paragraphs: Sequence[str], wanted: Collection[int] = ()) -> None:
        parts = [paragraph.replace(_ANCHOR, "") for paragraph in paragraphs]
        anchored = sorted(at for at in set(wanted) if 0 <= at < len(parts))
        for at in anchored:
            parts[at] = _ANCHOR + parts[at].lstrip()
        text = self._typed = _normal_forms("\n\n".join(parts))
        if not text.isascii():
            for plain, fancy_forms in _PLAIN_FORMS.items():
                for fancy in fancy_forms:
                    text = text.replace(fancy, plain)
        text, spaced = reflow(_ascii_forms(text.encode(errors="ignore")))
        pieces = [piece.lstrip(" \n") for piece in text.split(_ANCHOR)] if anchored else [text]
        self.text = "".join(pieces).rstrip(" \n")
        self._spaced = spaced[:0] if anchored else spaced
        self.places = dict(zip(anchored, accumulate(map(len, pieces)), strict=False))

    def spaced_places(self) -> Offsets:
        """Where the paragraphs start that had several empty lines above them, in plain text."""
        return paragraph_ends(ascii_codes(self.text))[self._spaced - 1] + len(PARAGRAPH_END)

    def as_typed(self) -> str:
        """`text` with each quotation mark and apostrophe as it was. Cleaning keeps their order."""
        if self._typed.isascii() and "`" not in self._typed:
            return self.text
        typed = np.frombuffer(self._typed.encode("utf-32-le", "ignore"), np.uint32)
        is_quote = np.zeros(max(_QUOTES) + 2, bool)
        is_quote[_QUOTES] = True
        codes = code_points(self.text).copy()
        codes[(codes == ord("'")) | (codes == ord('"'))] = typed[is_quote.take(typed, mode="clip")]
        return str(codes.data, "utf-32-le")


def _ascii_forms(data: bytes) -> bytes:
    """Translating is slow, and most texts need only lose their underscores."""
    codes = np.frombuffer(data, np.uint8)
    line_ends = np.count_nonzero(codes == ord("\n")) + np.count_nonzero(codes == ord("\r"))
    if b"`" in data or b"\x7f" in data or np.count_nonzero(codes < ord(" ")) > line_ends:
        return data.translate(_ASCII_FORMS, _ASCII_INVISIBLE)
    return data.replace(b"_", b"")


def _normal_forms(text: str) -> str:
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    if text.isascii():
        return text
    # An acute accent typed as an apostrophe would decompose into a space and a mark.
    text = _INVISIBLE.sub("", text).replace("\xb4", "'")
    return _NUMBER_RANGE.sub("-", unicodedata.normalize("NFKC", text))
