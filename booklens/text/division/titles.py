"""Typed headings that have no numbers. A contents list, or their look, is the evidence."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from booklens.text.division.evidence import is_entry, is_quoted_title
from booklens.text.division.marks import LONGEST_TITLE, Layer, Mark, Section, most
from booklens.text.layout import LINE, SPEECH, TITLE, Layout
from booklens.text.matter_names import kind_of
from booklens.text.numbering import numbered

Lines = Sequence[tuple[int, str]]

_WORD = re.compile(r"[^\W\d_]+")
_ENDS_IN_PAGE = re.compile(r"[^\W\d]\W+\d{1,3}$")
_LONGEST_CONTENTS = 1_000  # paragraphs
_LONGEST_LIST = 20_000  # characters
_MOST_OPENING_LINES = 5
_MOST_UNMATCHED = 40  # words of a list between two titles that were found
_MOST_USES = 3  # a play's speakers come back more often


class _Candidate(NamedTuple):
    """A line, its words alone, and where the contents list has those, or -1."""

    at: int
    line: str
    key: str
    place: int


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


def listed_layer(lines: Lines, lists: Sequence[Section], layout: Layout, after: int = 0) -> Layer:
    """The lines after the contents lists that those name, in their order."""
    text = " ".join(layout.between(first, stop) for first, stop, _ in lists)
    listed = f" {_key(text[:_LONGEST_LIST])} "
    words, start = set(listed.split()), max(lists[0].stop, after)
    lines = sorted(each for each in (*lines, *_quoted_titles(layout, start)) if each[0] >= start)
    keys = {
        line: "" if words.isdisjoint(_WORD.findall(line.lower())) else _title_key(line)
        for line in {line for _, line in lines}
    }
    uses = Counter(keys[line] for _, line in lines)
    candidates = [
        _Candidate(at, line, key, listed.find(f" {key} "))
        for at, line in lines
        if len(key := keys[line]) > 2 and uses[key] <= _MOST_USES
        if not (numbered(f"{key}.") or key.startswith(("by ", "translated by ")))
    ]
    found = _longest_in_order([each for each in candidates if each.place >= 0])
    if most(each.line.isupper() for each in found):  # a word in the story may match by chance
        found = [each for each in found if not _is_fragment(each)]
    found += _reworded(candidates, found, listed)
    return [Mark(at, line, numbered(line)) for at, line, _, _ in sorted(found)]


def lists_chapters(lists: Sequence[Section], layout: Layout) -> bool:
    return sum(layout.between(a, b).lower().count("chapter ") for a, b, _ in lists) > 3


def _is_fragment(candidate: _Candidate) -> bool:
    return not candidate.line.isupper() and (" " not in candidate.key or candidate.line[0] in "\"'")


def _quoted_titles(layout: Layout, start: int) -> Lines:
    is_short = (layout.kinds == SPEECH) & (layout.sizes < 60)
    is_short[:start] = False
    lines = layout.openings(is_short, LONGEST_TITLE)
    return [(at, line) for at, line in lines if is_quoted_title(line)]


def _reworded(
    candidates: Sequence[_Candidate], found: Sequence[_Candidate], listed: str
) -> Iterator[_Candidate]:
    """Titles set like the others, that nearly match what the list has between their neighbours."""
    if len(found) < 3:
        return
    in_capitals = most(each.line.isupper() for each in found)
    places = [each.at for each in found]
    bounds = [0, *(n for each in found for n in (each.place, each.place + len(each.key))), None]
    gaps = [listed[start:end].split() for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
    for each in candidates:
        gap = bisect_left(places, each.at)
        if each.at in places[gap : gap + 1] or each.line.isupper() != in_capitals:
            continue
        words = [word for word in each.key.split() if len(word) > 3]
        shared = [word for word in words if word in gaps[gap][:_MOST_UNMATCHED]]
        if len(shared) >= 0.5 * len(words) > 0 and each.line[-1] not in ",:":
            gaps[gap] = gaps[gap][gaps[gap].index(shared[-1]) + 1 :]
            yield each


def _title_key(line: str) -> str:
    number = numbered(line)
    return _key(number.title if number and number.stop.strip() else line)


def _longest_in_order(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """The longest increasing subsequence, by place in the list. Of repeats, the first counts."""
    tails: list[int] = []
    lengths = []
    for each in candidates:
        length = bisect_left(tails, each.place)
        lengths.append(-1 if tails[length : length + 1] == [each.place] else length)
        tails[length : length + 1] = [each.place]
    found, wanted = [], len(tails) - 1
    for length, each in zip(reversed(lengths), reversed(candidates), strict=True):
        if length == wanted >= 0:
            found.append(each)
            wanted -= 1
    return found[::-1]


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
