"""Which books must stay on one side of a split: an author's, and those that share text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from booklens.arrays import Indices
from booklens.text.overlap import Sketch, overlapping

FEWEST_GROUPS = 5


@dataclass(frozen=True)
class Grouping:
    """What keeps books together: their authors, shared text, and a column such as "series"."""

    authors: bool = True
    overlaps: bool = True
    column: str | None = None

    def loosened(self) -> list[Grouping]:
        """Itself, and then the fallbacks for when it leaves too few groups."""
        steps = (
            replace(self, authors=authors and self.authors, overlaps=overlaps)
            for authors in (True, False)
            for overlaps in (True, False)
        )
        return list(dict.fromkeys(steps))


@dataclass(frozen=True)
class BookLinks:
    """For each book, its authors' keys, a sketch of its text, and its grouping column's cell."""

    authors: Sequence[tuple[str, ...]]
    sketches: Sequence[Sketch] = ()
    cells: Sequence[str] = ()

    def take(self, rows: Indices) -> BookLinks:
        columns = self.authors, self.sketches, self.cells
        return BookLinks(*(each and [each[row] for row in rows] for each in columns))  # type: ignore[arg-type]

    @cached_property
    def overlaps(self) -> list[tuple[int, int, float]]:
        return overlapping(self.sketches) if self.sketches else []

    def group_keys(self, grouping: Grouping) -> list[list[str]]:
        """For each book, the keys that put it in one group with every other book that has one."""
        keys = [[f"author:{key}" for key in own if grouping.authors] for own in self.authors]
        if grouping.column:
            for own, cell in zip(keys, self.cells, strict=True):
                own += [f"{grouping.column}:{cell}"] if cell else []
        return keys

    def groups(self, grouping: Grouping) -> Indices:
        """Each book's group, numbered in the order of their first books."""
        first: dict[str, int] = {}
        edges = [
            (first.setdefault(key, at), at)
            for at, own in enumerate(self.group_keys(grouping))
            for key in own
        ]
        edges += [(a, b) for a, b, _ in self.overlaps] if grouping.overlaps else []
        return _connected_components(len(self.authors), edges)

    def enough_groups(self, grouping: Grouping) -> Indices:
        """The same, keeping less together where there would be too few groups to divide."""
        choices = (self.groups(each) for each in grouping.loosened())
        enough = (groups for groups in choices if groups.max(initial=0) + 1 >= FEWEST_GROUPS)
        return next(enough, np.arange(len(self.authors)))


def _connected_components(count: int, edges: Iterable[tuple[int, int]]) -> Indices:
    from scipy.sparse import coo_array, csgraph

    ends = np.array(list(edges), np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(ends.shape[1]), tuple(ends)), (count, count))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1], np.int64)
