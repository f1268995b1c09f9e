"""A book from start to end: its sections, and its passages as the model rates them."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from booklens.arrays import Floats, Indices, evenly_spaced
from booklens.model.model import Model
from booklens.text.book import Book

_NUMERAL = re.compile(r"(\d+|[IVXLC]+)\.?")
_PASSAGE_WORDS = 200
_MOST_PASSAGES = 400
_FEWEST_PASSAGES = 6
_MOST_SECTIONS = 60
_SHORTEST_SECTION = 300  # tokens; a shorter one's figures are noise
_LARGEST_CHAPTER = 0.5  # of the book; with a larger one, the headings that were found mislead


@dataclass(frozen=True)
class Sections:
    """Chapters where the book has them, else equal parts. `bounds` are in tokens."""

    titles: list[str]
    bounds: Indices
    are_chapters: bool

    @classmethod
    def of(cls, book: Book) -> "Sections":
        size, offset = len(book.tokens), 0
        starts: list[int] = []
        titles: list[str] = []
        shortest = max(_SHORTEST_SECTION, size / _MOST_SECTIONS / 3)
        for chapter in book.chapters:
            offset = book.text.find(chapter.text, offset)
            start = int(np.searchsorted(book.tokens.starts, offset))
            offset += len(chapter.text)
            if starts and start - starts[-1] < shortest:  # too short to stand alone
                titles[-1] = titles[-1] or chapter.title
            elif size - start >= shortest:
                starts.append(start)
                titles.append(chapter.title)
        bounds = np.array([0, *starts[1:], size])
        if len(starts) >= 3 and np.diff(bounds).max() < _LARGEST_CHAPTER * size:
            step = -(-len(starts) // _MOST_SECTIONS)
            named = [
                f"Chapter {title}" if _NUMERAL.fullmatch(title) else title or "Opening"
                for title in titles[::step]
            ]
            return cls(named, np.append(bounds[:-1:step], size), True)
        bounds = np.linspace(0, size, np.clip(size // 1500, 3, 20) + 1).astype(np.int64)
        shares = pairwise(np.round(100 * bounds / size))
        return cls([f"{low:.0f}% to {high:.0f}%" for low, high in shares], bounds, False)

    def means(self, values: ArrayLike, middles: Floats | None = None) -> Floats:
        """Each section's mean of values that stand at even steps, or around the given tokens."""
        steps = np.asarray(values, float)
        steps = np.where(np.isfinite(steps), steps, np.nanmean(steps))
        size = self.bounds[-1]
        edges = np.linspace(0, size, len(steps) + 1)
        if middles is not None:
            edges[1:-1] = (middles[1:] + middles[:-1]) / 2
        totals = np.interp(self.bounds, edges, np.append(0, np.cumsum(steps * np.diff(edges))))
        return np.asarray(np.diff(totals) / np.maximum(np.diff(self.bounds), 1))

    def title_at(self, token: float) -> str:
        return self.titles[np.searchsorted(self.bounds, token, "right") - 1]


@dataclass(frozen=True)
class RatedPassages:
    """`scores` are standard scores within the book: a passage is too short for a probability."""

    texts: list[str]
    middles: Floats
    scores: Floats


def rated_passages(
    model: Model, book: Book, genre_weights: Floats, shown: object
) -> RatedPassages | None:
    bounds, texts = book.passage_bounds(_PASSAGE_WORDS), book.passages(_PASSAGE_WORDS)
    rows = evenly_spaced(len(texts), _MOST_PASSAGES)
    if len(rows) < _FEWEST_PASSAGES or not model.reads_text:
        return None
    batch = model.encode([Book(texts[row]) for row in rows])
    prediction = model.predict_encoded(batch.encoded, np.repeat(genre_weights, len(rows), 0))
    judged = [at for at in range(len(rows)) if at not in batch.faults]
    chances = model.target.estimate(prediction, shown)[judged].clip(1e-6, 1 - 1e-6)
    if len(judged) < _FEWEST_PASSAGES or np.ptp(chances) < 1e-6:
        return None
    rows, logits = rows[judged], np.log(chances / (1 - chances))
    # Passages end with a sentence, and so differ in length, which is none of their merit.
    known = np.column_stack([np.ones(len(rows)), np.log(np.diff(bounds)[rows])])
    scores = logits - known @ np.linalg.lstsq(known, logits)[0]
    middles = (bounds[rows] + bounds[rows + 1]) / 2
    return RatedPassages([texts[row] for row in rows], middles, scores / (scores.std() or 1.0))
