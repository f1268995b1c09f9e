"""The model's score for each passage of a book, and the passages that stand out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from booklens.arrays import Floats, evenly_spaced
from booklens.model.model import Model
from booklens.pages.report.formatting import shortened
from booklens.pages.report.segments import Segments
from booklens.targets.wording import Wording
from booklens.text.book import Book

_WORDS = 200
_FEWEST, _MOST = 6, 400
_QUOTED = 2  # of each extreme


@dataclass(frozen=True)
class ScoredPassages:
    """`scores` are z-scores within the book: a passage is too short for a prediction of its own."""

    texts: list[str]
    middles: Floats
    scores: Floats

    def extremes(self, segments: Segments) -> Iterator[list[tuple[str, str]]]:
        """The place and the text of the highest few, and then of the lowest."""
        order = np.argsort(-self.scores, kind="stable")
        for rows in (order, order[::-1]):
            yield [
                (segments.place_of(self.middles[at]), shortened(self.texts[at], 2500))
                for at in rows[: min(_QUOTED, len(rows) // _FEWEST)]
            ]


def scored_passages(
    model: Model, book: Book, genre_weights: Floats, wording: Wording
) -> ScoredPassages | None:
    bounds, texts = book.passage_bounds(_WORDS), book.passages(_WORDS)
    rows = evenly_spaced(len(texts), _MOST)
    if len(rows) < _FEWEST or not model.reads_text:
        return None
    starts, ends = book.tokens.starts[bounds[rows]], book.tokens.ends[bounds[rows + 1] - 1]
    passages = list(map(book.excerpt, starts.tolist(), ends.tolist()))
    batch = model.encode(passages)
    prediction = model.predict_encoded(batch.encoded, np.repeat(genre_weights, len(rows), 0))
    scored = [at for at in range(len(rows)) if at not in batch.faults]
    rows, scores = rows[scored], wording.score(wording.estimate(prediction)[scored])
    if len(rows) < _FEWEST or np.ptp(scores) <= 1e-6 * np.abs(scores).max():
        return None
    # Passages end with a sentence, and so differ in length. Its effect is regressed out.
    known = np.column_stack([np.ones(len(rows)), np.log(np.diff(bounds)[rows])])
    scores = scores - known @ np.linalg.lstsq(known, scores)[0]
    middles = (bounds[rows] + bounds[rows + 1]) / 2
    return ScoredPassages([texts[row] for row in rows], middles, scores / (scores.std() or 1.0))
