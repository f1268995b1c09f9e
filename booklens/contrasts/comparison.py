"""Testing a modality's features against some outcomes. `contrast` and `explain` both use it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from booklens.arrays import Array, Floats, Indices
from booklens.contrasts.confounders import ranked
from booklens.contrasts.features import blocks_of_whole, rates
from booklens.contrasts.regression import Design, Regression
from booklens.extraction.columns import Column, taken
from booklens.progress import bar
from booklens.text.ngrams import Keys, Vocabulary

FEWEST_UNITS = 5  # behind a feature that is tested


@dataclass(frozen=True)
class Effects:
    """Of one outcome on some features. The arrays have an entry for each.

    Attributes:
        columns: each feature's place among the keys, or the columns of the table.
        books, authors: how many use a counted feature, or have a value of a named one.
        mean_in_group, mean_in_rest: with nothing taken out; of counts, as rates.
    """

    outcome: str
    columns: Indices
    effect: Floats
    margin: Floats
    t: Floats
    p: Floats
    books: Array
    authors: Array
    mean_in_group: Floats
    mean_in_rest: Floats


@dataclass(frozen=True)
class Comparison:
    """What features are tested against. The arrays have an entry for each book.

    Attributes:
        outcomes: by name, 1 for a group's books and 0 for the rest, or else `standard_ranks`.
        units: numbers. Books that share one are not independent, and together weigh as one.
        authors: likewise, to be counted. No unit has books of two.
    """

    outcomes: Mapping[str, Floats]
    confounders: Floats
    units: Indices
    authors: Indices

    @classmethod
    def of(
        cls,
        outcomes: Mapping[str, Floats],
        confounders: Mapping[str, Floats],
        units: Indices,
        authors: Indices | None = None,
    ) -> Self:
        columns = np.hstack([np.empty((len(units), 0)), *confounders.values()])
        return cls(outcomes, columns, units, units if authors is None else authors)

    def take(self, rows: Indices) -> Self:
        outcomes = {name: outcome[rows] for name, outcome in self.outcomes.items()}
        arrays = {name: getattr(self, name)[rows] for name in ("confounders", "units", "authors")}
        return replace(self, outcomes=outcomes, **arrays)

    def design(self) -> Design:
        return Design(self.confounders, self.units)

    def of_counts(self, column: Column, keys: Keys, lengths: Floats | None = None) -> list[Effects]:
        """Roots of rates are compared, so that a word's spread depends less on its mean.

        Every book must have counts. `lengths` are what `lengths_for_rates` gives.
        """
        tally, vocabulary = _Tally(self, len(keys)), Vocabulary(keys)
        with bar("Comparing", len(column)) as advance:
            for rows in blocks_of_whole(self.authors):
                own = None if lengths is None else lengths[rows]
                shares = rates(taken(column, rows), vocabulary, own)
                tally.add(rows, shares, shares.sqrt(), shares.sign())
                advance(len(rows))
        return tally.effects(np.arange(len(keys)))

    def of_table(self, table: Floats) -> Iterator[Effects]:
        """Ranks are compared, each feature's among the books that have a value of it."""
        alike = defaultdict(list)
        for at, is_known in enumerate(np.isfinite(table).T):
            if np.count_nonzero(is_known) >= FEWEST_UNITS and np.ptp(table[is_known, at]):
                alike[is_known.tobytes()].append(at)
        for columns in alike.values():
            rows = np.flatnonzero(np.isfinite(table[:, columns[0]]))
            values, tally = table[:, columns][rows], _Tally(self.take(rows), len(columns))
            tally.add(np.arange(len(rows)), values, ranked(values), np.ones_like(values))
            yield from tally.effects(np.array(columns))


def standard_ranks(numbers: Floats | Sequence[float]) -> Floats:
    """Ranks with a mean of 0 and a standard deviation of 1, so that a slope is like Spearman's."""
    ranks = ranked(np.asarray(numbers, float))
    return np.asarray((ranks - ranks.mean()) / (ranks.std() or 1))


class _Tally:
    """The regressions and the descriptive figures of some features, as the books come in."""

    def __init__(self, comparison: Comparison, width: int) -> None:
        self._comparison, design = comparison, comparison.design()
        outcomes = {name: y for name, y in comparison.outcomes.items() if design.can_test(y)}
        self._regressions = {name: Regression(design, y, width) for name, y in outcomes.items()}
        self._weights = {name: _side_weights(y, design.root**2) for name, y in outcomes.items()}
        self._means = {name: np.zeros((width, 2)) for name in outcomes}
        self._books, self._authors, self._units = np.zeros((3, width), np.int64)

    def add(self, rows: Indices, values: Any, compared: Any, has: Any) -> None:
        """`values` are described, `compared` are tested, and `has` is 1 where a book counts."""
        for name, regression in self._regressions.items():
            regression.add(rows, compared)
            self._means[name] += values.T @ self._weights[name][rows]
        self._books += has.sum(0).astype(np.int64)
        self._authors += _groups_having(self._comparison.authors[rows], has)
        self._units += _groups_having(self._comparison.units[rows], has)

    def effects(self, columns: Indices) -> list[Effects]:
        found, kept = [], self._units >= FEWEST_UNITS
        for name, regression in self._regressions.items():
            fit = regression.estimates()
            tests = columns, fit.effect, fit.margin, fit.t, fit.p
            arrays: list[Array] = [*tests, self._books, self._authors, *self._means[name].T]
            found.append(Effects(name, *(array[kept] for array in arrays)))
        return found


def in_group(outcome: Floats) -> Array:
    """The books of the group. Of a number, those whose rank is above the mean."""
    return np.asarray(outcome > outcome.mean())


def _side_weights(outcome: Floats, weights: Floats) -> Floats:
    sides = np.column_stack([in_group(outcome), ~in_group(outcome)]) * weights[:, None]
    return np.asarray(sides / sides.sum(0))


def _groups_having(groups: Indices, has: Any) -> Array:
    members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    return np.asarray(((members @ has) > 0).sum(0))
