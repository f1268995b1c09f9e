"""Choosing, among all a book's headings, those that open its chapters."""

from bisect import bisect_left
from itertools import pairwise

import numpy as np

from booklens.text.division.marks import Layer, Mark, most
from booklens.text.layout import Layout
from booklens.text.numbering import CHAPTER, PART, numbered

_LOPSIDED = 0.5  # of the book in one piece
_LONGEST_EPIGRAPH = 1_000  # characters between a part's heading and its first chapter
_LONGEST_SUBTITLE = 200
_EARLY = 0.25  # of the book


class _Level:
    """What a layer of headings looks like as a whole."""

    def __init__(self, marks: Layer, layout: Layout, is_marked: bool = False) -> None:
        self.marks, self.is_marked = marks, is_marked
        ranks = (rank for rank in (CHAPTER, PART) if most(m.rank == rank for m in marks))
        self.rank = next(ranks, "")
        bounds = layout.starts[[0, *(mark.at for mark in marks), -1]]
        self.largest_share = float(np.diff(bounds).max() / max(bounds[-1], 1))
        self.is_lopsided = self.largest_share > max(_LOPSIDED, 1.6 / max(len(marks), 2))
        numbers = [mark.value for mark in marks if mark.number]
        self.is_numbered = 2 * len(numbers) > len(marks)
        self.restarts = sum(0 < b <= 2 and b < a for a, b in pairwise(numbers))
        self.counts_on = self.is_numbered and not self.restarts

    def __len__(self) -> int:
        return len(self.marks)

    @property
    def spans_the_book(self) -> bool:
        """Numbered stanzas or letters within a story do not."""
        return self.rank == CHAPTER or (len(self) > 1 and not self.is_lopsided)


