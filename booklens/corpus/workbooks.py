"""The cells of an xlsx file's sheets, as text."""

import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

from booklens.corpus.cells import Uncomputed, cell_of
from booklens.errors import BooklensError, CorpusError, describe
from booklens.reading.limits import MOST_UNPACKED_BYTES, check_size
from booklens.reading.zipped import member

Grid = list[list[str]]

MOST_CELLS = 10_000_000

_MERGED = re.compile(rb"mergeCell\s+ref=.([A-Z]{1,3}[1-9]\d*:[A-Z]{1,3}[1-9]\d*)")


def read_workbook(path: Path) -> list[Grid]:
    """Each sheet's rows."""
    sheets, merges = _loaded(path, values=False)
    # openpyxl gives formulas or their saved values, never both.
    has_formulas = any(_formulas(sheet) for sheet in sheets)
    computed = _loaded(path, values=True)[0] if has_formulas else sheets
    return list(map(_unmerged, map(_texts, sheets, computed), merges))


def _loaded(path: Path, values: bool) -> tuple[list[list[Any]], list[list[str]]]:
    """Each sheet's cells, and its merged ranges, such as "B2:B5"."""
    import openpyxl

    try:
        _check_sizes(path)
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=values)
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # some programs write a wrong size
            # In read-only mode, which is far quicker, openpyxl does not list the merged cells.
            sources = (sheet._get_source().read() for sheet in workbook.worksheets)
            merges = [list(map(bytes.decode, _MERGED.findall(xml))) for xml in sources]
            return _cells(path, workbook.worksheets), merges
    except BooklensError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise CorpusError(
            f"{path} is no readable workbook ({describe(error)}). Save it again, or as CSV."
        ) from error


def _check_sizes(path: Path) -> None:
    check_size(path, path.stat().st_size, MOST_UNPACKED_BYTES)
    with zipfile.ZipFile(path) as archive:
        parts = [each for each in archive.infolist() if "/media/" not in each.filename]
        check_size(path, sum(each.file_size for each in parts))
        for part in parts:
            member(archive, part.filename)  # fails early if its size is false; openpyxl does not


def _cells(path: Path, sheets: list[Any]) -> list[list[Any]]:
    """One far cell makes its row long, however small the file is."""
    found: list[list[Any]] = [[] for _ in sheets]
    count = 0
    for rows, sheet in zip(found, sheets, strict=True):
        for row in sheet.rows:
            if (count := count + len(row) + 1) > MOST_CELLS:
                raise CorpusError(
                    f"{path} is over the limit of {MOST_CELLS:,} cells. Save it as CSV."
                )
            rows.append(row)
    return found


def _formulas(sheet: list[Any]) -> list[tuple[int, int]]:
    return [
        (down, across)
        for down, row in enumerate(sheet)
        for across, cell in enumerate(row)
        if cell.data_type == "f"
    ]


def _texts(typed: list[Any], computed: list[Any]) -> Grid:
    rows = [[cell_of(cell.value) for cell in row] for row in computed]
    formulas = _formulas(typed)
    # XlsxWriter, which pandas uses, computes nothing and saves 0 for every formula.
    are_unset = len(formulas) > 1 and all(rows[down][across] == "0" for down, across in formulas)
    for down, across in formulas:
        saved, formula = computed[down][across], typed[down][across].value
        # A formula that gave empty text has no value either, but has the type "str".
        if are_unset or (saved.value is None and saved.data_type == "n"):
            rows[down][across] = Uncomputed(getattr(formula, "text", formula))
    return rows


def _unmerged(rows: Grid, merges: list[str]) -> Grid:
    """Repeat a merged cell's value in the rows that it spans, unless they are otherwise empty."""
    from openpyxl.utils import range_boundaries

    for column, first, _, last in map(range_boundaries, merges):
        spanned = rows[first - 1 : last]
        if spanned and column <= len(spanned[0]):
            for row in filter(any, spanned[1:]):
                row += [""] * (column - len(row))
                row[column - 1] = spanned[0][column - 1]
    return rows
