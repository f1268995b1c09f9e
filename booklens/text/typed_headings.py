"""Headings that nothing marks. A run that counts upwards, or a contents list, is the evidence."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from booklens.text.layout import LINE, SPEECH, TITLE, Layout
from booklens.text.numbering import CHAPTER, LAST, PART, Numbered, numbered

LONGEST_TITLE = 160
_LONGEST_NUMBERED = 400  # an old chapter's heading may sum it up
_MOST_MISSING = 2  # headings that a run may skip
_SHORTEST_UNLISTED = 2_000  # characters under a title that has no number and is in no list
_FURTHER_CHAPTER = re.compile(r"\bchapter (?:\d|[ivxl]+\b)", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")


class Mark(NamedTuple):
    """A heading: its paragraph, its words, and its number if it has one."""

    at: int
    title: str
    number: Numbered | None = None


Layer = list[Mark]


def short_lines(layout: Layout) -> list[tuple[int, str]]:
    """The paragraphs that look like headings, with their indices."""
    is_line = (layout.kinds == LINE) | (layout.kinds == TITLE)
    return layout.openings(is_line & (layout.sizes <= LONGEST_TITLE), LONGEST_TITLE)


def numbered_layers(layout: Layout) -> list[Layer]:
    """The headings of each series that counts upwards, such as the parts and the chapters."""
    series: dict[str, Layer] = defaultdict(list)
    for at, line in layout.openings(_may_be_numbered(layout), _LONGEST_NUMBERED + 1):
        if (number := numbered(line)) and _is_heading(number, line, int(layout.kinds[at])):
            title = line if len(line) <= _LONGEST_NUMBERED else number.label
            # "I. The Ferry" may have sections "I" and "II".
            is_titled = not number.has_keyword and number.title
            series[number.series + " titled" * bool(is_titled)].append(Mark(at, title, number))
    layers = [layer for marks in series.values() if (layer := _counting(marks, layout))]
    firsts = sorted(m for marks in series.values() for m in marks if _count(m) == 1 and m.number and m.number.rank != PART)
    for layer in layers:
        # The first may be typed otherwise, as "I" before "2".
        if _count(layer[0]) == 2 and (earlier := [m for m in firsts if m.at < layer[0].at]):
            layer.insert(0, earlier[-1]._replace(number=layer[0].number and layer[0].number._replace(number=1)))
    return layers


def _count(mark: Mark) -> int:
    return mark.number.number if mark.number else 0


def _may_be_numbered(layout: Layout) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    first, second, third, fourth = (layout.codes_at(offset) | 32 for offset in range(4))
    opening = (first.astype(np.int32) << 16) | (second.astype(np.int32) << 8) | third
    keywords = [int.from_bytes(word) for word in (b"cha", b"par", b"boo")]
    has_stop = (second == ord(".")) | (third == ord(".")) | (fourth == ord("."))
    is_numeral = (first <= ord("9")) | np.isin(first, list(b"ivxl")) & has_stop
    is_short = layout.sizes <= _LONGEST_NUMBERED
    is_line = (layout.kinds >= LINE) | is_numeral & (layout.kinds != SPEECH)
    return np.asarray(np.isin(opening, keywords) | is_short & is_line)


def _is_heading(number: Numbered, line: str, kind: int) -> bool:
    """As against a sentence that opens with a number, or an entry in a contents list."""
    title, has_stop = number.title, bool(number.stop.strip(" ,"))
    if not title:  # "One." and "I..." are things that people say
        is_said = number.series == "words" and line[-1] in ".-" and not line.isupper()
        return number.has_keyword or not (is_said or ".." in line or number.label.islower() and number.series == "roman")
    if line[0] in "[({" and line[-1] not in "])}":  # a footnote
        return False
    if "," in number.stop and not number.has_keyword or _FURTHER_CHAPTER.search(title):
        return False
    if number.has_keyword:
        is_set_off = has_stop or kind >= LINE or not title[0].islower()
        is_long = len(line) > _LONGEST_NUMBERED
        return is_set_off and (not is_long or (number.rank == CHAPTER and not title[0].islower()))
    if kind == TITLE:
        return has_stop or number.series == "digits" or number.label.isupper()
    return has_stop and len(line) <= LONGEST_TITLE and (kind == LINE or number.series != "words")


def _counting(marks: Layer, layout: Layout) -> Layer:
    """Those of a series that count upwards, from 1 again in each part, with text under them."""
    runs = _without_inner(_runs(marks))
    sizes = [
        median([layout.size(a.at + 1, b.at) for a, b in pairwise(run)] or [0]) for run in runs
    ]
    longest = max((size for size, run in zip(sizes, runs, strict=True) if len(run) > 1), default=0)
    kept: Layer = []
    for run, size in zip(runs, sizes, strict=True):
        if len(run) == 1:
            number = run[0].number
            assert number
            # A lone "Chapter 1" is a manuscript of one chapter, or a part that has no second.
            if number.rank != CHAPTER or number.number != 1 or not layout.prose(run[0].at + 1, min(run[0].at + 6, len(layout))):
                continue
        elif _is_list(run, layout) or _are_pages(run, layout) or (size < 1_000 and size * 8 < longest):
            continue
        kept += run
    return kept


def _without_inner(runs: Iterable[Layer]) -> list[Layer]:
    """A run is sections of one chapter if the run before it goes on afterwards."""
    kept: list[Layer] = []
    for run in runs:
        if len(kept) > 1 and _count(run[0]) == _count(kept[-2][-1]) + 1 > 2:
            kept.pop()
            kept[-1] += run
        else:
            kept.append(run)
    return kept


def _is_list(run: Layer, layout: Layout) -> bool:
    is_empty = [layout.size(a.at + 1, b.at) < 100 and not layout.prose(a.at + 1, b.at) for a, b in pairwise(run)]
    return 2 * sum(is_empty) > len(is_empty)


def _are_pages(run: Layer, layout: Layout) -> bool:
    """Page numbers fall within sentences, and miss the pages that have a picture."""
    if not run[0].title.isdecimal():
        return False
    within = sum(layout[mark.at + 1][0].islower() for mark in run[:-1])
    is_lower_case = layout.text[:1].islower()
    return (3 * within > len(run) and not is_lower_case) or 4 * len(run) < 3 * (_count(run[-1]) - _count(run[0]))


def _runs(marks: Layer) -> Iterator[Layer]:
    """Strays are passed over, but a misprinted number that fills a gap in the count is not."""
    numbers = [mark.number.number for mark in marks if mark.number]
    run: Layer = []
    count = 0
    for at, (mark, number) in enumerate(zip(marks, numbers, strict=True)):
        assert mark.number
        ahead, has_keyword = numbers[at + 1 : at + 4], mark.number.has_keyword
        goes_on = ahead[:1] == [number + 1]
        is_awaited = count + 1 in ahead and ahead[:2] != [number + 1, number + 2]
        if run and (number == count + 1 or (number == LAST and has_keyword and not is_awaited)):
            run.append(mark)
            count += 1
        elif run and has_keyword and ahead[:1] == [count + 2] and number != 1:
            run.append(mark)
            count += 1
        elif run and has_keyword and number == count > 1 and run[-1].at + 3 < mark.at:
            run.append(mark)
        elif run and count < number <= count + 1 + _MOST_MISSING and not is_awaited:
            run.append(mark)
            count = number
        elif (number == 1 and (not is_awaited or count == 1 or (goes_on and count < 4))) or (
            goes_on and (has_keyword or number <= 2 or ahead[1:2] == [number + 2]) and not (run and is_awaited)
        ):
            if run:
                yield run
            run, count = [mark], number
    if run:
        yield run


def listed_layer(lines: Sequence[tuple[int, str]], contents: str, after: int) -> Layer:
    """The lines after a typed contents list that it names, in its order."""
    listed = f" {title_key(contents)} "
    keys = {at: title_key((n.title if (n := numbered(line)) and n.stop.strip() else line)) for at, line in lines if at >= after}
    uses = Counter(keys.values())
    found = [
        (place, Mark(at, line, numbered(line)))
        for at, line in lines
        # A play's speakers come back again and again.
        if len(key := keys.get(at, "")) > 2 and uses[key] < 4 and not numbered(key + ".")
        if (place := listed.find(f" {key} ")) >= 0
    ]
    return _in_order(found)


def title_key(text: str) -> str:
    """Its words alone, in lower case."""
    return " ".join(_WORD.findall(text.lower()))


def _in_order(found: list[tuple[int, Mark]]) -> Layer:
    """The longest increasing subsequence, by place in the list."""
    tails: list[int] = []
    ranks = []
    for place, _ in found:
        ranks.append(rank := bisect_left(tails, place))
        is_repeat = tails[rank : rank + 1] == [place]
        tails[rank : rank + 1] = [place]
        ranks[-1] = -1 if is_repeat else rank
    layer, wanted = [], len(tails) - 1
    for rank, (_, mark) in zip(reversed(ranks), reversed(found), strict=True):
        if rank == wanted >= 0:
            layer.append(mark)
            wanted -= 1
    return layer[::-1]


def spaced_layer(lines: Sequence[tuple[int, str]], spaced: Sequence[int], layout: Layout) -> Layer:
    """Titles that have more empty lines above them than paragraphs have, and a text under them."""
    is_spaced = {0, *spaced}
    titles = [(at, line) for at, line in lines if at in is_spaced and (layout.kinds[at] == TITLE or len(line) < 50)]
    return _with_text(titles, layout, _SHORTEST_UNLISTED // 10)


def capitals_layer(lines: Sequence[tuple[int, str]], layout: Layout) -> Layer:
    """Lines in capitals with much prose under each, if hardly any other lines are in capitals."""
    titles = [(at, line) for at, line in lines if line.isupper() and line[-1] not in "!?,:;" and not numbered(line + ".")]
    return _with_text(titles, layout, _SHORTEST_UNLISTED)


def _with_text(titles: Sequence[tuple[int, str]], layout: Layout, least: int) -> Layer:
    """Those with `least` characters of prose under them, if they are most."""
    uses = Counter(line for _, line in titles)
    stops = [at for at, _ in titles[1:]] + [len(layout)]
    layer = [
        Mark(at, line)
        for (at, line), stop in zip(titles, stops, strict=False)
        if uses[line] <= 2 and layout.prose(at + 1, stop) >= least
    ]
    within = sum(at >= layer[0].at for at, _ in titles) if layer else 0
    return layer if len(layer) >= 3 and 2 * len(layer) > within else []
