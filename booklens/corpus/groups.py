"""A corpus's books in the terms of `booklens.splits`."""

from collections.abc import Sequence

from booklens.corpus.authors import author_keys
from booklens.corpus.columns import Columns, categories_in
from booklens.corpus.record import Record, plain_name
from booklens.corpus.survey import Survey
from booklens.splits.groups import BookLinks, Grouping

UNGROUPED = "none"


def grouping_asked(group_by: Grouping | str | None, records: Sequence[Record]) -> Grouping:
    """From `--group-by`. A column adds to the authors, and does not take their place."""
    if isinstance(group_by, Grouping):
        return group_by
    name = plain_name(group_by or "author")
    if name == UNGROUPED:
        return Grouping(authors=False)
    if Columns.of(records).role(name) == "author":
        return Grouping()
    categories_in(records, name)  # refuses an unknown one
    return Grouping(column=name)


def links_of(
    records: Sequence[Record], surveys: Sequence[Survey], column: str | None = None
) -> BookLinks:
    return BookLinks(
        [author_keys(r.source.author or s.author) for r, s in zip(records, surveys, strict=True)],
        [survey.sketch for survey in surveys],
        categories_in(records, column) if column else (),
    )
