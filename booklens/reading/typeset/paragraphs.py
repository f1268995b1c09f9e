"""From lines in reading order to paragraphs, and which of those are set like headings."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from booklens.reading.typeset.furniture import line_spacing
from booklens.reading.typeset.lines import LARGE, Line, Page, is_same_size
from booklens.reading.typeset.spelling import Spelling

_CLOSERS = ".!?:\"'\u201d\u2019\xbb\u2026"
_LEADER = re.compile(r"(?:\. ?){4} ?\w{1,6}$")  # as ends an entry in the contents
_BULLET = re.compile(r"^[\u2022\uf0b7] ?(?=[\w\"\u201c])")
_LONGEST_DISPLAYED = 100


@dataclass
class Paragraph:
    """`opens_page`: at the top of a page that the text before did not simply run on to."""

    lines: list[Line]
    page: int
    is_centred: bool
    opens_page: bool
    text: str = ""


def paragraphs_of(pages: list[Page], size: float, spelling: Spelling) -> list[Paragraph]:
    found = list(_Layout(pages, size).paragraphs())
    for each in found:
        each.text = spelling.joined([line.text for line in each.lines])
        each.text = _BULLET.sub("", each.text)
    return found


def displayed_among(paragraphs: list[Paragraph], size: float) -> set[int]:
    """Short ones that open a page and stand out, or are in the largest type that recurs."""
    short = {
        at: each
        for at, each in enumerate(paragraphs)
        if len(each.text) <= _LONGEST_DISPLAYED and any(map(str.isalnum, each.text))
    }
    sizes = Counter(round(each.lines[0].size) for each in short.values() if each.page)
    largest = max((each for each, count in sizes.items() if count > 2), default=0)
    return {
        at
        for at, each in short.items()
        for line in each.lines[:1]
        if (each.opens_page and (each.is_centred or line.is_bold or line.size > LARGE * size))
        or (round(line.size) == largest > LARGE * size and not paragraphs[at - 1].opens_page)
    }


class _Layout:
    def __init__(self, pages: list[Page], size: float) -> None:
        self._pages, self._size, self._spacing = pages, size, line_spacing(pages)
        self._width = _ninth_decile([line.right - line.left for p in pages for line in p.lines])
        feet = [min(page.lines[-1].y, 0.25 * page.height) for page in pages if page.lines]
        self._foot = -_ninth_decile([-foot for foot in feet])
        self._top = _ninth_decile([page.lines[0].y for page in pages if page.lines])

    def paragraphs(self) -> Iterator[Paragraph]:
        """The lines are added to each after it is given."""
        last: tuple[Line, float] | None = None  # with its column's margin
        lines: list[Line] = []
        for number, page in enumerate(self._pages):
            for column in _columns(page.lines):
                margin = min(line.left for line in column)
                for line in column:
                    is_first = line is page.lines[0]
                    opens_page = is_first and (not last or self._leaves_room(last[0], line))
                    if (
                        not last
                        or (opens_page and last[0].text[-1] in _CLOSERS and not _is_lower(line))
                        or self._opens(line, margin, *last, is_at_top=line is column[0])
                    ):
                        lines = []
                        yield Paragraph(lines, number, self._is_centred(line, page), opens_page)
                    lines.append(line)
                    last = line, margin

    def _leaves_room(self, last: Line, first: Line) -> bool:
        """Whether a page ends early, or the next begins low down or in large type."""
        slack = 3.5 * self._spacing
        is_large = first.size > LARGE * self._size
        return is_large or last.y > self._foot + slack or first.y < self._top - slack

    def _is_centred(self, line: Line, page: Page) -> bool:
        off_centre = abs(line.left + line.right - page.width) / 2
        return line.right - line.left < 0.7 * self._width and off_centre < 0.04 * page.width

    def _opens(
        self, line: Line, margin: float, above: Line, its_margin: float, is_at_top: bool
    ) -> bool:
        """A paragraph opens at an indent, after a gap, or after a line that was left short."""
        if not is_same_size(line.size, above.size):
            if not _is_lower(line):
                return True
        elif line.size > LARGE * self._size and not is_at_top:
            return above.y - line.y > max(1.6 * line.size, 1.25 * self._spacing)  # a long heading
        if not is_at_top and above.y - line.y > 1.25 * self._spacing:
            return True
        if _is_lower(line):
            return False
        was_closed = above.text[-1] in _CLOSERS
        indent, half = line.left - margin, 0.55 * line.size
        is_indented = (indent if is_at_top else line.left - above.left) > half
        room = self._width - (above.right - its_margin)
        was_short = room > (0.2 if was_closed else 0.4) * self._width
        if is_at_top and was_closed:  # no gap can be seen here: would the next word have fitted?
            letter = (line.right - line.left) / len(line.text)
            was_short |= room > letter * (len(line.text.partition(" ")[0]) * 1.3 + 2)
        was_heading = above.is_bold and not line.is_bold and room > 2 * line.size
        was_entry = _LEADER.search(above.text[-20:]) is not None
        return (
            is_indented or (indent > half and was_closed) or was_short or was_heading or was_entry
        )


def _columns(lines: list[Line]) -> Iterator[list[Line]]:
    start = 0
    for at in range(1, len(lines) + 1):
        if at == len(lines) or lines[at].y > lines[at - 1].y + 2 * lines[at].size:
            yield lines[start:at]
            start = at


def _is_lower(line: Line) -> bool:
    return line.text[0].islower()


def _ninth_decile(values: list[float]) -> float:
    return sorted(values)[len(values) * 9 // 10] if values else 0
