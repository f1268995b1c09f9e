"""A manifest's columns as text, numbers or dates.

Each book's cells refer back to the whole manifest, so that every subset of a corpus, such as its
training books, parses a column in the same way.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from math import nan

from booklens.corpus.cells import is_blank, spreadsheet_error
from booklens.corpus.dates import read_dates
from booklens.corpus.numerals import AmbiguityError, Numeral, mark_shown, numerals_in, read_numbers
from booklens.corpus.record import Record, plain_name
from booklens.errors import CorpusError, some, unknown

# With no more values than this, a column loses nothing by being taken for categories.
_FEW_VALUES = 5


@dataclass
class Columns:
    """A manifest by column.

    Attributes:
        cells: each column, by its header's `plain_name` and also by its role, such as "author".
        roles: by header, the role of each column that is not already named for it.
        spellings: each header as it was typed.
    """

    cells: Mapping[str, Sequence[str]]
    roles: Mapping[str, str] = field(default_factory=dict)
    spellings: Mapping[str, str] = field(default_factory=dict)
    _numbers: dict[str, dict[str, float]] = field(default_factory=dict)
    _quantities: dict[str, dict[str, float]] = field(default_factory=dict)

    @classmethod
    def of(cls, records: Sequence[Record]) -> Columns:
        """The manifest that these books are from."""
        if isinstance(row := records[0].columns, BookCells):
            return row.manifest
        return cls({name: [record.columns[name] for record in records] for name in row})

    def rows(self) -> Iterator[BookCells]:
        for cells in zip(*self.cells.values(), strict=True):
            row = BookCells(zip(self.cells, cells, strict=True))
            row.manifest = self
            yield row

    def role(self, name: str) -> str:
        """Our name for a column, such as "author" for "writer". By default, its own."""
        return self.roles.get(name, name)

    def header(self, role: str) -> str:
        """What the manifest calls one of our columns, in lower case. By default, our name."""
        headers = [header for header, ours in self.roles.items() if ours == role]
        return headers[0] if len(headers) == 1 else role

    def mark(self, name: str) -> str | None:
        """The decimal mark that a column shows."""
        return mark_shown(numerals_in(self.cells[name]))

    def numbers(self, name: str) -> dict[str, float]:
        """The value of each cell that is a number."""
        if name not in self._numbers:
            with _naming(name):
                self._numbers[name] = {cell: float(n) for cell, n in self._read(name).items()}
        return self._numbers[name]

    def _read(self, name: str) -> dict[str, Decimal]:
        numerals = numerals_in(self.cells[name])
        if self.role(name) == "rating":
            return {each.text: each.as_decimal for each in numerals}
        if self.role(name) == "raters":
            return {each.text: each.as_count for each in numerals}
        return read_numbers(numerals, self.common_mark)

    def common_mark(self) -> str | None:
        """The decimal mark that the columns of numbers show, if they agree."""
        numeric = (cells for cells in self.cells.values() if are_numbers(cells))
        return mark_shown(numerals_in(cell for cells in numeric for cell in cells))

    def quantities(self, name: str) -> dict[str, float]:
        """The value of each cell that is a number, or of each date in a column of dates."""
        if name not in self._quantities:
            dates = {}
            if not are_numbers(self.cells[name]):
                with _naming(name):
                    dates = read_dates(distinct_values(self.cells[name]))
            are_dates = not all(map(str.isdecimal, dates))
            self._quantities[name] = dates if are_dates else self.numbers(name)
        return self._quantities[name]


class BookCells(dict[str, str]):
    """One book's row of a manifest."""

    manifest: Columns


def distinct_values(cells: Sequence[str]) -> list[str]:
    """A column's distinct cells, without blanks and spreadsheet errors."""
    return [
        cell for cell in dict.fromkeys(cells) if not (is_blank(cell) or spreadsheet_error(cell))
    ]


def are_numbers(cells: Sequence[str]) -> bool:
    return all(Numeral.of(cell) for cell in distinct_values(cells))


@contextmanager
def _naming(column: str) -> Iterator[None]:
    try:
        yield
    except AmbiguityError as error:
        raise CorpusError(f"The column {column!r} is ambiguous: {error}.") from None


def cells_in(records: Sequence[Record], column: str) -> list[str]:
    """Each book's cell, with "" for a blank. Books that were filed in folders have a genre too."""
    if records and column not in (names := {"genre", *records[0].columns}):
        raise unknown("column", column, names)
    cells = [record.columns.get(column, record.genre) for record in records]
    for record, cell in zip(records, cells, strict=True):
        if cause := spreadsheet_error(cell):
            raise CorpusError(f"In the column {column!r}, {record.id} has {cell!r}, {cause}.")
    return ["" if is_blank(cell) else cell for cell in cells]


def categories_in(records: Sequence[Record], column: str) -> list[str]:
    """Each book's cell as a `plain_name`."""
    return list(map(plain_name, cells_in(records, column)))


def values_in(
    records: Sequence[Record], column: str, values: Mapping[str, float], expected: str
) -> list[float]:
    """What `values` has for each book's cell, with NaN for a blank."""
    cells = cells_in(records, column)
    pairs = zip(records, cells, strict=True)
    if faults := [f"{r.id} has {cell!r}" for r, cell in pairs if cell and cell not in values]:
        raise CorpusError(f"The column {column!r} should hold {expected}, but {some(faults, 10)}.")
    return [values.get(cell, nan) for cell in cells]


def quantities_in(records: Sequence[Record], column: str) -> list[float] | None:
    """Each book's number or date, or None if the column holds categories."""
    manifest = Columns.of(records)
    if column not in manifest.cells:
        return None
    values = manifest.quantities(column)
    others = len(distinct_values(manifest.cells[column])) - len(values)
    if others and len(values) <= max(others, _FEW_VALUES):
        return None
    return values_in(records, column, values, "only numbers, or only dates")
