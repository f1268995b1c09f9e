"""Whether the labels are a cut of the ratings, so that a method may learn from those."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from booklens.arrays import Indices
from booklens.errors import counted, some
from booklens.progress import notes

_MOST_EXCEPTIONS = 0.1  # of a class, or one book


def against_the_cut(labels: Indices, ratings: NDArray[np.float64]) -> NDArray[np.bool_]:
    """The rated books whose label is on the wrong side of the cut that fits the most books.

    If those are more than a few, the labels stand for something else, and it is every rated book.
    """
    is_rated = np.isfinite(ratings)
    below, above = (np.sort(ratings[is_rated & (labels == label)]) for label in (0, 1))
    if not (len(below) and len(above)):
        return np.zeros(len(labels), bool)
    cuts = np.unique(above)
    too_high, too_low = len(below) - np.searchsorted(below, cuts), np.searchsorted(above, cuts)
    best = np.argmin(too_high + too_low)
    for exceptions, books in ((too_high[best], below), (too_low[best], above)):
        if exceptions > max(1, _MOST_EXCEPTIONS * len(books)) or exceptions == len(books):
            return is_rated
    return np.asarray(is_rated & ((ratings >= cuts[best]) != (labels == 1)))


def note_ratings_left_out(
    ids: Sequence[str], labels: Indices, ratings: NDArray[np.float64]
) -> None:
    exceptions = list(compress(ids, against_the_cut(labels, ratings)))
    if exceptions and len(exceptions) == np.isfinite(ratings).sum():
        notes.warning("The labels are no cut of the ratings, so training uses the labels alone.")
    elif exceptions:
        notes.warning(
            f"The label contradicts the rating of {counted(len(exceptions), 'book')} "
            f"({some(exceptions)}). Training uses only the label of such a book."
        )
