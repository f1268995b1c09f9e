"""A table of text cells, and finding one in a CSV, TSV or xlsx file."""

from __future__ import annotations

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import ClassVar

from booklens.corpus.cells import Uncomputed
from booklens.corpus.record import plain_name
from booklens.corpus.workbooks import read_workbook
from booklens.errors import CorpusError
from booklens.reading.covers import is_picture
from booklens.reading.plain import read_plain
from booklens.reading.readers import is_book

Grid = Iterable[list[str]]
Exists = Callable[[Path], bool]  # from os.path, since a Path's own tests raise on some names

_ROWS_ABOVE_HEADER = 20
_NAME_THE_FILES = (
    "Name the column of book files 'path', or say which it is with --column path=HEADER. "
    "Covers alone go in a column 'cover'."
)


@dataclass(frozen=True)
class Sheet:
    """A table of text cells.

    Attributes:
        name: what messages call it.
        folder: where its relative paths start.
        header: as it was typed.
        rows: those that are not empty, by what messages call them: in a file, their numbers.
        may_hold_texts: whether a column `text` can take the place of `path`.
    """

    name: str
    folder: Path
    header: list[str]
    rows: dict[str, list[str]]
    may_hold_texts: ClassVar[bool] = False

    def column(self, at: int) -> tuple[str, ...]:
        return tuple(row[at] if at < len(row) else "" for row in self.rows.values())

    def file(self, cell: str) -> Path | None:
        """The file that a cell names, if there is one."""
        return self._found(cell, os.path.isfile)

    def book(self, cell: str) -> Path | None:
        """The file or the folder of chapters that a cell names, if there is one."""
        return self._found(cell, _is_file_or_folder) if cell.strip("./\\") else None

    def _found(self, cell: str, exists: Exists) -> Path | None:
        return file_in(self.folder, cell, exists)

    def column_option(self, role: str) -> str:
        """How a user says which column has this role."""
        return f"--column {role}=HEADER"


def header_key(header: str) -> str:
    """What "Author(s)", "AUTHORS" and "authors:" have in common."""
    return re.sub(r"\W", "", plain_name(header))


def _is_file_or_folder(path: Path) -> bool:
    return os.path.isfile(path) or os.path.isdir(path)  # noqa: PTH112, PTH113


def file_in(folder: Path, cell: str, exists: Exists = os.path.isfile) -> Path | None:
    path = folder / cell.replace("\\", "/")
    return path if exists(path) else None


def read_sheet(
    path: Path,
    keys: Sequence[str],
    synonyms: Mapping[str, str] | None = None,
    remedy: str = _NAME_THE_FILES,
) -> Sheet:
    """The table whose header has the first of the columns `keys` that any has, under title rows.

    `synonyms` gives the column that a header stands for, by its `header_key`.
    """
    if not path.stat().st_size:
        raise CorpusError(f"{path} is empty. It needs a header with a column named {keys[0]!r}.")
    grids = _grids(path)
    found = (_header_with(key, grids, synonyms or {}) for key in keys)
    if not (best := next(filter(None, found), None)):
        list(grids[0] if grids else ())  # an open quote may have swallowed the header
        raise CorpusError(f"{path} has no column named {keys[0]!r}. {remedy}")
    grid, at, place = best
    (_, header), *rows = islice(enumerate(grid, start=1), at, None)
    filled = {str(number): row for number, row in rows if _is_filled(row, place)}
    return Sheet(str(path), path.parent, header, filled)


def _header_with(
    key: str, grids: Sequence[Grid], synonyms: Mapping[str, str]
) -> tuple[Grid, int, int] | None:
    """The likeliest table, its header's row, and the key's place in that."""
    candidates = []
    for grid in grids:
        headers = []
        for at, row in enumerate(_first_rows(grid)):
            names = [synonyms.get(header_key(cell)) for cell in row]
            is_key = [plain_name(cell) == plain_name(key) for cell in row]
            if any(is_key) or key in names:
                place = is_key.index(True) if any(is_key) else names.index(key)
                known = len({key, *filter(None, names)})
                headers.append((known, sum(map(bool, row)), -at, any(is_key), place))
        if headers:
            _, width, negative_at, is_exact, place = max(headers)
            candidates.append(((is_exact, width, negative_at), (grid, -negative_at, place)))
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def _is_filled(row: list[str], key_place: int) -> bool:
    """Formulas alone, as in a row of totals, do not fill a row."""
    typed = (cell for cell in row if not isinstance(cell, Uncomputed))
    return any(typed) or any(row[key_place : key_place + 1])


def _grids(path: Path) -> list[Grid]:
    """The candidate tables: a workbook's sheets, or the text split at each delimiter."""
    if path.suffix.lower() == ".xlsx":
        return list(read_workbook(path))
    lines = io.StringIO(read_plain(path), newline=None).readlines()
    return [_Delimited(path, lines, delimiter) for delimiter in ",;\t|"]


def _first_rows(grid: Grid) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(CorpusError):  # under a wrong delimiter, balanced quotes can seem open
        rows.extend(islice(grid, _ROWS_ABOVE_HEADER))
    return rows


@dataclass(frozen=True)
class _Delimited:
    """The rows of delimited text. A stray quote, which would swallow rows, is an error."""

    path: Path
    lines: list[str]
    delimiter: str

    def __iter__(self) -> Iterator[list[str]]:
        # The csv module's strict mode would also refuse `"Bees" and others`, which loses no row.
        # A quote that is never closed shows by taking in the empty line that is added here.
        reader = csv.reader([*self.lines, ""], delimiter=self.delimiter, skipinitialspace=True)
        start = 0
        try:
            for row in reader:
                if reader.line_num > len(self.lines) > start:
                    raise self._open_quote(start, "is never closed")
                if reader.line_num > start + 1 and self._are_rows(start, reader.line_num):
                    raise self._open_quote(start, f"swallows the rows to line {reader.line_num}")
                if self._joins_cells(self.lines[start : reader.line_num]):
                    raise self._open_quote(start, "runs into the next cell's quote")
                start = reader.line_num
                yield [cell.strip() for cell in row]
        except csv.Error as error:
            raise self._open_quote(start, f"seems not to be closed ({error})") from error

    def _joins_cells(self, lines: list[str]) -> bool:
        """Whether an unmatched quote paired up with the next cell's. `12" ruler` does not."""
        if "".join(lines).count('"') % 2:
            try:
                list(
                    csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
                )
            except csv.Error:
                return True
        return False

    def _are_rows(self, start: int, end: int) -> bool:
        """Whether these lines list several books, unlike the lines of a blurb in one cell."""
        lines = [line.split(self.delimiter) for line in self.lines[start:end]]
        is_one_column = all(len(cells) == 1 for cells in lines)
        rows = (cells for cells in lines if len(cells) > 1 or is_one_column)
        return sum(any(map(self._is_book, cells)) for cells in rows) > 1

    def _is_book(self, cell: str) -> bool:
        name = cell.strip().strip('"')
        path = file_in(self.path.parent, name, _is_file_or_folder) if name.strip("./\\") else None
        return path is not None and (is_book(path) or is_picture(path) or not path.suffix)

    def _open_quote(self, start: int, effect: str) -> CorpusError:
        return CorpusError(
            f'{self.path}, line {start + 1}: a quote (") opens a cell and {effect}. '
            "Close the quote, or remove it."
        )
