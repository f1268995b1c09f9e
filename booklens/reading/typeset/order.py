"""Putting a page's lines in reading order, with their drop caps and without their footnotes."""

import re
from dataclasses import replace
from itertools import pairwise

from booklens.reading.typeset.lines import NOTE_MARK, Line
from booklens.reading.typeset.spelling import Spelling

_INITIAL = re.compile(r"[\"'\u2018\u201c\xab\u2014(]? ?[^\W\d_a-z]['\u2019]?")
_NOTE_MARK = re.compile(NOTE_MARK)
_MOST_DROP_CAPS = 10  # to a page


def in_order(lines: list[Line]) -> list[Line]:
    """From the top down, unless the page has columns: those are as the file gives them."""
    downwards = sorted(lines, key=lambda line: -line.y)
    beside = sum(
        one.y - other.y < one.size
        and (one.right < other.left or other.right < one.left)
        and min(len(one.text), len(other.text)) > 10
        for one, other in pairwise(downwards)
    )
    return lines if beside > 2 else downwards


def with_whole_lines(lines: list[Line]) -> list[Line]:
    """Join the pieces of a line that pdfium gives apart, and take out a raised note mark."""
    rows: list[list[Line]] = []
    for line in lines:
        if rows and _goes_on(rows[-1][-1], line):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [row[0] if len(row) == 1 else _joined(row) for row in rows]


def _goes_on(before: Line, line: Line) -> bool:
    size = max(before.size, line.size)
    return abs(before.y - line.y) < 0.6 * size and -0.5 * size < line.left - before.right < 3 * size


def _joined(row: list[Line]) -> Line:
    main = max(row, key=lambda line: (not _NOTE_MARK.fullmatch(line.text), len(line.text)))
    pieces, notes = [row[0].text], [*row[0].notes]
    for before, line in pairwise(row):
        notes += line.notes
        if _is_note_mark(line, main):
            notes.append(line.text)
        else:
            pieces += [" " * (line.left - before.right > 0.15 * main.size), line.text]
    return replace(
        main,
        text="".join(pieces),
        left=row[0].left,
        right=row[-1].right,
        notes=tuple(notes),
        opens_note=_is_note_mark(row[0], main),
    )


def _is_note_mark(piece: Line, main: Line) -> bool:
    return (
        piece.size < main.size and piece.y > main.y + 1 and bool(_NOTE_MARK.fullmatch(piece.text))
    )


def with_drop_caps(lines: list[Line], size: float, spelling: Spelling) -> list[Line]:
    """Put each large initial before the first of the lines that stand beside it."""
    caps = [line for line in lines if line.size > 1.5 * size and _INITIAL.fullmatch(line.text)]
    for cap in caps[:_MOST_DROP_CAPS]:
        beside = [
            line
            for line in lines
            if 1.5 * line.size < cap.size
            and -0.7 * line.size < line.y - cap.y < 0.8 * cap.size
            and cap.left < line.left < cap.right + 2 * line.size
            and line.right > cap.right
        ]
        if beside:
            first = max(beside, key=lambda line: line.y)
            space = " " * spelling.is_whole_word(cap.text, first.text, first.follows_space)
            moved = {id(line): replace(line, left=cap.left) for line in beside}
            moved[id(first)] = replace(first, text=cap.text + space + first.text, left=cap.left)
            lines = [moved.get(id(line), line) for line in lines if line is not cap]
    return lines


def take_footnotes(lines: list[Line], size: float) -> str:
    """Remove the foot of a page from where a mark that it refers to recurs, small or raised."""
    small = len(lines)
    while small and lines[small - 1].size < 0.93 * size:
        small -= 1
    marks: set[str] = set()
    for at, line in enumerate(lines):
        mark = _NOTE_MARK.match(line.text)
        is_set_off = at >= small or (line.opens_note and lines[at - 1].y - line.y > 1.4 * line.size)
        if mark and mark[0] in marks and is_set_off:
            notes = " ".join(each.text for each in lines[at:])
            del lines[at:]
            return notes
        marks.update(line.notes)
    return ""
