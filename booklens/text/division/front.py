"""Front matter that only its heading, its look or its place tells from the story."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from booklens.text.division.evidence import (
    book_talk,
    has_dialogue,
    is_dedication,
    is_imprint,
    is_source,
    preliminaries_end,
)
from booklens.text.division.marks import LONGEST_TITLE, MOST_SECTIONS, PAGE, Headings, Mark, Section
from booklens.text.layout import LINE, Layout
from booklens.text.matter_names import FRONT, Kind

_THIS_BOOK = re.compile(
    r"\b(?:[Tt]his|[Tt]hese|following|present) (?:\w+ )?"
    r"(?:book|volume|work|pages|tales?|story|stories|romance|novel|narrative|sketch(?:es)?)\b|dedicat"
)
_LONGEST_TITLE_PAGE = 40  # paragraphs
_LONGEST_LIST = 100
_LONGEST_PREFACE = 0.4  # of the text


def title_page(layout: Layout, first: int, limit: int) -> Section:
    """The opening lines, as far as a byline or an imprint. It may be empty."""
    stop = first
    for at in range(first, min(limit, _LONGEST_TITLE_PAGE)):
        if is_imprint(layout, at):
            stop = at + 1 + (layout[at].lower() == "by")
        elif layout.kinds[at] < LINE or layout.sizes[at] > LONGEST_TITLE:
            break
    return Section(first, stop if stop < len(layout) else first, "title page")


def front_sections(layout: Layout, headings: Headings, story: int) -> Iterator[Section]:
    """What is no story before the first chapter, which opens at `story`."""
    *starts, story = [*(at for at in sorted({0, *headings}) if at < story), story][:MOST_SECTIONS]
    marks = [headings.get(at, Mark(at, "")) for at in starts]
    dedications = {m.at for m in marks if m.at and not m.kind and is_dedication(m.title)}
    sure = sorted({m.at for m in marks if m.kind in (*FRONT, Kind.APPARATUS)} | dedications)
    bounds = [0, *sure, story]

    @cache
    def may_all_be_matter(stretch: int) -> bool:
        """A long stretch between such headings may be short poems, or a story."""
        first, stop = bounds[stretch - 1 : stretch + 1]
        return layout.prose(first, stop) < 3 * PAGE or book_talk(layout, first, stop) >= 0.5

    name, in_preface, has_begun = "title page", False, False
    for mark, (first, stop) in zip(marks, pairwise([*starts, story]), strict=True):
        text = preliminaries_end(layout, first, stop, mark.kind == Kind.CONTENTS)
        if has_begun and not mark.kind:
            continue
        if first in dedications:
            name = "dedication"
        elif mark.kind or (mark.title and layout.prose(text, stop) > 2 * PAGE):
            name = mark.title
        is_amid = (in_preface or first < bounds[-2]) and may_all_be_matter(bisect(bounds, first))
        is_amid |= stop < min(story, _LONGEST_TITLE_PAGE) and is_imprint(layout, stop)
        is_amid |= is_source(layout[stop - 1])
        kind = Kind.DOUBTFUL if first in dedications else mark.kind
        is_dedicated = first in dedications or "dedicat" in name.lower()
        is_letter = is_dedicated and _is_letter(layout, first, stop)
        if text == stop or is_letter or _is_preface(layout, first, stop, kind, is_amid):
            yield Section(first, stop, name)
            in_preface |= text < stop and mark.kind in (Kind.PREFACE, Kind.DOUBTFUL)
            has_begun = False
            continue
        if first in dedications or kind in (Kind.CONTENTS, Kind.LIST, Kind.BRIEF):
            yield Section(first, text, name)
        else:
            yield title_page(layout, first, stop)
        name, in_preface = "front matter", False
        has_begun = not is_amid and not kind and first >= bounds[-2]


def _is_letter(layout: Layout, first: int, stop: int) -> bool:
    """A dedication may be a letter about the book. But the story may follow it unheaded too."""
    is_short = layout.size(first, stop) < 6 * PAGE and not has_dialogue(layout, first, stop)
    return is_short and bool(_THIS_BOOK.search(layout.between(first + 1, stop)))


def _is_preface(layout: Layout, first: int, stop: int, kind: Kind | None, is_amid: bool) -> bool:
    """Whether prose before the first chapter is no story. It may lie amid other matter."""
    is_list = kind == Kind.LIST and stop - first < _LONGEST_LIST
    if is_list and layout.sizes[first:stop].max() < 2 * LONGEST_TITLE:
        return True
    if has_dialogue(layout, first, stop):
        return False
    if kind in (Kind.PREFACE, Kind.APPARATUS) and layout.share(first, stop) < _LONGEST_PREFACE:
        return True
    if is_amid and layout.size(first, stop) < PAGE:
        return True
    return book_talk(layout, first, stop) >= (1 if kind or is_amid else 2.5)
