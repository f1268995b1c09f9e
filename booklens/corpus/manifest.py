"""A manifest: a table with a row for each book."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import TypeVar

from booklens.corpus.cells import is_blank, label_of, split_of, spreadsheet_error
from booklens.corpus.columns import BookCells, Columns
from booklens.corpus.headers import ROLE_OF_SYNONYM, named_columns
from booklens.corpus.numerals import AmbiguityError, numerals_in, read_numbers
from booklens.corpus.record import LIKED_FROM, Record, plain_id, plain_name
from booklens.corpus.sheets import Sheet, read_sheet
from booklens.corpus.texts import TextSource
from booklens.errors import CorpusError, some
from booklens.progress import notes
from booklens.reading.covers import covers_in
from booklens.reading.source import Source, default_cover

Parsed = TypeVar("Parsed")

_MOST_FAULTS_SHOWN = 50
_OTHER_CLASSES = ". To predict other classes, call the column 'class' and give --target class"
_MOST_OF_A_KIND = 3
_FORMATTED = re.compile(r"0[.,]0+|[1-9]\d*([.,]\d+)*")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


def read_manifest(path: Path, headers: Mapping[str, str]) -> list[Record]:
    """The books of a manifest, in its order. `headers` says what it calls our columns."""
    keys = [headers["path"]] if headers.get("path") else ["path", headers.get("cover") or "cover"]
    return records_of(read_sheet(path, keys, ROLE_OF_SYNONYM), headers)


def records_of(sheet: Sheet, headers: Mapping[str, str]) -> list[Record]:
    """A record for each row. Every faulty row is listed in one error."""
    if not sheet.rows:
        return []
    columns = named_columns(sheet, headers)
    if not _key_column(sheet, columns):
        raise CorpusError(
            f"There is no column of book files in {sheet.name}. Name it 'path', or say which it "
            f"is with {sheet.column_option('path')}. Covers alone go in a column 'cover'."
        )
    columns = replace(columns, cells={**columns.cells, **_whole_numbers(sheet, columns)})
    reader = _RowReader(sheet, columns)
    records = [
        reader.read(name, cells, any(row[len(sheet.header) :]))
        for (name, row), cells in zip(sheet.rows.items(), columns.rows(), strict=True)
    ]
    if faults := reader.faults():
        hidden = len(faults) - _MOST_FAULTS_SHOWN
        shown = faults[:_MOST_FAULTS_SHOWN] + ([f"and {hidden} more"] if hidden > 0 else [])
        raise CorpusError("\n  ".join([f"Mend these rows of {sheet.name}:", *shown]))
    return records if headers.get("split") == "" else _with_is_test(sheet, records)


def _key_column(sheet: Sheet, columns: Columns) -> str:
    """The one that gives the books, or ""."""
    keys = ("path", "text", "cover") if sheet.may_hold_texts else ("path", "cover")
    return next((key for key in keys if key in columns.cells), "")


def _with_is_test(sheet: Sheet, records: list[Record]) -> list[Record]:
    """Take the test books from a column `is_test`, as `Corpus.to_frame` gives. `split` wins."""
    cells = [record.columns.get("is test", "") for record in records]
    marks = {cell: label_of(cell) for cell in cells if not is_blank(cell)}
    if not marks or None in marks.values():
        return records
    marked = [
        (record, marks[cell]) for record, cell in zip(records, cells, strict=True) if cell in marks
    ]
    splits = {}
    if not any(record.split == "test" for record in records):
        splits = {r.id: "test" if is_test else "train" for r, is_test in marked if not r.split}
    if overruled := [r.id for r, is_test in marked if r.id not in splits and r.is_test != is_test]:
        notes.warning(f"In {sheet.name}, split overrules is_test for {some(overruled)}.")
    return [replace(record, split=splits.get(record.id, record.split)) for record in records]


def _whole_numbers(sheet: Sheet, columns: Columns) -> dict[str, Sequence[str]]:
    """Ids and folds without the `.0` or the thousands separators that a program gave them."""
    mended: dict[str, Sequence[str]] = {}
    for name in (name for name in ("id", "fold") if name in columns.cells):
        cells = columns.cells[name]
        if name == "fold":
            mended[name] = cells = ["" if is_blank(cell) else cell for cell in cells]
        if not any("." in cell or "," in cell for cell in cells):
            continue
        pairs = zip(cells, columns.cells.get("path", [""] * len(cells)), strict=True)
        typed = (c for c, file in pairs if name != "id" or c != PureWindowsPath(file).stem)
        try:
            numerals = numerals_in(filter(_FORMATTED.fullmatch, typed))
            numbers = read_numbers(numerals, lambda: columns.common_mark() or ".")
        except AmbiguityError as error:
            raise CorpusError(f"In {sheet.name}, the {name} {error}.") from None
        if all(number == int(number) for number in numbers.values()):  # 1.0 beside 1.1 is a name
            mended[name] = [str(int(numbers[cell])) if cell in numbers else cell for cell in cells]
    return mended


class _RowReader:
    """Parses rows, and collects their faults."""

    def __init__(self, sheet: Sheet, columns: Columns) -> None:
        self._sheet, self._key = sheet, _key_column(sheet, columns)
        self._ratings = columns.numbers("rating") if "rating" in columns.cells else {}
        self._covers_in = cache(covers_in)
        self._first_with_id: dict[str, str] = {}
        self._faults: list[tuple[str, str]] = []
        self._wrong_cells: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)

    def read(self, row: str, cells: BookCells, is_too_long: bool) -> Record:
        self._row, self._cells = row, cells
        if is_too_long:
            self._fault("it has more cells than the header. Put quotes around a cell with a comma")
        source = self._source()
        rating = self._parsed("rating", self._rating, "a number from 1 to 5")
        label = self._parsed("label", label_of, "1/0, yes/no, true/false, success/failure")
        if label is None and rating is not None:
            label = int(rating >= LIKED_FROM)
        self._cell("fold")
        title = "" if spreadsheet_error(title := cells.get("title", "")) else title
        author = "" if is_blank(author := self._cell("author")) else author
        name = source.name if source.path.name else ""  # a faulty row has none
        return Record(
            id=self._unique_id(row if self._key == "text" else name),
            source=replace(source, title=" ".join(title.split()), author=" ".join(author.split())),
            genre="" if is_blank(genre := self._cell("genre")) else plain_name(genre),
            rating=rating,
            label=label,
            split=self._parsed("split", split_of, "train, val or test") or "",
            columns=cells,
        )

    def _source(self) -> Source:
        """The row's files. With a cover, it may lack a text."""
        key, cell = self._key, self._cells[self._key]
        may_lack_text = not is_blank(self._cells.get("cover", ""))
        if not may_lack_text and (is_blank(cell) if key == "cover" else not cell):
            self._fault(f"it has no {key}")
        elif key == "text" and self._sheet.file(cell):
            self._fault("its text is a file's name. Call the column 'path'")
        path, cover = self._file("path", may_lack_text), self._file("cover", may_be_blank=True)
        if path:
            return Source(path, cover or default_cover(path, self._covers_in(path.parent)))
        if key == "text" and cell:
            return TextSource(Path(os.devnull), cover, text=cell)
        return Source(cover or Path(), cover)

    def faults(self) -> list[str]:
        """A line for each fault. Those that many cells of a column share come first, once each."""
        by_column, by_row = [], list(self._faults)
        for (column, cause), cells in self._wrong_cells.items():
            if column == "rating" and (advice := self._other_scale(cells)):
                by_column.append(advice)
            elif len(cells) > _MOST_OF_A_KIND:
                first, rows = next(iter(cells.values())), some(cells)
                hint = _OTHER_CLASSES if column == "label" else ""
                by_column.append(f"rows {rows}: the {column}, such as {first!r}, {cause}{hint}")
            else:
                by_row += [(at, f"the {column} {cell!r} {cause}") for at, cell in cells.items()]
        order = {row: at for at, row in enumerate(self._sheet.rows)}
        by_row.sort(key=lambda fault: order[fault[0]])
        return by_column + [f"row {row}: {cause}" for row, cause in by_row]

    def _other_scale(self, wrong: Mapping[str, str]) -> str | None:
        outside = [self._ratings[cell] for cell in wrong.values() if cell in self._ratings]
        if len(outside) < max(2, len(wrong) / 2):
            return None
        if not any(outside):
            return (
                f"rows {some(wrong)}: the rating is 0, and ratings are from 1 to 5. "
                "Empty the cell of a book that nobody has rated"
            )
        low, high = min(self._ratings.values()), max(self._ratings.values())
        return (
            f"rows {some(wrong)}: the ratings run from {low:g} to {high:g}, and a "
            "'rating' is on a scale from 1 to 5. Rescale them. Or keep their scale: call the "
            "column 'score', with no --column for it, and give --target score. For yes and no, "
            "add --threshold median or the least score of a liked book"
        )

    def _fault(self, cause: str) -> None:
        self._faults.append((self._row, cause))

    def _wrong(self, column: str, cause: str) -> None:
        self._wrong_cells[column, cause][self._row] = self._cells[column]

    def _cell(self, column: str) -> str:
        """The row's cell. A spreadsheet error is a fault, and gives ""."""
        if cause := spreadsheet_error(text := self._cells.get(column, "")):
            self._wrong(column, f"is {cause}")
            return ""
        return text

    def _parsed(
        self, column: str, parse: Callable[[str], Parsed | None], expected: str
    ) -> Parsed | None:
        if is_blank(text := self._cell(column)):
            return None
        if (value := parse(text)) is None:
            self._wrong(column, f"should be {expected}")
        return value

    def _rating(self, text: str) -> float | None:
        rating = self._ratings.get(text, 0)
        return rating if 1 <= rating <= 5 else None

    def _file(self, column: str, may_be_blank: bool) -> Path | None:
        if not (text := self._cell(column)):
            return None
        path = self._sheet.book(text) if column == "path" else self._sheet.file(text)
        if not path and not (may_be_blank and is_blank(text)):
            self._fault(f"there is no file {text!r}")
        return path

    def _unique_id(self, default: str) -> str:
        book_id = plain_id(str(self._cell("id") or default))
        if book_id != default and _ROUNDED.fullmatch(book_id):
            self._wrong("id", "was rounded by a spreadsheet. Format the column as text")
            return book_id
        file = self._cells.get("path") or self._cells.get("cover")
        here = f"row {self._row} ({file})" if file else f"row {self._row}"
        if book_id and (first := self._first_with_id.setdefault(book_id, here)) != here:
            self._fault(f"{file or 'it'} has the id {book_id!r}, as {first} does")
        return book_id
