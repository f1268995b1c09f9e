"""Choosing, among all a book's headings, those that open its chapters."""

from bisect import bisect_left
from itertools import pairwise

from booklens.text.layout import Layout
from booklens.text.numbering import CHAPTER, PART
from booklens.text.typed_headings import Layer, Mark

_LOPSIDED = 0.5  # of the book in one piece
_LONGEST_EPIGRAPH = 1_000  # characters between a part's heading and its first chapter


class Outline:
    """Layers of headings are added from the largest divisions to the smallest.

    Attributes:
        chapters: the layer that opens the chapters, so far.
        outer: the headings of the larger divisions.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.chapters: Layer = []
        self.outer: Layer = []
        self._is_marked = False

    def add(self, layer: Layer, is_marked: bool = False) -> None:
        if not layer or not (is_marked or _spans_the_book(layer, self._layout)):
            return
        if not self.chapters or _is_finer(layer, self.chapters, self._layout):
            self._replace(layer, is_marked)
        elif _rank(layer) == PART:
            self.outer += layer

    def add_listed(self, layer: Layer) -> None:
        """The titles in a typed contents list. Numbers that start again under them are sections."""
        if len(layer) < 2 or not _spans_the_book(layer, self._layout):
            return
        chapters = self.chapters
        if self.is_lacking() and (len(layer) > len(chapters) or self._is_lopsided()):
            self._replace(layer, False)
        elif self._is_marked or 0 < _restarts(chapters) <= len(self.outer) or _rank(chapters) == PART:
            return
        elif len(layer) > 2 and not _are_titles_of(layer, chapters):
            self.chapters = layer

    def _replace(self, layer: Layer, is_marked: bool) -> None:
        if self._is_marked or _rank(self.chapters) == PART or _nests(self.chapters, layer, self._layout):
            self.outer += self.chapters
        self.chapters, self._is_marked = layer, is_marked

    def _is_lopsided(self) -> bool:
        return not self.chapters or _largest_share(self.chapters, self._layout) > _even_share(self.chapters)

    def is_lacking(self) -> bool:
        """Whether the chapters are yet to be found."""
        if _rank(self.chapters) == CHAPTER and _never_restarts(self.chapters):
            return False
        return len(self.chapters) < 2 or _rank(self.chapters) == PART or self._is_lopsided()

    def counts_once(self) -> bool:
        """Whether one run of numbers covers the book, from near its start."""
        if self.is_lacking() or not _never_restarts(self.chapters):
            return False
        layout, marks = self._layout, self.chapters
        return self._is_marked or len(marks) > 5 or _largest_share(marks, layout) < 1.5 / len(marks) and 4 * layout.size(0, marks[0].at) < len(layout.text)


def _restarts(layer: Layer) -> int:
    numbers = [mark.number.number for mark in layer if mark.number]
    return sum(0 < after <= 2 and after < before for before, after in pairwise(numbers))


def _never_restarts(layer: Layer) -> bool:
    return 2 * sum(bool(mark.number) for mark in layer) > len(layer) and not _restarts(layer)


def _are_titles_of(titles: Layer, numbers: Layer) -> bool:
    """Whether most of `numbers` have one of `titles` on their own line or the next."""
    places = {mark.at for mark in titles}
    return 2 * sum(mark.at in places or mark.at + 1 in places for mark in numbers) > len(numbers)


def _even_share(layer: Layer) -> float:
    return max(_LOPSIDED, 1.6 / len(layer))


def _nests(coarse: Layer, layer: Layer, layout: Layout) -> bool:
    """Whether most of `coarse` have one of `layer` straight under them."""
    places = [*(mark.at for mark in layer), len(layout)]
    count = 0
    for mark, following in pairwise([*coarse, Mark(len(layout), "")]):
        under = places[bisect_left(places, mark.at + 1)]
        count += under < following.at and layout.prose(mark.at + 1, under) < _LONGEST_EPIGRAPH
    return 2 * count > len(coarse)


def _rank(layer: Layer) -> str:
    ranks = [mark.number.rank for mark in layer if mark.number]
    return next((rank for rank in (CHAPTER, PART) if 2 * ranks.count(rank) > len(layer)), "")


def _largest_share(layer: Layer, layout: Layout) -> float:
    bounds = [0, *(mark.at for mark in layer), len(layout)]
    return max(layout.size(a, b) for a, b in pairwise(bounds)) / layout.size(0, len(layout))


def _spans_the_book(layer: Layer, layout: Layout) -> bool:
    """Numbered stanzas or letters within a story do not."""
    if _rank(layer) == CHAPTER:
        return True
    return len(layer) > 1 and _largest_share(layer, layout) < _even_share(layer)


def _is_finer(layer: Layer, coarse: Layer, layout: Layout) -> bool:
    """Whether `coarse` holds only the title or the parts, and `layer` the chapters."""
    if len(layer) <= len(coarse) and len(coarse) > 1:
        return _rank(layer) == CHAPTER != _rank(coarse) and _largest_share(layer, layout) < _LOPSIDED and 2 * len(layer) > len(coarse)
    if len(coarse) == 1 and (_rank(coarse) != CHAPTER or _rank(layer) == CHAPTER):
        return len(layer) > 1 or _rank(layer) == CHAPTER
    share, coarse_share = (_largest_share(each, layout) for each in (layer, coarse))
    if _rank(layer) == CHAPTER:
        return share <= max(coarse_share, _LOPSIDED)
    if _rank(coarse) == CHAPTER:
        return coarse_share > _LOPSIDED and len(coarse) > 3 and 3 * share < coarse_share
    if _rank(coarse) == PART or coarse_share > _even_share(coarse):
        return share < coarse_share
    if _never_restarts(layer):
        return share < coarse_share
    is_titled = 2 * sum(not mark.number or bool(mark.number.title) for mark in layer) > len(layer)
    is_numbered = 2 * sum(bool(mark.number) for mark in coarse) > len(coarse)
    return is_titled and not is_numbered and share < coarse_share and _nests(coarse, layer, layout)


def openings(chapters: Layer, others: Layer, layout: Layout) -> Layer:
    """Where each chapter starts. A heading with nothing under it joins the next."""
    own = {mark.at: mark for mark in chapters}
    marks = sorted(({mark.at: mark for mark in others} | own).values())
    found: Layer = []
    waiting: Layer = []
    for mark, following in pairwise([*marks, Mark(len(layout), "")]):
        waiting.append(mark)
        is_part = bool(mark.number and mark.number.rank == PART) and mark.at not in own
        first = mark.at + (layout[mark.at] == mark.title)
        is_brief = layout.size(first, following.at) < 200 and not layout.prose(first, following.at)
        if first == following.at or (mark.at not in own and is_brief) or (is_part and layout.size(first, following.at) < _LONGEST_EPIGRAPH):
            continue
        titled = [each for each in waiting if each.at in own] or waiting[-1:]
        named = next((each for each in titled if each.number and each.number.rank != PART), titled[-1])
        found.append(named._replace(at=waiting[0].at))
        waiting = []
    return found
