"""Lexicons as lists and tables. The layout is told from the header, or else from the cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

import booklens
from booklens_builtin.lexicons.entries import Entry, Rows, fault

_TERM = re.compile(
    r"(english |dic|key|stop)?(words?|terms?)|entry|entries|tokens?|phrases?|lemma|patterns?"
    r"|wort|mot|palabra|parola|palavra|woord"
)
_CATEGORY = re.compile(
    r"categor\w+|cat|class|label|group|list|tag|type|theme|topic|emotion|(affect ?)?dimension"
    r"|kategorie|catégorie"
)
_WEIGHT = re.compile(r"weights?|scores?|values?|association|intensity|flag")
_IDLE = re.compile(r"|id|index|no\.?|#|unnamed.*|notes?|comments?")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?")
_FLAGS = {"x": 1.0, "yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_BLANKS = ("", "na", "n/a", "nan", "-", "--")
_SEVERAL = re.compile(r"\s*[,;|]\s*(?=[^\W\d])")
_NAMED_LIST = re.compile(r"(\w[\w -]*): (.+)")
_SPACED = re.compile(r"(\S+) (\S+) ([01])|(.+) ([-+]?\d*\.?\d+)")
_ROWS_ABOVE_HEADER = 10


def read_table(path: Path, rows: Rows) -> list[Entry]:
    if all(_NAMED_LIST.fullmatch(row[0]) for row in rows.values()):
        return list(_named_lists(rows))
    rows = _divided_at_spaces(rows)
    if header := _header_row(rows):
        body = {number: row for number, row in rows.items() if number > header}
        return _Table(path, list(map(_plain, rows[header])), rows[header], body).entries()
    wide = {number: row for number, row in rows.items() if any(row[1:])}
    if not wide:
        return [Entry(row[0], path.stem) for row in rows.values()]
    first = next(iter(wide))  # what is above is a title
    return _without_header(
        path, {number: row for number, row in rows.items() if number >= first}, rows
    )


def _named_lists(rows: Rows) -> Iterator[Entry]:
    """Lines such as "joy: glad, merry"."""
    for first, *rest in rows.values():
        name, _, term = first.partition(": ")
        yield from (Entry(each, name) for cell in (term, *rest) for each in _SEVERAL.split(cell))


def _divided_at_spaces(rows: Rows) -> Rows:
    """Lines such as "glad 2", or NRC's three columns, typed without tabs."""
    found = {}
    for number, row in rows.items():
        if len(row) > 1 or not (match := _SPACED.fullmatch(row[0])):
            return rows
        found[number] = [cell for cell in match.groups() if cell]
    if all(len(row) == 3 for row in found.values()):
        return found
    return {number: [" ".join(row[:-1]), row[-1]] for number, row in found.items()}


def _plain(header: str) -> str:
    return re.sub(r"\(s\)|:$", "", header.lower()).replace("_", " ").strip()


def _header_row(rows: Rows) -> int | None:
    """The row that names the column of terms. Above it there may be titles."""
    for at, (number, row) in enumerate(islice(rows.items(), _ROWS_ABOVE_HEADER)):
        cells = [_plain(cell) for cell in row if cell]
        is_header = any(map(_TERM.fullmatch, cells)) and not any(map(_NUMBER.fullmatch, cells))
        if len(cells) > 1 and (is_header or _CATEGORY.fullmatch(cells[1])):
            # "word" may be a term, and "emotion" a category: a header's cells do not come again.
            if _column(rows, len(row) - 1).count(row[-1]) == 1 or not row[-1]:
                return number
        elif is_header and at == 0:
            return number
    return None


