"""Dividing a text into front matter, chapters and back matter."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from booklens.text import matter
from booklens.text.document import Heading
from booklens.text.evidence import book_talk, list_end
from booklens.text.layout import TITLE, Layout
from booklens.text.matter import Named, Section
from booklens.text.matter_names import FRONT, Kind, kind_of, may_be_title
from booklens.text.numbering import numbered
from booklens.text.outline import Outline, openings
from booklens.text.typed_headings import (
    LONGEST_TITLE,
    Layer,
    Mark,
    capitals_layer,
    listed_layer,
    numbered_layers,
    short_lines,
    spaced_layer,
)

_FRONT = 0.15  # of the text, within which a preface shows that the story has not begun
_MOST_LISTS = 20


class Structure:
    """The marks are the file's own, by their places in `layout`.

    Attributes:
        chapters: where each opens.
        left_out: the sections that are no story, in order.
    """

    def __init__(
        self,
        layout: Layout,
        contents: Sequence[Heading],
        headings: Sequence[Heading],
        displayed: Sequence[Heading],
        spaced: Sequence[int],
    ) -> None:
        self._layout, self._lines = layout, short_lines(layout)
        self._marked = [*_layers(contents, layout), *_layers(headings, layout)]
        self._is_marked = {mark.at for layer in self._marked for mark in layer}
        outline = Outline(layout)
        for layer in self._marked:
            outline.add(self._in_story(layer), is_marked=True)
        for layer in sorted(map(self._in_story, numbered_layers(layout)), key=len):
            outline.add(layer)
        for layer in self._unnumbered_layers(outline, displayed, spaced):
            outline.add(self._in_story(layer))
        self.chapters: Layer = []
        if outline.chapters:
            self._divide(outline)
        else:
            self.left_out = _apart(self._matter_without_chapters())

    @cached_property
    def _headings(self) -> dict[int, Named]:
        """All that may head a section, by paragraph."""
        found = {}
        for at, line in self._lines:
            if (kind := kind_of(line)) or (self._layout.kinds[at] == TITLE and line[0] != "-"):
                found[at] = Named(line, kind)
        for mark in (mark for layer in reversed(self._marked) for mark in layer):
            found[mark.at] = Named(mark.title, kind_of(mark.title))
        # The first of two like headings, with no text under it, is in a list of contents.
        last = {title: at for at, (title, kind) in sorted(found.items()) if kind}
        for at, (title, kind) in found.items():
            if kind and at < last[title] and at + 1 in found and (at - 1 in found or at + 2 in found) and at not in self._is_marked and kind != Kind.CONTENTS:
                found[at] = Named("contents", Kind.BRIEF)
        return found

    def _of_kind(self, *kinds: Kind) -> list[int]:
        return sorted(at for at, (_, kind) in self._headings.items() if kind in kinds)

    @cached_property
    def _lists(self) -> list[Section]:
        places = islice(self._of_kind(Kind.CONTENTS), _MOST_LISTS)
        return [matter.contents_list(self._layout, at) for at in places]

    def _is_listed(self, at: int) -> bool:
        return at not in self._is_marked and any(first <= at < stop for first, stop, _ in self._lists)

    def _in_story(self, layer: Layer) -> Layer:
        return [
            mark
            for mark in layer
            if not (mark.at in self._headings and self._headings[mark.at].kind)
            and not self._is_listed(mark.at)
        ]

    def _unnumbered_layers(self, outline: Outline, displayed: Sequence[Heading], spaced: Sequence[int]) -> Iterator[Layer]:
        """From the surest evidence to the weakest, for as long as more is needed."""
        layout = self._layout
        if not outline.counts_once():
            # A list with no heading is a long paragraph of titles.
            unheaded = (Section(at, at + 1, "") for at in range(min(len(layout), 20)) if layout.kinds[at] == TITLE and layout.sizes[at] > LONGEST_TITLE)
            if lists := self._lists or list(unheaded):
                listed = " ".join(layout.between(first, stop) for first, stop, _ in lists)
                outline.add_listed(self._in_story(listed_layer(self._lines, listed, lists[0].stop)))
        if outline.is_lacking():
            yield from _layers(displayed, layout)
        if outline.is_lacking():
            yield spaced_layer(self._lines, spaced, layout)
        if outline.is_lacking():
            yield capitals_layer(self._lines, layout)

    def _divide(self, outline: Outline) -> None:
        layout, headings = self._layout, self._headings
        extras = [
            Mark(at, headings[at].title) for at in self._of_kind(Kind.STORY) if not self._is_listed(at)
        ]
        parts = [mark for mark in outline.outer if mark.number]
        core = openings([*self._core(outline.chapters), *extras], parts, layout)
        first, last = (core[0].at, core[-1].at) if core else (0, 0)
        marked = self._is_marked | {mark.at for mark in outline.chapters}
        headings = {mark.at: Named(mark.title, None) for mark in outline.chapters} | headings
        self.left_out = _apart(
            [
                *matter.front_sections(layout, headings, first),
                *(matter.listed_notes(layout, at) for at in self._of_kind(Kind.NOTES) if first < at < last),
                *matter.back_sections(layout, headings, last, {mark.at for mark in outline.chapters} | {at for at in marked if headings[at].kind}),
            ]
        )
        named = [Mark(at, title) for at, (title, kind) in headings.items() if kind and kind != Kind.END and (at in marked or (at < first and kind == Kind.DOUBTFUL))]
        gone = {at for start, stop, _ in self.left_out for at in range(start, stop)}
        kept = ([mark for mark in marks if mark.at not in gone] for marks in ([*outline.chapters, *extras], [*outline.outer, *named]))
        self.chapters = openings(*kept, layout)

    def _core(self, chapters: Layer) -> Layer:
        """The chapters that are surely story: the numbered, or those inside the matter."""
        layout, size = self._layout, self._layout.size(0, len(self._layout))
        series = Counter(mark.number.series for mark in chapters if mark.number).most_common(1)
        counted = [mark for mark in chapters if mark.number and mark.number.series == series[0][0]]
        if len(counted) > 1 and 2 * layout.size(counted[0].at, counted[-1].at) > size * (1 - 2 / len(counted)) and 3 * len(counted) > len(chapters):
            return counted
        front = [at for at in self._of_kind(*FRONT) if layout.size(0, at) < _FRONT * size]
        back = [at for at in self._of_kind(Kind.APPARATUS) if 2 * layout.size(0, at) > size]
        # "Index" or "License" may be a chapter's title, if the story goes on after it.
        goes_on = book_talk(layout, chapters[-1].at, len(layout)) < 1
        back = [at for at in back if not (goes_on and at < chapters[-1].at and may_be_title(self._headings[at].title))]
        start, end = max(front, default=-1), min(back, default=len(layout))
        inside = [mark for mark in chapters if start < mark.at < end] or chapters
        # The book's own title is no chapter.
        is_title = len(inside) > 1 and inside[0].at < 3 and not inside[0].number and list_end(layout, 0, inside[1].at) == inside[1].at
        return inside[is_title:]

    def _matter_without_chapters(self) -> Iterator[Section]:
        """With no heading to end a preface, only lists and the title page are sure."""
        layout = self._layout
        yield from matter.title_page(layout, 0, len(layout))
        yield from (each for each in self._lists if each.first + 1 < each.stop < len(layout))
        notes = self._of_kind(Kind.NOTES)
        yield from (matter.listed_notes(layout, at) for at in notes)
        middle = int(layout.starts.searchsorted(len(layout.text) // 3)) - 1
        yield from matter.back_sections(layout, self._headings, max(middle, *notes[-2:-1], 0), self._is_marked)


def _layers(headings: Sequence[Heading], layout: Layout) -> list[Layer]:
    levels: dict[int, dict[int, Mark]] = defaultdict(dict)
    for heading in headings:
        title = heading.title or layout[heading.at]
        levels[heading.level].setdefault(heading.at, Mark(heading.at, title, numbered(title)))
    return [sorted(levels[level].values()) for level in sorted(levels)]


def _apart(sections: Iterable[Section]) -> list[Section]:
    """In order, and with no overlap."""
    found: list[Section] = []
    for section in sorted(sections):
        first = max(section.first, found[-1].stop if found else 0)
        if first < section.stop:
            found.append(section._replace(first=first))
    return found
