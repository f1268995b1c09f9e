"""Typed headings that have no numbers. A contents list, or their look, is the evidence."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence

from booklens.text.division.evidence import is_entry
from booklens.text.division.marks import LONGEST_TITLE, Layer, Mark, Section
from booklens.text.layout import LINE, TITLE, Layout
from booklens.text.matter_names import kind_of
from booklens.text.numbering import numbered

Lines = Sequence[tuple[int, str]]

_WORD = re.compile(r"[^\W\d_]+")
_ENDS_IN_PAGE = re.compile(r"[^\W\d]\W+\d{1,3}$")
_LONGEST_CONTENTS = 1_000  # paragraphs
_LONGEST_LIST = 20_000  # characters
_MOST_OPENING_LINES = 5
_MOST_USES = 3  # a play's speakers come back more often


def short_lines(layout: Layout) -> Lines:
    """The paragraphs that look like headings, with their indices."""
    is_line = (layout.kinds == LINE) | (layout.kinds == TITLE)
    return layout.openings(is_line & (layout.sizes <= LONGEST_TITLE), LONGEST_TITLE)


def _key(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))


def contents_list(layout: Layout, at: int) -> Section:
    """The list under the heading `at`, without the story's first headings, which come next."""
    stop, limit = at + 1, min(len(layout), at + _LONGEST_CONTENTS)
    while stop < limit and is_entry(layout, stop):
        stop += 1
    opening = max(at + 1, stop - _MOST_OPENING_LINES) if stop < len(layout) else stop
    for first in range(opening, stop):
        line = layout[first]
        if len(line) > LONGEST_TITLE or _ENDS_IN_PAGE.search(line.partition(" ")[2]):
            continue
        if number := numbered(line):
            opens_story = number.number == 1 and first > at + 1
        else:
            listed = _key(layout.between(at, first))
            is_repeat = len(key := _key(line)) > 3 and f" {key} " in f" {listed} "
            opens_story = is_repeat or (first == stop - 1 and kind_of(line) is not None)
        if opens_story:
            return Section(at, first, "contents")
    return Section(at, stop, "contents")


def unheaded_lists(layout: Layout) -> list[Section]:
    """Long paragraphs of titles near the start."""
    return [
        Section(at, at + 1, "contents")
        for at in range(min(len(layout), 20))
        if layout.kinds[at] == TITLE and layout.sizes[at] > LONGEST_TITLE
    ]


def listed_layer(lines: Lines, lists: Sequence[Section], layout: Layout) -> Layer:
    """The lines after the contents lists that those name, in their order."""
    text = " ".join(layout.between(first, stop) for first, stop, _ in lists)
    listed = f" {_key(text[:_LONGEST_LIST])} "
    lines = [(at, line) for at, line in lines if at >= lists[0].stop]
    keys = {line: _title_key(line) for line in {line for _, line in lines}}
    uses = Counter(keys[line] for _, line in lines)
    return _longest_in_order(
        [
            (place, Mark(at, line, numbered(line)))
            for at, line in lines
            if len(key := keys[line]) > 2 and uses[key] <= _MOST_USES
            if (place := listed.find(f" {key} ")) >= 0 and not numbered(f"{key}.")
        ]
    )


def _title_key(line: str) -> str:
    number = numbered(line)
    return _key(number.title if number and number.stop.strip() else line)


def _longest_in_order(found: Sequence[tuple[int, Mark]]) -> Layer:
    """The longest increasing subsequence, by place in the list. Of repeats, the first counts."""
    tails: list[int] = []
    lengths = []
    for place, _ in found:
        length = bisect_left(tails, place)
        lengths.append(-1 if tails[length : length + 1] == [place] else length)
        tails[length : length + 1] = [place]
    layer, wanted = [], len(tails) - 1
    for length, (_, mark) in zip(reversed(lengths), reversed(found), strict=True):
        if length == wanted >= 0:
            layer.append(mark)
            wanted -= 1
    return layer[::-1]


def spaced_layer(lines: Lines, spaced: Iterable[int], layout: Layout) -> Layer:
    """Titles that have several empty lines above them."""
    is_spaced = {0, *spaced}
    titles = [
        (at, line)
        for at, line in lines
        if at in is_spaced and (layout.kinds[at] == TITLE or len(line) < 50)
    ]
    return _with_prose(titles, layout, 200)


def capitals_layer(lines: Lines, layout: Layout) -> Layer:
    """Titles in capitals. Signs and shouts are too, so there must be much prose under each."""
    titles = [
        (at, line)
        for at, line in lines
        if line.isupper() and line[-1] not in "!?,:;" and not numbered(f"{line}.")
    ]
    return _with_prose(titles, layout, 2_000)


def _with_prose(titles: Lines, layout: Layout, least: int) -> Layer:
    """Those with `least` characters of prose under them, if they are most of all such lines."""
    uses = Counter(line for _, line in titles)
    stops = [*(at for at, _ in titles[1:]), len(layout)]
    layer = [
        Mark(at, line)
        for (at, line), stop in zip(titles, stops, strict=False)
        if uses[line] < _MOST_USES and layout.prose(at + 1, stop) >= least
    ]
    if len(layer) < 3:
        return []
    return layer if 2 * len(layer) > sum(at >= layer[0].at for at, _ in titles) else []
