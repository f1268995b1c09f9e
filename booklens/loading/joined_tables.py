"""A table of another tool's features, such as LIWC's, joined to books by id."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from booklens.arrays import Floats
from booklens.corpus.cells import is_blank, spreadsheet_error
from booklens.corpus.columns import Columns, distinct_values
from booklens.corpus.record import Record, plain_id
from booklens.corpus.sheets import Sheet, header_key, read_sheet
from booklens.errors import CorpusError, UsageError, counted, some
from booklens.plugin.features import Feature, Vector
from booklens.progress import notes

_KEYS = ("id", "bookid", "docid", "filename", "file", "path", "document", "book")
_ROW_NUMBERS = ("", "unnamed0", "index")  # as pandas and R write them


def table_path(typed: str, folder: Path) -> Path:
    """Beside the corpus, or else from the current folder."""
    places = [folder / Path(typed).expanduser(), Path(typed)]
    if not (found := next(filter(Path.is_file, places), None)):
        raise UsageError(f"There is no table {typed}, in {folder.resolve()} or the current folder.")
    return found


@dataclass(frozen=True)
class JoinedTable:
    """`rows` gives each id's row of `values`, whose columns have `names`."""

    path: Path
    names: list[str]
    values: Floats
    rows: dict[str, int]

    @classmethod
    def read(cls, path: Path) -> "JoinedTable":
        sheet, key = _sheet_and_key(path)
        rows: dict[str, int] = {}
        for at, cell in enumerate(sheet.column(key)):
            if cell and rows.setdefault(plain_id(str(cell)), at) != at:
                raise CorpusError(f"{path} has two rows for {cell!r}. It needs one for each book.")
        # A program may have saved the id 12 as 12.0.
        rows = {re.sub(r"(?<=\d)[.,]0+$", "", key): at for key, at in rows.items()} | rows
        headers = {
            at: header
            for at, header in enumerate(sheet.header)
            if at != key and header_key(header) not in _ROW_NUMBERS
        }
        if len(set(headers.values())) < len(headers):
            twice = next(h for h in headers.values() if sheet.header.count(h) > 1)
            raise CorpusError(f"{path} has two columns named {twice!r}. Rename one.")
        table = Columns({header: sheet.column(at) for at, header in headers.items()})
        found = {name: each for name in table.cells if (each := _numbers(path, table, name))}
        if words := [name for name in table.cells if name not in found]:
            notes.warning(f"Of {path.name}, leaving out what holds no numbers: {some(words)}.")
        if not found:
            raise CorpusError(f"{path} has no column of numbers beside its ids.")
        return cls(path, list(found), np.array(list(found.values())).T, rows)

    def row_of(self, record: Record, corpus: str = "") -> int | None:
        """By the book's id, which may be after its corpus's name, or else by its file's name."""
        file = plain_id(record.source.path.name)
        keys = f"{corpus}/{record.id}", record.id, record.columns.get("path", file), file
        return next((self.rows[key] for key in keys if key in self.rows), None)

    def value(self, row: int | None) -> Feature | None:
        if row is None or np.isnan(self.values[row]).all():
            return None
        return Vector(self.values[row], self.names)


def note_unjoined(name: str, ids: Sequence[str], values: Sequence[Feature | None]) -> None:
    if lacking := [id_ for id_, value in zip(ids, values, strict=True) if value is None]:
        notes.warning(f"{name} has nothing for {counted(len(lacking), 'book')}: {some(lacking)}.")


def _sheet_and_key(path: Path) -> tuple[Sheet, int]:
    remedy = "Give it a column 'id' with the books' ids, or 'filename' with their files' names."
    sheet = read_sheet(path, ["id"], dict.fromkeys(_KEYS, "id"), remedy)
    keys = list(map(header_key, sheet.header))
    return sheet, keys.index(next(key for key in _KEYS if key in keys))


def _numbers(path: Path, table: Columns, name: str) -> list[float] | None:
    """None for a column of words. A word among numbers is an error."""
    cells = table.cells[name]
    try:
        numbers = table.numbers(name)
    except CorpusError as error:
        raise CorpusError(f"{path}: {error}") from None
    if 2 * len(numbers) <= len(distinct_values(cells)):
        return None
    if odd := [cell for cell in cells if cell not in numbers and not is_blank(cell)]:
        cause = spreadsheet_error(odd[0]) or "which is no number"
        raise CorpusError(f"In {path}, the column {name!r} has {odd[0]!r}, {cause}.")
    return [numbers.get(cell, np.nan) for cell in cells]
