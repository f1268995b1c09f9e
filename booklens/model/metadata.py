"""The metadata of new books, for a model that has inputs such as "@year"."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from booklens.corpus.authors import author_keys
from booklens.corpus.cells import cell_of
from booklens.corpus.columns import Columns
from booklens.corpus.record import Record
from booklens.errors import CorpusError, ReadError, counted, unknown
from booklens.fusion.metadata_names import LEVEL, column_of, is_table
from booklens.fusion.pipeline import Pipeline
from booklens.loading.joined_tables import JoinedTable, table_path
from booklens.loading.metadata import column_values
from booklens.plugin.features import Feature
from booklens.progress import notes

Given = Mapping[str, object]
"""By column, its value for all the books; or by a table's name, its path."""

Placed = tuple[Record, Path]
"""A book, and the folder of its manifest or else of its file."""


def metadata_for(
    model: Pipeline, books: Sequence[Placed], given: Given | None = None
) -> dict[str, list[Feature | None]]:
    """From each book's manifest row, and else from what is `given`."""
    typed = {column_of(f"@{key.removeprefix('@')}"): each for key, each in (given or {}).items()}
    known = list(map(column_of, model.metadata))
    if odd := [name for name in typed if name not in known]:
        raise unknown("metadata", odd[0], known, "" if known else "This model takes none.")
    found = {}
    for name in model.metadata:
        read = _table_values if is_table(name) else _column_values
        found[name] = read(model, name, books, cell_of(typed.get(column_of(name))))
        if (lacking := found[name].count(None)) and name != LEVEL:
            what, where = (
                ("PATH", "beside the books") if is_table(name) else ("VALUE", "in a manifest")
            )
            notes.warning(
                f"The model takes {name[1:]}, and goes without it for {counted(lacking, 'book')}. "
                f"Give it {where}, or with --metadata {name[1:]}={what}."
            )
    return found


def _column_values(
    model: Pipeline, name: str, books: Sequence[Placed], cell: str
) -> list[Feature | None]:
    column, kind = column_of(name), model.encoding.parts[name].kind
    (cells,) = Columns({column: [cell]}).rows()

    def value(record: Record) -> Feature | None:
        if column == "author":
            author = record.source.author or cell or _author_in_file(record)
            return column_values([record], column, [author_keys(author)])[0]
        if record.columns.get(column, record.genre if column == "genre" else ""):
            return column_values([record], column, kind=kind)[0]
        return column_values([replace(record, columns=cells)], column, kind=kind)[0]

    return [value(record) for record, _ in books]


def _author_in_file(record: Record) -> str:
    with suppress(ReadError):  # predicting will say why
        return record.source.open().author
    return ""


def _table_values(
    model: Pipeline, name: str, books: Sequence[Placed], typed: str
) -> list[Feature | None]:
    """Never from the table that training had: other books may have the same ids."""
    needed = model.encoding.parts[name].encoder.state["columns"]

    @cache
    def table_in(folder: Path) -> JoinedTable | None:
        if not (typed or (folder / name[1:]).is_file()):
            return None
        table = JoinedTable.read(table_path(typed, Path()) if typed else folder / name[1:])
        if lacking := [column for column in needed if column not in table.names]:
            raise CorpusError(f"{table.path} has no numbers under {lacking[0]!r}, as training had.")
        places = list(map(table.names.index, needed))
        return replace(table, names=needed, values=table.values[:, places])

    tables = [table_in(Path() if typed else folder) for _, folder in books]
    pairs = zip(tables, books, strict=True)
    return [table.value(table.row_of(record)) if table else None for table, (record, _) in pairs]
