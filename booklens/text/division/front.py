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
_ESSAYS = (Kind.PREFACE, Kind.DOUBTFUL)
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
    dedications |= {m.at for m in marks if m.at and layout[m.at - 1].lower() == "to"}
    sure = sorted({m.at for m in marks if m.kind in (*FRONT, Kind.APPARATUS)} | dedications)
    bounds = [0, *sure, story]

    @cache
    def may_all_be_matter(stretch: int) -> bool:
        """A long stretch between such headings may be short poems, or a story."""
        first, stop = bounds[stretch - 1 : stretch + 1]
        return layout.prose(first, stop) < 3 * PAGE or book_talk(layout, first, stop) >= 0.5

    # `under` is the kind of the last heading that had one, while its matter goes on.
    name, under = "title page", None
    follows_essay = has_begun = False
    for mark, (first, stop) in zip(marks, pairwise([*starts, story]), strict=True):
        if has_begun and not mark.kind:
            continue
        text = preliminaries_end(layout, first, stop, mark.kind == Kind.CONTENTS)
        kind = under = mark.kind or under
        if first in dedications:
            name, kind = "dedication", Kind.BRIEF
        elif mark.kind or (mark.title and layout.prose(text, stop) > 2 * PAGE):
            name = mark.title
        is_amid = follows_essay or first < bounds[-2]
        is_amid = is_amid and may_all_be_matter(bisect(bounds, first))
        is_amid = is_amid or _is_on_title_page(layout, first, stop, story)
        is_subtitle = first - 1 in headings and headings[first - 1].kind == kind
        if not (mark.kind or is_subtitle or kind in (Kind.LIST, Kind.BRIEF)):
            kind = None
        if text == stop or _is_matter(layout, Section(first, stop, name), kind, is_amid):
            yield Section(first, stop, name)
            follows_essay |= kind in _ESSAYS and text < stop
            has_begun = False
            continue
        is_headed = mark.kind in (Kind.CONTENTS, Kind.LIST, Kind.BRIEF) or first in dedications
        yield Section(first, text, name) if is_headed else title_page(layout, first, stop)
        name, under, follows_essay = "front matter", None, False
        has_begun = not (is_amid or mark.kind) and first >= bounds[-2]


def _is_on_title_page(layout: Layout, first: int, stop: int, story: int) -> bool:
    """Whether an epigraph's source, an imprint, or only names and titles come after it."""
    if is_source(layout[stop - 1]):
        return True
    if stop == story:
        return False
    is_last = first > 0 and preliminaries_end(layout, stop, story) == story
    return is_last or (stop < _LONGEST_TITLE_PAGE and is_imprint(layout, stop))


def _is_matter(layout: Layout, section: Section, kind: Kind | None, is_amid: bool) -> bool:
    """Whether prose before the first chapter is no story. It may lie amid other matter."""
    first, stop, name = section
    size = layout.size(first, stop)
    is_list = kind == Kind.LIST and stop - first < _LONGEST_LIST
    if is_list and layout.sizes[first:stop].max() < 2 * LONGEST_TITLE:
        return True
    is_named = kind in (Kind.PREFACE, Kind.APPARATUS)
    if has_dialogue(layout, first, stop):
        return is_named and book_talk(layout, first + 1, stop) >= 0.5
    if (is_named and layout.share(first, stop) < _LONGEST_PREFACE) or (is_amid and size < PAGE):
        return True
    # A dedication may be a letter about the book. But the story may follow it unheaded too.
    is_letter = size < 6 * PAGE and ("dedicat" in name.lower() or is_dedication(layout[first]))
    is_signed = name == "dedication" and is_amid and size < 3 * PAGE
    if is_letter and (is_signed or _THIS_BOOK.search(layout.between(first + 1, stop))):
        return True
    least = 0.5 if is_letter or kind in _ESSAYS else 1 if is_amid else 2.5
    return book_talk(layout, first, stop) >= least
