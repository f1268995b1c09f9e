"""Refusing metadata that gives the outcome away."""

from collections.abc import Iterator, Sequence
from math import comb

import numpy as np

from booklens.arrays import Array, numbered
from booklens.corpus.columns import Columns
from booklens.corpus.record import Record, plain_name
from booklens.errors import UsageError
from booklens.extraction.columns import Column
from booklens.fusion.dataset import Dataset
from booklens.fusion.metadata_names import is_column
from booklens.plugin.features import Counts, Vector
from booklens.progress import notes
from booklens.scoring.regression import spearman
from booklens.targets.ratings import against_the_cut

_ODDS = 1_000_000  # against a perfect match by chance, before it counts as a copy
_FEWEST_NUMBERS = 10  # 10! is above those odds
_SUSPICIOUS = 0.9  # Spearman's correlation


def check_not_outcome(data: Dataset, name: str, column: str) -> None:
    """By the columns' names. A label is a cut of the rating, so each stands for the other."""
    role = Columns.of(data.records).role
    own, outcome = role(plain_name(column)), role(data.target.column)
    if own == outcome:
        raise UsageError(f"{name} is the outcome itself, so it cannot help to predict it.")
    if {own, outcome} == {"label", "rating"} and _is_cut(data.records):
        raise UsageError(f"{name} gives the outcome away: the label is a cut of the rating.")


def _is_cut(records: Sequence[Record]) -> bool:
    labels, ratings = np.array([(r.label or 0, r.rating) for r in records], float).T
    return bool((np.isfinite(ratings) & ~against_the_cut(labels.astype(int), ratings)).any())


def check_not_derived(data: Dataset, name: str, values: Column) -> None:
    """By the values, for a copy under another name or the number that a label was cut from."""
    for title, cells in _columns(name, values):
        known = np.flatnonzero(cells == cells)
        cells, observed = cells[known], data.observed.take(known)
        if _tells_classes(cells, observed.labels):
            raise _gives_away(title, f"it tells every book's {data.target.column} exactly")
        rated = np.isfinite(observed.ratings)
        if cells.dtype.kind == "f" and len(set(observed.ratings[rated])) >= _FEWEST_NUMBERS:
            strength = abs(spearman(observed.ratings[rated], cells[rated]).value)
            if strength > 0.999:
                raise _gives_away(title, f"it ranks the books as {data.target.number_name} does")
            if strength > _SUSPICIOUS:
                notes.warning(
                    f"{title} follows {data.target.number_name} closely (Spearman {strength:.2f}). "
                    "If one was worked out from the other, the scores mean nothing."
                )


def _gives_away(title: str, how: str) -> UsageError:
    return UsageError(
        f"{title} gives the outcome away: {how}, so one was derived from the other. Leave it out."
    )


def _columns(name: str, values: Sequence[object]) -> Iterator[tuple[str, Array]]:
    """Numbers with NaN, or categories as objects with NaN."""
    first = next(value for value in values if value is not None)
    if isinstance(first, Counts):
        cells = [str(each.names) if isinstance(each, Counts) else np.nan for each in values]
        yield name, np.array(cells, object)
    elif isinstance(first, Vector):
        rows = [each.to_dict() if isinstance(each, Vector) else {} for each in values]
        for column in first.names or ():
            title = name if is_column(name) else f"The column {column!r} of {name}"
            yield title, np.array([row.get(column, np.nan) for row in rows])


def _tells_classes(cells: Array, labels: Array) -> bool:
    """Whether each class has a category, or a range of numbers, to itself."""
    smaller = len(labels) - int(np.bincount(labels).max(initial=0))
    if comb(len(labels), min(smaller, len(labels) - smaller, 50)) < _ODDS:
        return False
    places = numbered(cells.tolist())
    pairs = np.unique([places, labels], axis=1)
    if pairs.shape[1] > places.max() + 1:
        return False
    runs = 1 + np.count_nonzero(np.diff(pairs[1])) if cells.dtype.kind == "f" else pairs.shape[1]
    return bool(runs == len(set(labels.tolist())))
