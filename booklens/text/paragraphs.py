"""Finding paragraphs, whether empty lines, indents or line ends mark them."""

import numpy as np
from numpy.typing import NDArray

from booklens.compiled import compiled
from booklens.text.tokens import Flags, Offsets

Bytes = NDArray[np.uint8]

_NEWLINE, _RETURN, _SPACE, _HYPHEN, _DOT = b"\n\r -."
_CLOSES = np.isin(np.arange(256), list(b".!?:\"')]"))
_LOWER = np.isin(np.arange(256), list(b"abcdefghijklmnopqrstuvwxyz"))
_PAUSES = np.isin(np.arange(256), list(b",;"))
_WIDE_GAP = 3
_LINES_WITHOUT_A_GAP = 60  # longer than this on average, blocks are chapters and not paragraphs


def reflow(utf8: bytes) -> tuple[str, Offsets]:
    """Put each paragraph on one line, and normalise spaces, dashes and ellipses.

    Also gives the indices of the paragraphs that had several empty lines above them.
    """
    data = np.frombuffer(utf8, np.uint8)
    starts, ends, indents, gaps = _lines(data, np.flatnonzero(data <= _RETURN))
    if not len(starts):
        return "", starts
    opens = np.append(False, _breaks(data, starts, ends, indents, gaps[1:] > 0))
    spaced = np.flatnonzero(gaps[opens] >= _WIDE_GAP) + 1
    return str(_join(data, starts, ends, opens).data, "utf-8"), spaced


def _breaks(data: Bytes, starts: Offsets, ends: Offsets, indents: Offsets, gap: Flags) -> Flags:
    """For each line but the last, whether a paragraph ends with it."""
    gaps, plain_ends = gap.sum(), (~gap).sum()
    if gaps > plain_ends:
        return gap
    last, next_is_lower = data[ends[:-1] - 1], _LOWER[data[starts[1:]]] & ~gap
    closed = _CLOSES[last] & ~next_is_lower & ~gap
    runs_on = next_is_lower | _PAUSES[last] & ~gap
    if runs_on.sum() * 8 <= closed.sum() and closed.sum() * 3 >= plain_ends:
        return np.ones_like(gap)  # hardly a line ends inside a sentence: a paragraph a line

    lacks_gaps = gaps == 0 or gaps * _LINES_WITHOUT_A_GAP < len(gap)
    is_wrapped_prose = next_is_lower.sum() * 3 > plain_ends
    if (lacks_gaps or is_wrapped_prose) and closed.sum() > gaps:
        margin = np.median(indents[1:][next_is_lower]) if next_is_lower.any() else indents.min()
        indented = (indents[1:] > margin) & ~next_is_lower
        if (closed & indented).sum() > gaps:
            return np.asarray(gap | indented)
    if lacks_gaps:
        widths = ends - starts
        return np.asarray(gap | closed & (widths[:-1] < 0.75 * np.percentile(widths, 90)))
    return gap


@compiled
def _lines(data: Bytes, line_ends: Offsets) -> tuple[Offsets, Offsets, Offsets, Bytes]:
    """Each line with text: its trimmed span, its indent, and the empty lines above it."""
    most = len(line_ends) + 1
    starts, ends = np.empty(most, np.int64), np.empty(most, np.int64)
    indents, gaps = np.empty(most, np.int64), np.empty(most, np.uint8)
    count, line_start, gap = 0, 0, 0
    for line in range(most):
        line_end = line_ends[line] if line < len(line_ends) else len(data)
        if line_end < len(data):
            if data[line_end] != _NEWLINE and data[line_end] != _RETURN:
                continue
            if data[line_end] == _NEWLINE and line_end > 0 and data[line_end - 1] == _RETURN:
                line_start += 1
                continue
        start, end = line_start, line_end
        while start < end and data[start] == _SPACE:
            start += 1
        while end > start and data[end - 1] == _SPACE:
            end -= 1
        if end > start:
            starts[count], ends[count] = start, end
            indents[count], gaps[count] = start - line_start, gap
            count += 1
        gap = min(gap + 1, _WIDE_GAP) if end == start else 0
        line_start = line_end + 1
    return starts[:count], ends[:count], indents[:count], gaps[:count]


@compiled
def _is_plain(line: Bytes) -> bool:
    """Whether no rule of `_join` can apply. Most lines are, and this loop has no branch."""
    special = line[0] == _HYPHEN or line[0] == _DOT
    rest = line[1:]
    for at in range(len(rest)):
        is_gap = (rest[at] == _SPACE) | (rest[at] == _HYPHEN)
        special |= (line[at] == _SPACE) & (is_gap | (rest[at] == _DOT))
        special |= (line[at] == _HYPHEN) & is_gap
    return not special


@compiled
def _join(data: Bytes, starts: Offsets, ends: Offsets, opens: Flags) -> Bytes:
    # Two line ends in front let the rules look back without a bounds check.
    out = np.empty(len(data) + len(starts) + 3, np.uint8)
    out[:2] = _NEWLINE
    size = 2
    for line in range(len(starts)):
        if opens[line]:
            out[size : size + 2] = _NEWLINE
            size += 2
        elif line > 0:
            if out[size - 1] != _HYPHEN:
                out[size] = _SPACE
                size += 1
            elif out[size - 2] == _SPACE:  # a spaced hyphen is a dash
                out[size - 2] = _HYPHEN
        text = data[starts[line] : ends[line]]
        if _is_plain(text):
            for at in range(len(text)):
                out[np.uint64(size + at)] = text[at]
            size += len(text)
            continue
        for byte in text:
            last, before = out[size - 1], out[size - 2]
            if byte == _SPACE:
                if last == _HYPHEN and before == _SPACE:
                    out[size - 2] = _HYPHEN
                    continue
                if last == _SPACE or (last == _HYPHEN and before == _HYPHEN):
                    continue
            elif byte == _HYPHEN:
                if last == _HYPHEN and before == _SPACE:
                    out[size - 2] = _HYPHEN
                    continue
                if last == _HYPHEN and before == _HYPHEN:
                    continue
                if last == _SPACE and before == _HYPHEN:
                    size -= 1
            elif byte == _DOT and last == _SPACE and before == _DOT:  # a spaced ellipsis
                size -= 1
            out[size] = byte
            size += 1
    return out[2:size]
