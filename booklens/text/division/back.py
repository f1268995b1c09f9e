"""Back matter and notes that only their headings, and what they talk of, tell from the story."""

import re
from collections.abc import Container, Iterator
from itertools import pairwise

from booklens.text.division.evidence import book_talk, has_dialogue, is_narration, preliminaries_end
from booklens.text.division.marks import MOST_SECTIONS, PAGE, Headings, Mark, Section, most
from booklens.text.layout import Layout
from booklens.text.matter_names import Kind, may_be_title

_NOTE = re.compile(r"\[[\w*]{1,4}\]|\(\d{1,3}\)|\{\d{1,3}\}|\d{1,3}[.)]? \S.{15}|\*")
_LONGEST_MATTER = 0.4  # of the text, unless it talks of books


def listed_notes(layout: Layout, at: int, limit: int) -> Section:
    """The numbered notes under a heading within the story. It may be empty."""
    stop = at + 1
    while stop < limit and _NOTE.match(layout[stop]):
        stop += 1
    return Section(at, stop if stop > at + 1 else at, "notes")


def back_sections(
    layout: Layout, headings: Headings, last: int, is_marked: Container[int]
) -> Iterator[Section]:
    """What is no story after the last chapter's heading, which is at `last`."""
    starts = [at for at in sorted(headings) if at > last and (headings[at].kind or at in is_marked)]
    is_over = False  # whether the story is known to have ended
    for first, stop in pairwise([*starts[-MOST_SECTIONS:], len(layout)]):
        _, title, _, kind = mark = headings[first]
        talk = book_talk(layout, first + 1, stop)
        if _is_story(layout, mark, stop, talk):
            is_over = False
        elif kind == Kind.END:
            is_over = True
            if talk >= 2:
                yield Section(first + 1, stop, "what follows the end")
        elif kind == Kind.NOTES and not (is_over or talk >= 1 or first in is_marked):
            # They may be only one poem's or story's, with more to come.
            is_short = layout.size(first, stop) < 2 * PAGE
            are_all_notes = is_short or most(_NOTE.match(layout[at]) for at in range(first, stop))
            yield (
                Section(first, stop, title) if are_all_notes else listed_notes(layout, first, stop)
            )
        elif (
            kind in (Kind.APPARATUS, Kind.NOTES)
            or (talk >= 1 and (kind or is_over))
            or (kind and preliminaries_end(layout, first, stop) == stop)
        ):
            is_over = True
            yield Section(first, stop, title)


def _is_story(layout: Layout, mark: Mark, stop: int, talk: float) -> bool:
    if mark.kind == Kind.STORY or has_dialogue(layout, mark.at, stop):
        return True
    is_note = mark.at + 1 < stop and _NOTE.match(layout[mark.at + 1])
    if (
        may_be_title(mark.title)
        and talk < 0.5
        and not is_note
        and is_narration(layout, mark.at, stop)
    ):
        return True
    is_early = layout.share(0, mark.at) < 1 / 3 and mark.kind != Kind.APPARATUS
    is_most = layout.share(mark.at, stop) > _LONGEST_MATTER and talk < 1
    return layout.size(mark.at, stop) > 4 * PAGE and (is_early or is_most)
