"""A book divided into chapters or equal parts, for the charts and to say where a passage is."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from booklens.arrays import Floats, Indices
from booklens.pages.report.formatting import shortened
from booklens.text.book import Book

_NUMERAL = re.compile(r"(\d+|[IVXLC]+)\.?")
_MOST_SEGMENTS = 60
_SHORTEST_SEGMENT = 300  # tokens; a shorter one's figures are noise
_LARGEST_CHAPTER = 0.5  # of the book; with a larger one, the headings that were found mislead


@dataclass(frozen=True)
class Segments:
    """Chapters where the book has them, else equal parts. `bounds` are in tokens."""

    titles: list[str]
    bounds: Indices
    are_chapters: bool

    @classmethod
    def of(cls, book: Book) -> "Segments":
        size = len(book.tokens)
        starts: list[int] = []
        titles: list[str] = []
        shortest = max(_SHORTEST_SEGMENT, size / _MOST_SEGMENTS / 3)
        for chapter in book.chapters:
            start = int(np.searchsorted(book.tokens.starts, chapter.start))
            if starts and start - starts[-1] < shortest:  # too short to stand alone
                titles[-1] = titles[-1] or chapter.title
            elif size - start >= shortest:
                starts.append(start)
                titles.append(chapter.title)
        bounds = np.array([0, *starts[1:], size])
        if len(starts) >= 3 and np.diff(bounds).max() < _LARGEST_CHAPTER * size:
            step = -(-len(starts) // _MOST_SEGMENTS)
            named = [
                f"Chapter {title}" if _NUMERAL.fullmatch(title) else title or "Opening"
                for title in titles[::step]
            ]
            return cls(named, np.append(bounds[:-1:step], size), True)
        bounds = np.linspace(0, size, np.clip(size // 1500, 3, 20) + 1).astype(np.int64)
        shares = pairwise(np.round(100 * bounds / size))
        return cls([f"{low:.0f}% to {high:.0f}%" for low, high in shares], bounds, False)

    def means(self, values: ArrayLike, middles: Floats | None = None) -> Floats:
        """Each segment's mean of values that stand at even steps, or around the given tokens."""
        steps = np.asarray(values, float)
        steps = np.where(np.isfinite(steps), steps, np.nanmean(steps))
        size = self.bounds[-1]
        edges = np.linspace(0, size, len(steps) + 1)
        if middles is not None:
            edges[1:-1] = (middles[1:] + middles[:-1]) / 2
        totals = np.interp(self.bounds, edges, np.append(0, np.cumsum(steps * np.diff(edges))))
        return np.asarray(np.diff(totals) / np.maximum(np.diff(self.bounds), 1))

    def place_of(self, token: float) -> str:
        way = f"{token / self.bounds[-1]:.0%} of the way through"
        title = self.titles[np.searchsorted(self.bounds, token, "right") - 1]
        return f"{shortened(title, 60)} · {way}" if self.are_chapters else way

    def in_words(self, at: int) -> str:
        title = self.titles[at]
        return f"in “{shortened(title, 50)}”" if self.are_chapters else f"from {title} of the way"
