"""What is printed on the pages and is not the text: running heads, page numbers, watermarks."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from booklens.reading.typeset.lines import LARGE, Line, Page

_NUMBER = re.compile(r"\d{1,5}")
_FOLIO = re.compile(r"\W*(?:\d{1,5}|(?=[ivxl])l?x{0,3}(?:ix|iv|v?i{0,3}))\W*")
_DIVISION = re.compile(r"(?i)\b(?:chapter|part|book|canto|sonnet|poem|act|scene|day|letter) $")
_ROWS = 3  # at a page's top or foot, that a running head may take
_LONGEST_HEAD = 200
_MARGIN, _WIDE_MARGIN = 0.08, 0.2  # of the page's height


def take_watermarks(pages: list[Page], size: float) -> list[str]:
    """Remove what is stamped on most pages, large or faint, and give one copy of each."""
    marked = [
        [line for line in page.lines if line.is_faint or line.size > 1.5 * size] for page in pages
    ]
    seen = Counter(key for lines in marked for key in set(map(_place, lines)))
    slanted = Counter(text for page in pages for text in set(page.slanted))
    # A page that holds nothing else is taken to be the way up that its watermark is.
    stamps = dict.fromkeys(text for text, count in slanted.items() if count > 1)
    least = max(2, 0.75 * len(pages))
    found: dict[str, None] = {}
    for page in pages:
        if all(line.text in stamps for line in page.lines):
            page.lines = []
        found |= {line.text: None for line in page.lines if _is_stamp(line, seen, least)}
        page.lines = [line for line in page.lines if not _is_stamp(line, seen, least)]
        page.slanted = [text for text in page.slanted if text not in stamps]
    return list(stamps | found)


def _place(line: Line) -> tuple[str, int, int]:
    return line.text, round(line.left), round(line.y)


def _is_stamp(line: Line, seen: Counter[tuple[str, int, int]], least: float) -> bool:
    return (
        seen[_place(line)] >= least and len(line.text) > 2 and not _DIVISION.match(f"{line.text} ")
    )


def take_running_heads(pages: list[Page], size: float) -> list[str]:
    """Remove the lines at heights in the margins where most lines recur, page numbers apart."""
    spacing = line_spacing(pages)
    edges = [
        (number, line, depth, is_apart)
        for number, page in enumerate(pages)
        for line, depth, is_apart in _edge_lines(page, spacing)
        if len(line.text) < _LONGEST_HEAD and line.size < 1.3 * size
    ]
    repeated = Counter((round(line.y), line.text) for _, line, *_ in edges)
    counted = Counter(form for number, line, *_ in edges for form in _forms(line, number))
    votes: Counter[int] = Counter()
    dropped = set()
    for number, line, depth, is_apart in edges:
        folios = max((counted[form] for form in _forms(line, number)), default=0)
        if folios > 1:
            votes[round(line.y)] += 1
        elif repeated[round(line.y), line.text] > 1:
            votes[round(line.y)] += _is_set_as_head(line, depth, is_apart, size)
        # A chapter's first page often has its number at the foot, where no other page has, and
        # the pages of a scan are never at quite one height.
        is_at_foot = line.y < pages[number].height / 2
        is_folio = (is_at_foot and _FOLIO.fullmatch(line.text)) or folios > max(3, len(pages) / 4)
        if is_folio and is_apart and depth < _WIDE_MARGIN:
            dropped.add(id(line))
    at_height = Counter(round(line.y) for page in pages for line in page.lines)
    dropped |= {
        id(line) for _, line, *_ in edges if 2 * votes[round(line.y)] > at_height[round(line.y)]
    }
    for page in pages:
        page.lines = [line for line in page.lines if id(line) not in dropped]
    return [line.text for _, line, *_ in edges if id(line) in dropped]


def line_spacing(pages: list[Page]) -> float:
    drops = (above.y - below.y for page in pages for above, below in pairwise(page.lines))
    found = sorted(drop for drop in drops if drop > 1)
    return found[len(found) // 4] if found else 0


def _is_set_as_head(line: Line, depth: float, is_apart: bool, size: float) -> bool:
    """A refrain recurs too, but it is set as the lines around it are."""
    is_closed = line.text[-1] in ",.;!?" and not line.text.isupper()
    is_in_lower_case = sum(map(str.islower, words := line.text.split())) > max(2, 0.6 * len(words))
    is_sentence = (is_closed or is_in_lower_case) and line.size > 0.95 * size
    if line.size > LARGE * size:
        return depth < _MARGIN
    return (is_apart and depth < _WIDE_MARGIN and not is_sentence) or (
        depth < _MARGIN and (is_apart or not is_sentence)
    )


def _edge_lines(page: Page, spacing: float) -> Iterator[tuple[Line, float, bool]]:
    """Each with its distance from the edge, and whether a gap parts it from the rest."""
    heights = sorted({round(line.y) for line in page.lines})
    found: dict[int, bool] = {}
    for rows in (heights[: _ROWS + 1], heights[: -_ROWS - 2 : -1]):
        gaps = [abs(one - other) > 1.3 * spacing for one, other in pairwise(rows)]
        gaps += [True] * (len(heights) == 1)
        is_low = rows[:1] == heights[:1] and rows == sorted(rows)
        for at, y in enumerate(rows[:_ROWS]):
            if (y < page.height / 2) == is_low or not at:
                found[y] = found.get(y, False) or any(gaps[at:])
    for line in page.lines:
        if (y := round(line.y)) in found:
            yield line, min(y, page.height - y) / (page.height or 1), found[y]


def _forms(line: Line, page: int) -> Iterator[tuple[str, int, str]]:
    """The line with each of its numbers as an offset from the page's, which is what recurs."""
    for match in _NUMBER.finditer(text := line.text):
        if not _DIVISION.search(before := text[: match.start()]):
            yield before, int(match[0]) - page, text[match.end() :]
