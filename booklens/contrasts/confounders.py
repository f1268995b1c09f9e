"""What is taken out of a contrast, as columns of a regression."""

from collections.abc import Sequence

import numpy as np
import scipy

from booklens.arrays import Floats, numbered
from booklens.contrasts.features import named_table, rows_with_counts
from booklens.errors import UsageError
from booklens.extraction.columns import Column
from booklens.fusion.dataset import Dataset
from booklens.loading.pool import CORPUS_COLUMN

_MOST_KNOTS = 6
_BOOKS_A_KNOT = 15
_MOST_CATEGORIES = 1_000


def confounders_of(books: Dataset, controls: Sequence[str] = ()) -> dict[str, Floats]:
    """Length, genre, the corpus and each control, by name. One that never varies is left out.

    `controls` are among the dataset's values, such as "@year".
    """
    corpora = () if books.target.column == CORPUS_COLUMN else books.corpora
    found = {
        "length": _spline(np.log([length or np.nan for length in books.lengths])),
        "genre": _indicators("genre", books.genres),
        CORPUS_COLUMN: _indicators(CORPUS_COLUMN, corpora),
    }
    found |= {name[1:]: _control(name[1:], books.values[name]) for name in controls}
    return {name: block for name, block in found.items() if block.size and np.ptp(block, 0).any()}


def _control(name: str, column: Column) -> Floats:
    if len(rows_with_counts(column)):
        return _indicators(name, [str(getattr(value, "names", "")) for value in column])
    ranks = ranked(named_table(column)[1])
    if ranks.shape[1] == 1:
        return _spline(ranks[:, 0])
    # A table's many columns get a slope each: curves would use up the books.
    return np.hstack([np.nan_to_num(ranks) / len(ranks), np.unique(np.isnan(ranks), axis=1)])


def ranked(numbers: Floats) -> Floats:
    """Ranks, with NaN for what is missing. An outlier then counts no more than the next book."""
    return np.asarray(scipy.stats.rankdata(numbers, axis=0, nan_policy="omit"))


def _spline(numbers: Floats) -> Floats:
    """A natural cubic spline, as the chance of meeting a word is far from linear in length.

    A missing number is a category of its own.
    """
    is_known = np.isfinite(numbers)
    known, count = numbers[is_known], np.clip(is_known.sum() // _BOOKS_A_KNOT, 2, _MOST_KNOTS)
    if len(knots := np.unique(known)) > count:
        knots = np.unique(np.quantile(known, np.linspace(0, 1, count), method="nearest"))
    if len(knots) < 2:
        return is_known[:, None].astype(float)
    basis = np.zeros((len(numbers), len(knots)))
    curves = scipy.interpolate.CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    basis[is_known] = curves(known)
    return basis


def _indicators(name: str, cells: Sequence[str]) -> Floats:
    if (count := len(set(cells))) > _MOST_CATEGORIES:
        raise UsageError(
            f"{name} has {count:,} values, and at most {_MOST_CATEGORIES:,} can be taken out. "
            "Join the rare ones."
        )
    return np.equal.outer(numbered(cells), np.arange(count)).astype(float)
