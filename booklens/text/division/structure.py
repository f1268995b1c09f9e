"""A text's chapters, and the sections that are no story."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

from booklens.text.division import titles
from booklens.text.division.back import back_sections, listed_notes
from booklens.text.division.evidence import book_talk, has_dialogue, preliminaries_end
from booklens.text.division.front import front_sections, title_page
from booklens.text.division.marks import PAGE, Layer, Mark, Section, in_order
from booklens.text.division.outline import Outline, openings
from booklens.text.division.runs import numbered_layers
from booklens.text.document import Heading
from booklens.text.layout import TITLE, Layout
from booklens.text.matter_names import FRONT, Kind, kind_of, may_be_title
from booklens.text.numbering import numbered

_FRONT = 0.15  # of the text, within which a preface shows that the story has not begun
_MOST_LISTS = 20
_LONGEST_MARKED = 500  # characters of a title


class Structure:
    """The file's own marks are by their places in `layout`. `spaced` is called only if needed.

    Attributes:
        left_out: the sections that are no story, in order.
    """

    def __init__(
        self,
        layout: Layout,
        contents: Sequence[Heading],
        headings: Sequence[Heading],
        displayed: Sequence[Heading],
        spaced: Callable[[], Iterable[int]],
    ) -> None:
        self._layout, self._lines = layout, titles.short_lines(layout)
        marked = [*_layers(contents, layout), *_layers(headings, layout)]
        self._is_marked = {mark.at for layer in marked for mark in layer}
        self._headings = self._all_headings(marked)
        self._kinds = {at: m.kind for at, m in sorted(self._headings.items()) if m.kind}
        lists = self._of_kind(Kind.CONTENTS)[:_MOST_LISTS]
        self._lists = [titles.contents_list(layout, at) for at in lists]
        in_lists = {at for first, stop, _ in self._lists for at in range(first, stop)}
        self._is_listed = in_lists - self._is_marked

        # From the surest evidence to the weakest, for as long as more is needed.
        outline = Outline(layout)
        for layer in marked:
            outline.add(self._in_story(layer), is_marked=True)
        for layer in sorted(map(self._in_story, numbered_layers(layout)), key=len):
            outline.add(layer)
        if not outline.is_settled and (named := self._lists or titles.unheaded_lists(layout)):
            listed = self._in_story(titles.listed_layer(self._lines, named, layout))
            outline.add_listed(listed, titles.lists_chapters(named, layout))
        weaker: list[Callable[[], Layer]] = [
            lambda: [mark for layer in _layers(displayed, layout) for mark in layer],
            lambda: titles.spaced_layer(self._lines, spaced(), layout),
            lambda: titles.capitals_layer(self._lines, layout),
        ]
        for find in weaker:
            if outline.is_lacking:
                outline.add(self._in_story(find()))

        self._openings: tuple[Layer, Layer] = [], []
        if outline.chapters:
            self._divide(outline)
        else:
            self.left_out = in_order(self._matter_without_chapters())

    def chapters(self) -> Layer:
        """Where each opens."""
        return openings(*self._openings, self._layout)

    def _all_headings(self, marked: Sequence[Layer]) -> dict[int, Mark]:
        """All that may head a section, by paragraph."""
        is_title = (self._layout.kinds == TITLE).tolist()
        found = {
            at: Mark(at, line, None, kind)
            for at, line in self._lines
            if (kind := kind_of(line)) or (is_title[at] and line[0] != "-")
        }
        found |= {mark.at: mark for layer in reversed(marked) for mark in layer}
        # The first of two like headings, among others with no text, is in a list of contents.
        named = [mark for mark in found.values() if mark.kind not in (None, Kind.CONTENTS)]
        last = {mark.title: mark.at for mark in sorted(named)}
        for at, title, _, _ in named:
            is_among = at + 1 in found and (at - 1 in found or at + 2 in found)
            if is_among and at < last[title] and at not in self._is_marked:
                found[at] = Mark(at, "contents", None, Kind.BRIEF)
        return found

    def _of_kind(self, *kinds: Kind) -> list[int]:
        return [at for at, kind in self._kinds.items() if kind in kinds]

    def _in_story(self, layer: Layer) -> Layer:
        return [m for m in layer if m.at not in self._kinds and m.at not in self._is_listed]

    def _divide(self, outline: Outline) -> None:
        layout = self._layout
        outline.take_in_numbers()
        headings = {mark.at: mark for mark in outline.chapters} | self._headings
        extras = [headings[at] for at in self._of_kind(Kind.STORY) if at not in self._is_listed]
        extras += [mark for mark in outline.brief if mark.at < outline.chapters[0].at]
        extras += self._further_stories(outline.chapters[-1].at)
        parts = [mark for mark in outline.outer if mark.number]
        core = openings([*self._core(outline.chapters), *extras], parts, layout)
        first, last = (core[0].at, core[-1].at) if core else (0, 0)
        marked = {mark.at for mark in outline.chapters} | (self._is_marked & self._kinds.keys())
        self.left_out = in_order(
            [
                *front_sections(layout, headings, first),
                *self._notes(first, last, marked),
                *back_sections(layout, headings, last, marked),
            ]
        )
        # What has such a name and turned out to be story is a chapter too.
        named = [
            headings[at]
            for at, kind in self._kinds.items()
            if (at in marked and kind != Kind.END) or (at < first and kind == Kind.DOUBTFUL)
        ]
        gone = {at for start, stop, _ in self.left_out for at in range(start, stop)}
        chapters = [mark for mark in (*outline.chapters, *extras) if mark.at not in gone]
        others = [mark for mark in (*outline.outer, *named) if mark.at not in gone]
        # The story may open under a title of its own, after the front matter.
        opening = next(at for at in count() if at not in gone)
        if 0 < opening < first and opening in headings and layout.prose(opening, first) > PAGE:
            others.append(headings[opening])
        self._openings = chapters, others

    def _further_stories(self, last: int) -> Layer:
        """Those that the contents list after a novel's last chapter."""
        lines = [(at, line) for at, line in self._lines if at > last + 1 and line.isupper()]
        if not (lines and self._lists):
            return []
        layout = self._layout
        found = self._in_story(titles.listed_layer(lines, self._lists, layout, last + 2))
        found = [mark for mark in found if mark.title.isupper()]
        stops = [*(mark.at for mark in found[1:]), len(layout)]
        return [
            mark
            for mark, stop in zip(found, stops, strict=False)
            if layout.prose(mark.at, stop) > 4 * PAGE and has_dialogue(layout, mark.at, stop)
        ]

    def _notes(self, first: int, last: int, chapters: Iterable[int]) -> Iterator[Section]:
        """Those between chapters. They end before the next, though its number looks like one's."""
        places = {at for at in self._of_kind(Kind.NOTES) if first < at < last}
        limit = last
        for at in sorted({*places, *chapters}, reverse=True):
            if at in places:
                yield listed_notes(self._layout, at, limit)
            limit = min(limit, at)

    def _core(self, chapters: Layer) -> Layer:
        """The chapters that are surely story: the numbered, or those inside the matter."""
        layout = self._layout
        series = Counter(mark.number.series for mark in chapters if mark.number).most_common(1)
        counted = [mark for mark in chapters if mark.number and mark.number.series == series[0][0]]
        are_many = len(counted) > max(1, len(chapters) / 3)
        if are_many and layout.share(counted[0].at, counted[-1].at) > 0.5 - 1 / len(counted):
            return counted
        front = [at for at in self._of_kind(*FRONT) if layout.share(0, at) < _FRONT]
        back = [at for at in self._of_kind(Kind.APPARATUS) if layout.share(0, at) > 0.5]
        # "Index" or "License" may be a chapter's title, if the story goes on after it.
        if back and book_talk(layout, last := chapters[-1].at, len(layout)) < 1:
            back = [at for at in back if at > last or not may_be_title(self._headings[at].title)]
        start, end = max(front, default=-1), min(back, default=len(layout))
        first, *rest = [mark for mark in chapters if start < mark.at < end] or chapters
        is_book_title = rest and not first.number and not layout.prose(first.at, first.at + 1)
        if is_book_title and preliminaries_end(layout, 0, rest[0].at) == rest[0].at:
            return rest
        return [first, *rest]

    def _matter_without_chapters(self) -> Iterator[Section]:
        """With no heading to end a preface, only lists and the title page are sure."""
        layout = self._layout
        yield title_page(layout, 0, len(layout))
        for first, stop, name in self._lists:
            stop = preliminaries_end(layout, first, stop)
            if first + 1 < stop < len(layout):
                yield Section(first, stop, name)
        yield from self._notes(-1, len(layout), ())
        third = int(layout.starts.searchsorted(len(layout.text) // 3)) - 1
        last = max(0, third, *self._of_kind(Kind.NOTES)[-2:-1])
        yield from back_sections(layout, self._headings, last, self._is_marked)


def _layers(headings: Sequence[Heading], layout: Layout) -> list[Layer]:
    levels: dict[int, dict[int, Mark]] = defaultdict(dict)
    for heading in headings:
        title = (heading.title or layout[heading.at])[:_LONGEST_MARKED]
        mark = Mark(heading.at, title, numbered(title), kind_of(title))
        levels[heading.level].setdefault(heading.at, mark)
    return [[levels[level][at] for at in sorted(levels[level])] for level in sorted(levels)]
