"""A manifest: a table with a row for each book."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import TypeVar

from booklens.corpus.record import LIKED_FROM, Record, plain_id, plain_name
from booklens.corpus.tables import read_table
from booklens.errors import CorpusError, unknown
from booklens.reading.covers import covers_in
from booklens.reading.source import Source

Parsed = TypeVar("Parsed")

COLUMNS = ("path", "cover", "id", "title", "author", "genre", "rating", "label", "split", "fold")
LABELS = {
    **dict.fromkeys(("1", "1.0", "1,0", "yes", "y", "true", "success", "liked"), 1),
    **dict.fromkeys(("0", "0.0", "0,0", "no", "n", "false", "failure", "not liked"), 0),
}
_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_BLANKS = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_MOST_FAULTS_SHOWN = 50


def read_manifest(path: Path, headers: Mapping[str, str]) -> list[Record]:
    """The books of a manifest. `headers` says what it calls our columns."""
    header, rows = read_table(path, headers.get("path", "path"))
    header = _renamed(path, header, headers)
    reader = _RowReader(path.parent)
    records = [reader.read(number, header, row) for number, row in rows]
    if faults := reader.faults:
        hidden = len(faults) - _MOST_FAULTS_SHOWN
        shown = faults[:_MOST_FAULTS_SHOWN] + ([f"and {hidden} more"] if hidden > 0 else [])
        raise CorpusError("\n  ".join([f"Mend these rows of {path}:", *shown]))
    return records


def _renamed(path: Path, header: list[str], headers: Mapping[str, str]) -> list[str]:
    ours = {plain_name(theirs): column for column, theirs in headers.items()}
    for theirs, column in ours.items():
        if column not in COLUMNS:
            raise unknown("column", column, COLUMNS)
        if theirs not in header:
            raise unknown(f"header in {path}:", theirs, filter(None, header))
    header = [ours.get(name, "" if name in headers else name) for name in header]
    for name, count in Counter(header).items():
        if count > 1 and name in COLUMNS:
            raise CorpusError(f"{path} has {count} columns named {name!r}. Keep one.")
    return header


def parse_number(text: str) -> float:
    return float(text.replace(",", "."))


def is_blank(text: str) -> bool:
    return text.lower() in _BLANKS


def _parse_rating(text: str) -> float:
    rating = parse_number(text)
    if not 1 <= rating <= 5:
        raise ValueError(text)
    return rating


class _RowReader:
    def __init__(self, folder: Path) -> None:
        self.faults: list[str] = []
        self._folder = folder
        self._covers_in = cache(covers_in)
        self._first_with_id: dict[str, str] = {}

    def read(self, number: int, header: list[str], row: list[str]) -> Record:
        self._number = number
        self._cells = cells = dict.fromkeys(header, "") | dict(zip(header, row, strict=False))
        if any(row[len(header) :]):
            self._fault("it has more cells than the header. Put quotes around a cell with a comma")
        if not cells["path"]:
            self._fault("it has no path")
        path = self._file("path")
        cover = self._file("cover")
        if path and not cover:
            cover = self._covers_in(path.parent).get(path.stem)
        rating = self._parsed("rating", _parse_rating, "a number from 1 to 5")
        label = self._parsed(
            "label", LABELS.__getitem__, "1/0, yes/no, true/false, success/failure"
        )
        if label is None and rating is not None:
            label = int(rating >= LIKED_FROM)
        title, author = (" ".join(cells.get(name, "").split()) for name in ("title", "author"))
        return Record(
            id=self._unique_id(cells.get("id") or (path.stem if path else "")),
            source=Source(path or Path(), cover, title, author),
            genre="" if is_blank(genre := cells.get("genre", "")) else plain_name(genre),
            rating=rating,
            label=label,
            split=self._parsed("split", _SPLITS.__getitem__, "train, val or test") or "",
            columns=cells,
        )

    def _fault(self, cause: str) -> None:
        self.faults.append(f"row {self._number}: {cause}")

    def _parsed(self, column: str, parse: Callable[[str], Parsed], expected: str) -> Parsed | None:
        text = self._cells.get(column, "")
        try:
            return None if is_blank(text) else parse(plain_name(text))
        except (KeyError, ValueError):
            self._fault(f"the {column} {text!r} should be {expected}")
            return None

    def _file(self, column: str) -> Path | None:
        if not (text := self._cells.get(column, "")):
            return None
        path = self._folder / text.replace("\\", "/")
        if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on an impossible name
            return path
        if column == "path" or not is_blank(text):
            self._fault(f"there is no file {text!r}")
        return None

    def _unique_id(self, text: str) -> str:
        book_id, here = plain_id(text), f"row {self._number} ({self._cells['path']})"
        if book_id and (first := self._first_with_id.setdefault(book_id, here)) != here:
            self._fault(f"{self._cells['path']} has the id {book_id!r}, as {first} does")
        return book_id