class Outline:
    """Layers of headings are added from the largest divisions to the smallest.

    Attributes:
        outer: the headings of the divisions that are larger than chapters.
        brief: those such as "Letter 1" that count through only some of the book.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout, self._level = layout, _Level([], layout)
        self.outer: Layer = []
        self.brief: Layer = []

    @property
    def chapters(self) -> Layer:
        return self._level.marks

    def add(self, layer: Layer, is_marked: bool = False) -> None:
        if not layer:
            return
        level = _Level(layer, self._layout, is_marked)
        if not (is_marked or level.spans_the_book):
            self.brief += [m for m in layer if m.number and m.number.has_keyword and not m.rank]
        elif not self.chapters or self._holds_chapters(level):
            self._descend(level)
        elif level.rank == PART:
            self.outer += layer

    def add_listed(self, layer: Layer, lists_chapters: bool) -> None:
        """The titles in a typed contents list. Numbers that start again under them are sections."""
        listed, level = _Level(layer, self._layout), self._level
        if len(listed) < 2 or not listed.spans_the_book:
            return
        places = {mark.at for mark in layer}
        are_their_titles = most(m.at in places or m.at + 1 in places for m in level.marks)
        parts = level.marks if level.rank == PART else self.outer
        # One story of a collection may be in parts.
        is_in_parts = bool(parts) and self._layout.share(0, parts[0].at) < _EARLY
        if self.is_lacking and (len(listed) > len(level) or level.is_lopsided):
            self._descend(listed)
        elif level.is_marked or are_their_titles or (is_in_parts and level.restarts <= len(parts)):
            return
        elif lists_chapters and level.rank == CHAPTER:  # an omnibus
            self.outer += layer
        elif len(listed) > 2 or level.is_lopsided:
            self._level = listed
        if self._level is listed and not (is_in_parts or level.is_marked):
            self.outer = []

    def take_in_numbers(self) -> None:
        """Where a line such as "2" stands above most titles, it opens the chapter."""
        layout = self._layout
        above = [
            numbered(layout[at - 1]) if at and not number and layout.sizes[at - 1] < 30 else None
            for at, _, number, _ in self.chapters
        ]
        if most(number and not number.title and number.rank != PART for number in above):
            marks = zip(self.chapters, above, strict=True)
            moved = [Mark(m.at - 1, m.title, number) if number else m for m, number in marks]
            self._level = _Level(moved, layout, self._level.is_marked)

    @property
    def is_lacking(self) -> bool:
        """Whether the chapters are yet to be found."""
        level = self._level
        if level.rank == CHAPTER and level.counts_on:
            return False
        return len(level) < 2 or level.rank == PART or level.is_lopsided

    @property
    def is_settled(self) -> bool:
        """Whether one run of numbers covers the book, so that a contents list can add nothing."""
        level = self._level
        if self.is_lacking or not level.counts_on:
            return False
        starts_early = self._layout.share(0, level.marks[0].at) < _EARLY
        is_even = level.largest_share < 1.5 / len(level)
        return level.is_marked or (starts_early and (is_even or len(level) > 5))

    def _descend(self, level: _Level) -> None:
        if self._level.is_marked or self._level.rank == PART or self._nests(level):
            self.outer += self.chapters
        self._level = level

    def _holds_chapters(self, fine: _Level) -> bool:
        """Whether the level so far is only the title or the parts, and `fine` the chapters."""
        coarse = self._level
        if len(coarse) == 1 and (coarse.rank != CHAPTER or fine.rank == CHAPTER):
            return len(fine) > 1 or fine.rank == CHAPTER
        if len(fine) <= len(coarse):
            is_comparable = 2 * len(fine) > len(coarse) and fine.largest_share < _LOPSIDED
            return fine.rank == CHAPTER != coarse.rank and is_comparable
        if fine.rank == CHAPTER:
            return fine.largest_share <= max(coarse.largest_share, _LOPSIDED)
        if coarse.rank == CHAPTER:
            is_partial = coarse.is_lopsided and len(coarse) > 3
            return is_partial and 3 * fine.largest_share < coarse.largest_share
        if fine.largest_share >= coarse.largest_share:
            return False
        if coarse.rank == PART or coarse.is_lopsided or fine.counts_on:
            return True
        is_titled = most(not mark.number or mark.number.title for mark in fine.marks)
        return is_titled and not coarse.is_numbered and self._nests(fine)

    def _nests(self, fine: _Level) -> bool:
        """Whether most of the headings so far have one of `fine` straight under them."""
        layout = self._layout
        places = [*(mark.at for mark in fine.marks), len(layout)]
        return most(
            (under := places[bisect_left(places, at + 1)]) < stop
            and layout.prose(at + 1, under) < _LONGEST_EPIGRAPH
            for at, stop in pairwise([*(mark.at for mark in self.chapters), len(layout)])
        )


def openings(chapters: Layer, others: Layer, layout: Layout) -> Layer:
    """Where each chapter starts. A heading with nothing under it joins the next."""
    own = {mark.at: mark for mark in chapters}
    marks = {mark.at: mark for mark in others} | own
    found: Layer = []
    waiting: Layer = []
    for at, stop in pairwise([*sorted(marks), len(layout)]):
        waiting.append(mark := marks[at])
        first = at + (int(layout.sizes[at]) == len(mark.title))
        if first == stop or (at not in own and _only_announces(mark, first, stop, layout)):
            continue
        if len(waiting) == 1:
            found.append(waiting.pop())
            continue
        titled = [each for each in waiting if each.at in own] or waiting[-1:]
        named = next((each for each in titled if each.number and each.rank != PART), titled[-1])
        found.append(Mark(waiting[0].at, named.title, named.number))
        waiting = []
    return found


def _only_announces(mark: Mark, first: int, stop: int, layout: Layout) -> bool:
    if mark.rank == PART:
        return layout.size(first, stop) < _LONGEST_EPIGRAPH
    return layout.size(first, stop) < _LONGEST_SUBTITLE and not layout.prose(first, stop)
