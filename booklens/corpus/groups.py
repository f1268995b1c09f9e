"""Which books must stay on one side of a split: an author's, and those that share text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from booklens.arrays import Indices
from booklens.corpus.authors import author_keys
from booklens.corpus.columns import Columns, categories_in
from booklens.corpus.record import Record, plain_name
from booklens.corpus.survey import Survey
from booklens.text.overlap import overlapping

UNGROUPED = "none"
FEWEST_GROUPS = 5


@dataclass(frozen=True)
class Grouping:
    """What keeps books together."""

    authors: bool = True
    overlaps: bool = True
    column: str | None = None

    @classmethod
    def asked(cls, group_by: str | None, records: Sequence[Record]) -> Grouping:
        """From `--group-by`. A column adds to the authors, and does not take their place."""
        name = plain_name(group_by or "author")
        if name == UNGROUPED:
            return cls(authors=False)
        if name == "author" or Columns.of(records).role(name) == "author":
            return cls()
        categories_in(records, name)  # refuses an unknown one
        return cls(column=name)

    def loosened(self) -> list[Grouping]:
        """Itself, and then what to settle for where it leaves too few groups."""
        steps = (
            replace(self, authors=authors and self.authors, overlaps=overlaps)
            for authors in (True, False)
            for overlaps in (True, False)
        )
        return list(dict.fromkeys(steps))


class Kinship:
    """The authors of some books, and the text that they share."""

    def __init__(self, records: Sequence[Record], surveys: Sequence[Survey]) -> None:
        self.records = records
        self.authors = [author_keys(survey.author) for survey in surveys]
        self.sketches = [survey.sketch for survey in surveys]

    @cached_property
    def overlaps(self) -> list[tuple[int, int, float]]:
        return overlapping(self.sketches)

    def ties(self, grouping: Grouping) -> list[list[str]]:
        """For each book, the names of the authors and the like that tie it to others."""
        ties = [[f"author:{key}" for key in keys if grouping.authors] for keys in self.authors]
        if grouping.column:
            cells = categories_in(self.records, grouping.column)
            for own, cell in zip(ties, cells, strict=True):
                own += [f"{grouping.column}:{cell}"] if cell else []
        return ties

    def groups(self, grouping: Grouping) -> Indices:
        """Each book's group, numbered in the order of their first books."""
        first: dict[str, int] = {}
        links = [
            (first.setdefault(tie, at), at)
            for at, own in enumerate(self.ties(grouping))
            for tie in own
        ]
        links += [(a, b) for a, b, _ in self.overlaps] if grouping.overlaps else []
        return _components(len(self.records), links)

    def enough_groups(self, grouping: Grouping) -> Indices:
        """The same, keeping less together where there would be too few groups to divide."""
        choices = (self.groups(each) for each in grouping.loosened())
        enough = (groups for groups in choices if groups.max(initial=0) + 1 >= FEWEST_GROUPS)
        return next(enough, np.arange(len(self.records)))


def _components(count: int, links: Iterable[tuple[int, int]]) -> Indices:
    from scipy.sparse import coo_array, csgraph

    ends = np.array(list(links), np.int32).reshape(-1, 2).T
    graph = coo_array((np.ones(ends.shape[1]), tuple(ends)), (count, count))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1], np.int64)
