"""A page's lines, from pdfium. Asking about a glyph is slow, so few of a line's are asked about."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from booklens.reading.typeset.lines import NOTE_MARK, Line, Page, turned

# pdfium puts U+FFFE, and no line end, where a line ends in a hyphen.
_LINE = re.compile("[^\\s\ufffe][^\r\n\ufffe]*\ufffe?")
_LAST_HYPHEN = re.compile("[\ufffe\u2010\xad]$")
_BETWEEN_QUOTES = re.compile(
    "(?<=\u201c) (?=[\u2018\u2019])|(?<=\u2019) (?=\u201d)"
)  # a thin space
_NOTE_MARK = re.compile(rf"(?<=\D) ?({NOTE_MARK})(?!\d)")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|(?:cm|sf)bx")
_MOST_SKEW = 10  # degrees, which a scan may be off by
_FAINT = 0.4  # of full ink


class _Glyph(NamedTuple):
    x: float
    y: float
    size: float
    turns: int | None  # None if it is set on a slant


class Glyphs:
    def __init__(self, text_page: Any) -> None:
        self._page, self._raw = text_page, text_page.raw
        self._text: str = text_page.get_text_range()
        if len(self._text) != (count := text_page.count_chars()):  # indices would be out of step
            codes = (pdfium.FPDFText_GetUnicode(self._raw, at) for at in range(count))
            self._text = "".join(chr(code) if 2 < code < 0x110000 else "\ufffe" for code in codes)
        self._spans = [span for match in _LINE.finditer(self._text) for span in self._split(match)]
        lengths: Counter[int] = Counter()
        for start, end, glyph in self._spans:
            if glyph.turns is not None:
                lengths[glyph.turns] += end - start
        self.turns = max(lengths, key=lengths.__getitem__, default=0)

    def page(self, page: Any) -> Page:
        found = Page(page.get_bbox(), self.turns)
        for start, end, glyph in self._spans:
            if glyph.turns != self.turns:
                found.slanted.append(_tidy(self._text[start:end]))
                continue
            x, y = found.upright(glyph.x, glyph.y)
            text, notes = self._words(start, end, glyph)
            if text := _tidy(text):
                found.lines.append(
                    Line(
                        text,
                        x,
                        self._extent(end - 1)[1] - found.left,
                        y,
                        glyph.size,
                        self._is_bold(start) and self._is_bold(end - 1),
                        self._is_faint(start),
                        self._follows_space(start),
                        notes,
                    )
                )
        return found

    def _split(self, match: re.Match[str]) -> Iterator[tuple[int, int, _Glyph]]:
        """pdfium runs a drop cap, a note's mark or a watermark into the line that it touches."""
        start, end = match.start(), match.start() + len(match[0].rstrip())
        first = self._glyph(start)
        if not _are_alike(first, self._glyph(end - 1)):
            last = start
            for at in range(start + 1, end):
                if not self._text[at].isspace():
                    if not _are_alike(first, glyph := self._glyph(at)):
                        yield start, last + 1, first
                        start, first = at, glyph
                    last = at
        yield start, end, first

    def _glyph(self, at: int) -> _Glyph:
        x, y, matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()
        pdfium.FPDFText_GetCharOrigin(self._raw, at, x, y)
        pdfium.FPDFText_GetMatrix(self._raw, at, matrix)
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (
            math.hypot(matrix.a, matrix.b) or 1
        )
        size = abs(pdfium.FPDFText_GetFontSize(self._raw, at)) * scale
        angle = math.degrees(math.atan2(matrix.b, matrix.a))
        if not math.isfinite(x.value + y.value + size + angle):
            return _Glyph(0, 0, 1, None)
        turns = round(angle / 90)
        is_straight = abs(angle - 90 * turns) < _MOST_SKEW
        return _Glyph(x.value, y.value, size or 1, turns % 4 if is_straight else None)

    def _extent(self, at: int) -> list[float]:
        """A glyph's left and right."""
        left, bottom, right, top = self._page.get_charbox(at, loose=True)
        return sorted(turned(x, y, self.turns)[0] for x, y in ((left, bottom), (right, top)))

    def _words(self, start: int, end: int, first: _Glyph) -> tuple[str, tuple[str, ...]]:
        if _is_letter_spaced(self._text[start:end]):
            return self._closed_up(start, end, first.size), ()
        pieces, notes = [], []
        for mark in _NOTE_MARK.finditer(self._text, start + 1, end):
            glyph = self._glyph(mark.start(1))
            rise = turned(glyph.x - first.x, glyph.y - first.y, self.turns)[1]
            if glyph.size < 0.85 * first.size and rise > 0.15 * first.size:
                pieces.append(self._text[start : mark.start()])
                notes.append(mark[1])
                start = mark.end()
        return "".join([*pieces, self._text[start:end]]), tuple(notes)

    def _closed_up(self, start: int, end: int, size: float) -> str:
        """In "C H A P T E R  O N E", only the widths of the gaps tell where a word ends."""
        places = [at for at in range(start, end) if not self._text[at].isspace()]
        gaps = [after[0] - before[1] for before, after in pairwise(map(self._extent, places))]
        widest = median(gaps) + 0.17 * size
        spaces = ["", *(" " if gap > widest else "" for gap in gaps)]
        return "".join(space + self._text[at] for space, at in zip(spaces, places, strict=True))

    def _is_bold(self, at: int) -> bool:
        name = ctypes.create_string_buffer(128)
        pdfium.FPDFText_GetFontInfo(self._raw, at, name, len(name), None)
        return _BOLD.search(name.value) is not None

    def _is_faint(self, at: int) -> bool:
        red, green, blue, alpha = (ctypes.c_uint(255 * (part == 3)) for part in range(4))
        pdfium.FPDFText_GetFillColor(self._raw, at, red, green, blue, alpha)
        return (1 - (red.value + green.value + blue.value) / 765) * alpha.value / 255 < _FAINT

    def _follows_space(self, at: int) -> bool:
        while at and self._text[at - 1].isspace():
            at -= 1
            if self._text[at] == " " and not pdfium.FPDFText_IsGenerated(self._raw, at):
                return True
        return False


def _are_alike(one: _Glyph, other: _Glyph) -> bool:
    rise = turned(other.x - one.x, other.y - one.y, one.turns or 0)[1]
    run = math.hypot(other.x - one.x, other.y - one.y)
    was_raised = one.size < 0.85 * other.size and rise < -0.15 * other.size
    return (
        one.turns == other.turns
        and not was_raised
        and max(one.size, other.size) < 1.6 * min(one.size, other.size)
        and (one.turns is None or abs(rise) < 0.6 * one.size + 0.04 * run)
    )


def _is_letter_spaced(text: str) -> bool:
    pieces = text.split()
    singles = sum(len(piece) == 1 and piece.isalnum() for piece in pieces)
    return singles >= max(3, 0.7 * len(pieces)) and sum(map(str.isalpha, text)) > 2


def _tidy(text: str) -> str:
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _LAST_HYPHEN.sub("-", _BETWEEN_QUOTES.sub("", whole.strip()))
