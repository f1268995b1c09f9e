"""Front and back matter that only its heading, or its look, tells from the story."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from booklens.text.evidence import book_talk, has_dialogue, is_dedication, is_entry, is_imprint, list_end
from booklens.text.layout import LINE, Layout
from booklens.text.matter_names import FRONT, Kind, kind_of
from booklens.text.numbering import numbered
from booklens.text.typed_headings import LONGEST_TITLE, title_key

_NOTE = re.compile(r"\[[\w*]{1,4}\]|\(\d{1,3}\)|\{\d{1,3}\}|\d{1,3}[.) ]|\*")
_LONGEST_TITLE_PAGE = 40  # paragraphs
_LONGEST_CONTENTS = 1_000
_PAGE = 1_500  # characters
_MOST_MATTER = 0.4  # of the text, under one heading that could be a story's too


class Section(NamedTuple):
    """The paragraphs from `first` up to `stop`."""

    first: int
    stop: int
    name: str


class Named(NamedTuple):
    title: str
    kind: Kind | None


Headings = Mapping[int, Named]


def contents_list(layout: Layout, at: int) -> Section:
    """The list under the heading `at`. It ends at a sentence, or where its first entry recurs."""
    stop, limit = at + 1, min(len(layout), at + _LONGEST_CONTENTS)
    while stop < limit and is_entry(layout, stop):
        stop += 1
    listed = title_key(layout.between(at, max(at + 1, stop - 5)))
    # The story's first headings stand between the list and its first sentence.
    for first in range(max(at + 1, stop - 5), stop * (stop < len(layout))):
        line, key = layout[first], title_key(layout[first])
        number = numbered(line)
        has_page = re.search(r"[^\W\d].*\W\d{1,3}$", line.partition(" ")[2])
        if len(line) < LONGEST_TITLE and not has_page:
            is_first = number and number.number == 1 and first > at + 1
            is_listed = len(key) > 3 and not number and f" {key} " in f" {listed} "
            if is_first or is_listed or kind_of(line) in FRONT or first == stop - 1 and len(line) < 60 and not number and kind_of(line):
                return Section(at, first, "contents")
        listed += f" {key}"
    return Section(at, stop, "contents")


def title_page(layout: Layout, first: int, limit: int) -> Iterator[Section]:
    """The opening lines, as far as a byline or an imprint."""
    stop = 0
    for at in range(first, min(limit, _LONGEST_TITLE_PAGE)):
        if is_imprint(layout, at):
            stop = at + 1 + (layout[at].lower() == "by")
        elif layout.kinds[at] < LINE or layout.sizes[at] > LONGEST_TITLE:
            break
    if 0 < stop < len(layout):
        yield Section(first, stop, "title page")


def front_sections(layout: Layout, headings: Headings, story: int) -> Iterator[Section]:
    """What is no story before the first chapter, which opens at `story`."""
    starts = sorted({0, *(at for at in headings if at < story)}) if story else []
    sure = [at for at in starts if at in headings and (headings[at].kind in (*FRONT, Kind.APPARATUS) or is_dedication(headings[at].title))]
    name, in_preface = "title page", False
    for first, stop in pairwise([*starts, story]):
        title, kind = headings.get(first, Named("", None))
        listed = list_end(layout, first, stop)
        if first and not kind and is_dedication(title):
            title, kind = "dedication", Kind.DOUBTFUL
        name = title if kind or (title and layout.prose(listed, stop) > 2 * _PAGE) else name
        is_between = in_preface or first < max(sure, default=0) or title == "dedication" or (stop < min(story, _LONGEST_TITLE_PAGE) and is_imprint(layout, stop))
        if listed == stop or _is_preface(layout, Section(first, stop, name), kind, is_between):
            yield Section(first, stop, name)
            in_preface |= listed < stop and kind in (Kind.PREFACE, Kind.DOUBTFUL) and title != "dedication"
            continue
        if kind in (Kind.CONTENTS, Kind.LIST, Kind.BRIEF):
            yield Section(first, listed, name)
        else:
            yield from title_page(layout, first, stop)
        name, in_preface = "front matter", False


def _is_preface(layout: Layout, section: Section, kind: Kind | None, is_between: bool) -> bool:
    """Whether prose before the first chapter is no story. It may lie between other matter."""
    first, stop, _ = section
    if kind == Kind.LIST and layout.sizes[first:stop].max() < 2 * LONGEST_TITLE and stop - first < 100:
        return True
    if has_dialogue(layout, first, stop):
        return False
    if kind in (Kind.PREFACE, Kind.APPARATUS) and _share(layout, first, stop) < _MOST_MATTER:
        return True
    if is_between and layout.prose(first, stop) < _PAGE:
        return True
    return book_talk(layout, first, stop) >= (1 if kind or is_between else 2.5)


def back_sections(layout: Layout, headings: Headings, last: int, marked: Collection[int] = ()) -> Iterator[Section]:
    """What is no story after the last chapter's heading, which is at `last`."""
    starts = sorted(at for at, (_, kind) in headings.items() if at > last and (kind or at in marked))
    is_over = False  # whether the story is known to have ended
    for first, stop in pairwise([*starts, len(layout)]):
        name, kind = headings[first]
        talk = book_talk(layout, first, stop)
        is_long = _share(layout, first, stop) > _MOST_MATTER and layout.size(first, stop) > 4 * _PAGE
        is_early = 3 * layout.size(0, first) < len(layout.text) and layout.size(first, stop) > 4 * _PAGE
        if kind == Kind.STORY or has_dialogue(layout, first, stop) or (is_long and talk < 1) or (is_early and kind != Kind.APPARATUS):
            is_over = False
        elif kind == Kind.END:
            is_over = True
            if talk >= 2:
                yield Section(first + 1, stop, "what follows the end")
        elif kind == Kind.NOTES and not (is_over or talk >= 1 or first in marked or layout.size(first, stop) < 2 * _PAGE):
            notes = listed_notes(layout, first)
            count = sum(bool(_NOTE.match(layout[at])) for at in range(first, stop))
            yield Section(first, stop, name) if 2 * count > stop - first else notes
        elif kind in (Kind.APPARATUS, Kind.NOTES) or (kind and list_end(layout, first, stop) == stop) or (talk >= 1 and (kind or is_over)):
            is_over = True
            yield Section(first, stop, name)


def listed_notes(layout: Layout, at: int) -> Section:
    """The numbered notes under a heading within the story."""
    stop = at + 1
    while stop < len(layout) and _NOTE.match(layout[stop]) and layout.kinds[stop] < LINE + 1:
        stop += 1
    return Section(at, stop if stop > at + 1 else at, "notes")


def _share(layout: Layout, first: int, stop: int) -> float:
    return layout.size(first, stop) / layout.size(0, len(layout))