def _without_header(path: Path, rows: Rows, whole: Rows) -> list[Entry]:
    (first, top), width = next(iter(rows.items())), max(map(len, rows.values()))
    below = {number: row for number, row in rows.items() if number > first}
    columns = [_column(rows, at) for at in range(width)]
    if numeric := [at for at in range(1, width) if _is_numeric(_column(below or rows, at))]:
        comes_again = any(cells[0] and cells[0] in cells[1:] for cells in columns)
        tops = [columns[at][0] for at in numeric if columns[at][0].lower() not in _BLANKS]
        if not comes_again and None in map(_weight, tops):
            return _Table(path, ["word", *map(_plain, top[1:])], top, below).entries()
        return _Table(path, [], [], rows).entries()
    seconds = list(filter(None, columns[1]))
    if len(set(seconds)) <= 0.75 * len(seconds) or (
        width == 2 and len(set(seconds)) < len(seconds)
    ):
        return _Table(path, [], [], rows).entries()
    if len(set(columns[0])) <= 0.75 * len(rows) and all(columns[0]) and width == 2:
        return _Table(path, ["category", "word"], top, rows).entries()
    if path.suffix.lower() not in (".csv", ".tsv", ".xlsx") and (width > 2 or not below):
        return [Entry(cell, path.stem) for row in whole.values() for cell in row]
    is_stacked = all("" not in column[: sum(map(bool, column))] for column in columns)
    if below and is_stacked and (width > 2 or not all(columns[0] + columns[1])):
        return [Entry(cell, name) for name, *cells in columns if name for cell in cells]
    raise booklens.ReadError(
        f"It is unclear which cells of {path} are words, and which are categories. Give it a "
        "header such as 'word,category', or use a folder with a file for each list."
    )


def _column(rows: Rows, at: int) -> list[str]:
    return [row[at] if at < len(row) else "" for row in rows.values()]


@lru_cache(10_000)
def _weight(cell: str) -> float | None:
    cell = cell.lower().replace("\u2212", "-")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else _FLAGS.get(cell)


def _is_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.lower() not in _BLANKS]
    return 2 * sum(_weight(cell) is not None for cell in filled) > len(filled)


@dataclass(frozen=True)
class _Table:
    """A row for each term. `keys` are the plain forms of the `header`, if there is one."""

    path: Path
    keys: list[str]
    header: list[str]
    rows: Rows

    def entries(self) -> list[Entry]:
        term = next(iter(self._headed(_TERM)), 0)
        width = len(self.keys) or max(map(len, self.rows.values()))
        others = [at for at in range(width) if at != term and at not in self._headed(_IDLE)]
        named = self._headed(_CATEGORY)
        columns = {at: _column(self.rows, at) for at in others}
        # An empty column of a table of weights is a category that has no words yet.
        numeric = [at for at in others if _is_numeric(columns[at]) or not any(columns[at])]
        if len(numeric) > 1 or self.path.suffix.lower() == ".dicx":
            named = [at for at in named if at not in numeric]
        numeric = [at for at in numeric if at not in named and (self.keys or any(columns[at]))]
        worded = [at for at in others if at not in numeric and any(columns[at])]
        terms = _column(self.rows, term)
        if named or (worded and len(numeric) < 2):
            weights = self._headed(_WEIGHT) or [at for at in numeric if any(columns[at])]
            return list(self._long(terms, named or worded, weights[0] if weights else None))
        if not numeric:
            return [Entry(each, self.path.stem) for each in terms]
        return [
            Entry(each, name, weight)
            for at, name in zip(numeric, self._names(numeric), strict=True)
            for each, weight in zip(terms, self._weights(at), strict=True)
            if weight is not None
        ]

    def _headed(self, pattern: re.Pattern[str]) -> list[int]:
        return [at for at, key in enumerate(self.keys) if pattern.fullmatch(key)]

    def _names(self, numeric: list[int]) -> list[str]:
        if len(numeric) == 1 and (not self.keys or numeric == self._headed(_WEIGHT)):
            return [self.path.stem]
        return [self.header[at] if self.keys else f"{self.path.stem} {at}" for at in numeric]

    def _weights(self, at: int) -> Iterator[float | None]:
        for number, cell in zip(self.rows, _column(self.rows, at), strict=True):
            if (weight := _weight(cell)) is None and cell.lower() not in _BLANKS:
                raise fault(self.path, number, f"{cell!r} is in a column of numbers. Correct it.")
            yield weight

    def _long(self, terms: list[str], categories: list[int], weight: int | None) -> Iterator[Entry]:
        weights = [1.0] * len(terms) if weight is None else self._weights(weight)
        names = zip(*(_column(self.rows, at) for at in categories), strict=True)
        for number, cell, row, each in zip(self.rows, terms, names, weights, strict=True):
            if not any(row) and any(map(str.isalnum, cell)):
                raise fault(self.path, number, f"{cell!r} has no category. Give it one.")
            if each is not None:
                own = [name for names in row if names for name in _SEVERAL.split(names)]
                yield from (
                    Entry(term, name, each) for term in _SEVERAL.split(cell) for name in own
                )
