"""Adding metadata to a dataset, as inputs and as controls."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from booklens.corpus.columns import Columns
from booklens.errors import CorpusError, UsageError
from booklens.extraction.columns import Column
from booklens.fusion.dataset import Dataset
from booklens.fusion.metadata_names import (
    LEVEL,
    column_of,
    is_column,
    is_metadata,
    is_table,
    metadata_name,
)
from booklens.loading.joined_tables import JoinedTable, note_unjoined, table_path
from booklens.loading.leakage import check_not_derived, check_not_outcome
from booklens.loading.metadata import check_filled, column_values
from booklens.loading.pool import CORPUS_COLUMN, Pool
from booklens.plugin.features import Feature


def with_metadata(pool: Pool, data: Dataset, controls: Sequence[str]) -> Dataset:
    """A column among the inputs is a control too. A table is one only if it is named as one.

    Pooled corpora get the corpus as an input and a control, which gives each its own level.
    """
    if not data:
        return data  # training will say so
    role = Columns.of(data.records).role

    def named(each: str) -> str:
        """An input goes by its role, so that "@writer" is found in a manifest with "author"."""
        name = metadata_name(each)
        ours = role(column := column_of(name)) if each in typed and is_column(name) else ""
        return f"@{ours}" if ours and ours != column else name

    joined = [each.split("+") for each in data.inputs]
    typed = [name for names in joined for name in names if is_metadata(name)]
    controlled = [f"@{name.removeprefix('@')}" for name in controls]
    values: dict[str, Column] = {}
    given: dict[str, str] = {}
    for each in dict.fromkeys([*typed, *controlled]):
        name = named(each)
        if given.setdefault(name, each) != each and is_table(name):
            raise UsageError(f"Two tables are called {name[1:]}. Rename one.")
        title = name if each in typed else f"--control {name[1:]}"
        values[name] = _values(pool, data, each, title)
        if each in typed:
            check_filled(name, values[name])
            check_not_derived(data, name, values[name])
    names = [*map(named, controlled), *(n for n in values if not is_table(n))]
    inputs = ["+".join(map(named, each)) for each in joined]
    if pool.is_pooled and data.target.column != CORPUS_COLUMN:
        values[LEVEL] = column_values(data.records, CORPUS_COLUMN, kind="counts")
        names, inputs = [*names, LEVEL], [*inputs, LEVEL]
    inputs, names = list(dict.fromkeys(inputs)), list(dict.fromkeys(names))
    return replace(data, values={**data.values, **values}, inputs=inputs, controls=names)


def _values(pool: Pool, data: Dataset, typed: str, title: str) -> Column:
    if not is_table(typed):
        check_not_outcome(data, title, column := column_of(typed))
        if Columns.of(data.records).role(column) == "label":  # it may be in no column
            labels = [{"label": "" if r.label is None else str(r.label)} for r in data.records]
            records = [replace(r, columns=c) for r, c in zip(data.records, labels, strict=True)]
            return column_values(records, "label", kind="counts")
        return column_values(data.records, column, data.links.authors)
    values = table_values(pool, data, typed[1:])
    for column in next((getattr(each, "names", ()) for each in values if each), ()):
        check_not_outcome(data, f"The column {column!r} of {typed[1:]}", column)
    return values


def table_values(pool: Pool, data: Dataset, typed: str) -> list[Feature | None]:
    """Each corpus may have a table of its own under this name, or all may share one."""
    read, values = cache(JoinedTable.read), list[Feature | None]()
    owners: dict[tuple[Path, int], str] = {}
    for member, records in pool.parts(data.records):
        table = read(table_path(typed, member.corpus.folder).resolve())
        rows = [table.row_of(record, member.name) for record in records]
        if all(row is None for row in rows):
            raise CorpusError(
                f"No id in {table.path} is a book's in {member.name}. It has such as "
                f"{next(iter(table.rows), '')!r}, and the books such as {records[0].id!r}."
            )
        for record, row in zip(records, rows, strict=True):
            own = f"{member.name}/{record.id}"
            if row is not None and (other := owners.setdefault((table.path, row), own)) != own:
                raise CorpusError(
                    f"One row of {table.path} fits both {other} and {own}. Give it those ids."
                )
        values += map(table.value, rows)
    note_unjoined(Path(typed).name, data.ids, values)
    return values
