"""From the lines of typeset pages back to paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

_NUMBER = re.compile(r"\d{1,5}")
_WORD = re.compile(r"\w+(?:-\w+)*")
_ENDING = re.compile(
    "(?:[ts]ion|ment|ness|less|ful|[ai]ble|[ae]nce|ture|ing|ous|ship|ward)(?:s|es|ly)?"
)
_EDGE = 2  # lines at a page's top and foot that may be running heads
_LONGEST_HEAD = 120
_LONGEST_WORD = 60


@dataclass(frozen=True)
class Line:
    """`y` grows towards the top of the page."""

    text: str
    left: float
    right: float
    y: float
    height: float


Pages = Sequence[Sequence[Line]]


def paragraphs_of(pages: Pages) -> list[str]:
    pages = [page for page in _without_headers(pages) if page]
    words = Counter(
        word for page in pages for line in page for word in _WORD.findall(line.text.lower())
    )
    return [_dehyphenated(lines, words) for lines in _grouped_lines(pages)] if pages else []


def _without_headers(pages: Pages) -> list[list[Line]]:
    """Drop headers and footers: heights at which most lines repeat, ignoring page numbers."""
    edges = [(number, line) for number, page in enumerate(pages) for line in _edge_lines(page)]
    seen = Counter(form for number, line in edges for form in _forms(line, number))
    recurring: dict[int, list[bool]] = defaultdict(list)
    for number, line in edges:
        recurring[round(line.y)].append(any(seen[form] > 1 for form in _forms(line, number)))
    at_height = Counter(round(line.y) for page in pages for line in page)
    header_heights = {y for y, flags in recurring.items() if 2 * sum(flags) > at_height[y]}
    # A chapter's first page often has its number at the foot, where no other page has.
    lone_numbers = {id(page[-1]) for page in pages if page and page[-1].text.isdecimal()}
    return [
        [
            line
            for line in page
            if round(line.y) not in header_heights and id(line) not in lone_numbers
        ]
        for page in pages
    ]


def _edge_lines(page: Sequence[Line]) -> list[Line]:
    heights = sorted({round(line.y) for line in page})
    edges = {*heights[:_EDGE], *heights[-_EDGE:]}
    return [line for line in page if round(line.y) in edges and len(line.text) < _LONGEST_HEAD]


def _forms(line: Line, page: int) -> Iterator[tuple[object, ...]]:
    """Keys under which a header repeats: its text, and each number as an offset from the page."""
    y, text = round(line.y), line.text
    yield y, text
    for match in _NUMBER.finditer(text):
        yield y, text[: match.start()], int(match[0]) - page, text[match.end() :]


def _grouped_lines(pages: Pages) -> Iterator[list[str]]:
    """A paragraph opens at an indent, after a gap, or after a sentence that left its line short."""
    drops = [above.y - below.y for page in pages for above, below in pairwise(page)]
    line_spacing = np.percentile([drop for drop in drops if drop > 1] or [0], 25)
    width = np.percentile([line.right - line.left for page in pages for line in page], 90)
    lines: list[str] = []
    was_short = was_closed = False
    for page in pages:
        margin = min(line.left for line in page)
        for above, line in zip([None, *page], page, strict=False):
            is_indented = line.left - (above.left if above else margin) > 0.5 * line.height
            stays_indented = line.left - margin > 0.5 * line.height and was_closed
            has_gap = above is not None and above.y - line.y > 1.25 * line_spacing
            opens = (is_indented or stays_indented or was_short) and not line.text[0].islower()
            if lines and (has_gap or opens):
                yield lines
                lines = []
            lines.append(line.text)
            was_closed = line.text[-1] in ".!?:\"'\u201d\u2019"
            was_short = line.right - margin < (0.8 if was_closed else 0.6) * width
    yield lines


def _dehyphenated(lines: list[str], words: Counter[str]) -> str:
    pieces = []
    for line, following in pairwise([*lines, ""]):
        start = _WORD.findall(line[-_LONGEST_WORD:].lower())[-1:] if line.endswith("-") else []
        end = _WORD.match(following[:_LONGEST_WORD])
        if not (start and end and line[-2].isalpha()):
            pieces += [line, " "]
        else:
            pieces.append(line if _is_compound(start[0], end[0], words) else line[:-1])
    return "".join(pieces).strip()


def _is_compound(start: str, end: str, words: Counter[str]) -> bool:
    """Whether a line-end hyphen belongs to the word, by the book's other spellings of it."""
    with_hyphen, without = words[f"{start}-{end.lower()}"], words[start + end.lower()]
    if with_hyphen or without:
        return with_hyphen > without
    # This occurrence already counts once for each half.
    halves = start, end.lower()
    known = sum(words[half] > 1 for half in halves)
    shortest = min(map(len, halves))
    are_words = (known == 2 and shortest > 2) or (known == 1 and shortest > 3)
    return (are_words and not _ENDING.fullmatch(end)) or (end[0].isupper() and not end.isupper())
