"""The cells of a CSV, TSV or xlsx file, under its header."""

import csv
import io
import warnings
from collections.abc import Iterator
from pathlib import Path

from booklens.corpus.record import plain_name
from booklens.errors import CorpusError, describe
from booklens.reading.plain import read_plain

Rows = list[list[str]]

_ROWS_ABOVE_HEADER = 20


def read_table(path: Path, key: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header, which is the row that names the column `key`, and the numbered rows under it."""
    if not path.stat().st_size:
        raise CorpusError(f"{path} is empty. It needs a header with a column named {key!r}.")
    candidates = [
        (sum(map(bool, row)), -at, rows)
        for rows in _readings(path)
        for at, row in enumerate(rows[:_ROWS_ABOVE_HEADER])
        if plain_name(key) in map(plain_name, row)
    ]
    if not candidates:
        raise CorpusError(
            f"{path} has no column named {key!r}. Name the column of book files 'path', "
            "or say which it is with --column path=HEADER."
        )
    _, negative_at, rows = max(candidates, key=lambda candidate: candidate[:2])
    numbered = list(enumerate(rows, start=1))[-negative_at:]
    header = [plain_name(cell) for cell in numbered[0][1]]
    return header, [(number, row) for number, row in numbered[1:] if any(row)]


def _readings(path: Path) -> Iterator[Rows]:
    """Each way to see the file as a table: a workbook's sheets, or text under each delimiter."""
    if path.suffix.lower() == ".xlsx":
        yield from _sheets(path)
        return
    text = read_plain(path)
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True
        )
        try:
            yield [[cell.strip() for cell in row] for row in reader]
        except csv.Error as error:
            raise CorpusError(
                f"{path}, line {reader.line_num}: {error}. Is a quote open?"
            ) from error


def _sheets(path: Path) -> list[Rows]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # some programs write a wrong size
            return [
                [[_cell_text(cell) for cell in row] for row in sheet.values]
                for sheet in workbook.worksheets
            ]
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise CorpusError(
            f"{path} is no readable workbook ({describe(error)}). Save it again, or as CSV."
        ) from error


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).strip()
