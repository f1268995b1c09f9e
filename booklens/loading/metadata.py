"""Metadata as inputs: "@year" is a manifest's column, and "@liwc.csv" a table joined by id."""

from collections.abc import Sequence
from math import isnan

from booklens.corpus.authors import Authors, author_keys
from booklens.corpus.columns import Columns, categories_in, quantities_in, values_in
from booklens.corpus.record import Record
from booklens.errors import CorpusError
from booklens.plugin.features import Counts, Feature, Vector


def column_values(
    records: Sequence[Record], column: str, authors: Authors = (), kind: str | None = None
) -> list[Feature | None]:
    """Numbers and dates are vectors, categories are counts, and a blank is no value.

    A trained model gives the `kind` that the column had, since a few new cells may not show it.
    """
    manifest = Columns.of(records)
    if manifest.role(column) == "author":  # also where only the books' files name them
        keys = authors or [author_keys(record.source.author) for record in records]
        return [Counts(dict.fromkeys(own, 1)) if own else None for own in keys]
    if kind == "vector":
        numbers = values_in(records, column, manifest.quantities(column), "numbers or dates")
    elif kind == "counts" or (found := quantities_in(records, column)) is None:
        return [Counts({cell: 1}) if cell else None for cell in categories_in(records, column)]
    else:
        numbers = found
    return [None if isnan(number) else Vector({column: number}) for number in numbers]


def check_filled(name: str, values: Sequence[Feature | None]) -> None:
    if all(value is None for value in values):
        raise CorpusError(f"None of these books has a value of {name}.")
