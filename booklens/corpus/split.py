"""The test books of a corpus whose manifest marks none."""

from collections.abc import Callable, Container, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from booklens.corpus.groups import grouping_asked, links_of
from booklens.corpus.record import Record
from booklens.corpus.survey import Survey
from booklens.splits.groups import Grouping
from booklens.splits.holdout import draw_test_books

Surveyor = Callable[[Sequence[Record]], list[Survey]]


class DrawnTests(Container[object]):
    """Their ids. They are drawn at first use, since that takes every text."""

    def __init__(
        self, records: Sequence[Record], group_by: Grouping | str | None, survey: Surveyor
    ) -> None:
        self._records, self._group_by, self._survey = records, group_by, survey

    def __contains__(self, book_id: object) -> bool:
        return book_id in self.ids

    @cached_property
    def ids(self) -> frozenset[str]:
        records, splits = self._records, np.array([record.split for record in self._records])
        if "test" in splits or "" not in splits:
            return frozenset()
        ids, grouping = [record.id for record in records], grouping_asked(self._group_by, records)
        links = links_of(records, self._survey(records), grouping.column)
        return frozenset(compress(ids, draw_test_books(ids, splits != "", links, grouping)))
