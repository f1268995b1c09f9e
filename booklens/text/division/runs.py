"""Typed headings that have numbers. A run that counts upwards is the evidence."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median

from booklens.text.division.marks import LONGEST_TITLE, Layer, Mark, most
from booklens.text.layout import LINE, SPEECH, TITLE, Layout
from booklens.text.numbering import CHAPTER, LAST, PART, Numbered, numbered
from booklens.text.tokens import Flags

_LONGEST_HEADING = 400  # an old chapter's heading may sum it up
_LONGEST_SUMMARY = 1_000  # under an entry in a contents list
_MOST_MISSING = 2  # headings that a run may skip
_FURTHER_CHAPTER = re.compile(r"\bchapter (?:\d|[ivxl]+\b)", re.IGNORECASE)


def numbered_layers(layout: Layout) -> list[Layer]:
    """The headings of each series that counts upwards, such as the parts and the chapters."""
    series: dict[tuple[str, bool], Layer] = defaultdict(list)
    for at, line in layout.openings(_may_be_numbered(layout), _LONGEST_HEADING + 1):
        if (number := numbered(line)) and _is_heading(number, line, int(layout.kinds[at])):
            title = line if len(line) <= _LONGEST_HEADING else number.label
            # "I. The Ferry" may have sections "I" and "II".
            is_titled = bool(number.title) and not number.has_keyword
            series[number.series, is_titled].append(Mark(at, title, number))
    firsts = [m for marks in series.values() for m in marks if m.value == 1 and m.rank != PART]
    layers = (_counting(marks, layout) for marks in series.values())
    return [_from_one(layer, firsts) for layer in layers if layer]


def _may_be_numbered(layout: Layout) -> Flags:
    """A quick test that passes over nearly all prose."""
    first, second, third, fourth = (layout.codes_at(offset) | 32 for offset in range(4))
    is_named = False
    for a, b, c in (b"cha", b"par", b"boo"):
        is_named |= (first == a) & (second == b) & (third == c)
    is_roman = (first == ord("i")) | (first == ord("v")) | (first == ord("x")) | (first == ord("l"))
    has_stop = (second == ord(".")) | (third == ord(".")) | (fourth == ord("."))
    is_numeral = ((first <= ord("9")) | (is_roman & has_stop)) & (layout.kinds != SPEECH)
    is_line = ((layout.kinds >= LINE) | is_numeral) & (layout.sizes <= _LONGEST_HEADING)
    wanted: Flags = is_named | is_line
    return wanted


def _is_heading(number: Numbered, line: str, kind: int) -> bool:
    """As against a sentence that opens with a number, a footnote, or a list of chapters."""
    title, has_stop = number.title, bool(number.stop.strip(" ,"))
    if not title:
        return number.has_keyword or not _may_be_said(number, line)
    is_footnote = line[0] in "[({" and line[-1] not in "])}"
    if is_footnote or _FURTHER_CHAPTER.search(title):
        return False
    if number.has_keyword:
        if len(line) > _LONGEST_HEADING:  # it was run into its first paragraph
            return number.rank == CHAPTER and not title[0].islower()
        return has_stop or kind >= LINE or not title[0].islower()
    if "," in number.stop:
        return False
    if kind == TITLE:
        return has_stop or number.series == "digits" or number.label.isupper()
    return has_stop and len(line) <= LONGEST_TITLE and (kind == LINE or number.series != "words")


def _may_be_said(number: Numbered, line: str) -> bool:
    """Such as "One." and "I...". Small Roman numerals are a preface's page numbers."""
    is_sentence = number.series == "words" and line[-1] in ".-" and not line.isupper()
    return is_sentence or ".." in line or (number.series == "roman" and number.label.islower())


def _from_one(layer: Layer, firsts: Sequence[Mark]) -> Layer:
    """The first heading may be typed otherwise than the rest, as "I" before "2"."""
    second = layer[0].number
    if second and second.number == 2 and (earlier := [m for m in firsts if m.at < layer[0].at]):
        return [max(earlier)._replace(number=second._replace(number=1)), *layer]
    return layer


def _counting(marks: Layer, layout: Layout) -> Layer:
    """Those of a series that count upwards, from 1 again in each part, with text under them."""
    runs = _without_inner(_runs(marks))
    sizes = [median([layout.size(a.at + 1, b.at) for a, b in pairwise(run)] or [0]) for run in runs]
    summary = min(_LONGEST_SUMMARY, max(sizes, default=0) / 8)
    kept: Layer = []
    for run, size in zip(runs, sizes, strict=True):
        if len(run) == 1:
            kept += filter(lambda mark: _is_only_chapter(mark, layout), run)
        elif not (size < summary or _is_list(run, layout) or _are_pages(run, layout)):
            kept += run
    return kept


def _runs(marks: Layer) -> Iterator[Layer]:
    """Strays are passed over, but a misprinted number that fills a gap in the count is not."""
    numbers = [mark.value for mark in marks]
    run: Layer = []
    count = 0
    for at, (mark, number) in enumerate(zip(marks, numbers, strict=True)):
        ahead = numbers[at + 1 : at + 4]
        has_keyword = bool(mark.number and mark.number.has_keyword)
        is_followed = ahead[:1] == [number + 1]
        is_followed_twice = ahead[:2] == [number + 1, number + 2]
        is_stray = bool(run) and count + 1 in ahead and not is_followed_twice
        if run:
            is_misprint = ahead[:1] == [count + 2] and number != 1
            is_last = number == LAST and not is_stray
            is_next = number == count + 1 or (has_keyword and (is_misprint or is_last))
            is_repeat = has_keyword and number == count > 1 and run[-1].at + 3 < mark.at
            skips = 1 < number - count <= 1 + _MOST_MISSING and not is_stray
            if is_next or is_repeat or skips:
                run.append(mark)
                count = count + 1 if is_next else number
                continue
        if number == 1:
            starts = not is_stray or count == 1 or (is_followed and count < 4)
        else:
            is_likely = is_followed and (has_keyword or number <= 2)
            starts = (is_likely or is_followed_twice) and not is_stray
        if starts:
            yield from filter(None, [run])
            run, count = [mark], number
    yield from filter(None, [run])


def _without_inner(runs: Iterable[Layer]) -> list[Layer]:
    """A run is sections of one chapter if the run before it goes on afterwards."""
    kept: list[Layer] = []
    for run in runs:
        if len(kept) > 1 and run[0].value == kept[-2][-1].value + 1 > 2:
            kept.pop()
            kept[-1] += run
        else:
            kept.append(run)
    return kept


def _is_only_chapter(mark: Mark, layout: Layout) -> bool:
    """A lone "Chapter 1" is a manuscript of one chapter, or a part that has no second."""
    return mark.rank == CHAPTER and mark.value == 1 and layout.prose(mark.at + 1, mark.at + 6) > 0


def _is_list(run: Layer, layout: Layout) -> bool:
    gaps = ((a.at + 1, b.at) for a, b in pairwise(run))
    return most(layout.size(*gap) < 100 and not layout.prose(*gap) for gap in gaps)


def _are_pages(run: Layer, layout: Layout) -> bool:
    """Page numbers fall within sentences, and miss the pages that have a picture."""
    if not run[0].title.isdecimal():
        return False
    within = sum(layout[mark.at + 1][0].islower() for mark in run[:-1])
    is_lower_case = layout.text[:1_000].islower()
    misses_many = len(run) < 0.75 * (run[-1].value - run[0].value)
    return misses_many or (3 * within > len(run) and not is_lower_case)
