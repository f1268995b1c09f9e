"""Users' lists of words, and tables of words, as people save them."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize

from booklens.corpus.workbooks import read_workbook
from booklens.errors import ReadError
from booklens.reading.plain import read_plain

_HEADERS = frozenset(
    "word words term terms entry entries dicterm token tokens phrase phrases stopword stopwords "
    "keyword keywords lemma pattern".split()
)
_COMMENT = re.compile(r"#( |#|$)|sep=.$")
_ROWS_ABOVE_HEADER = 5
_LONGEST_PHRASE = 12
_TABLES = (".csv", ".tsv", ".xlsx")


def read_rows(path: Path) -> dict[int, list[str]]:
    """The filled rows of a text, CSV, TSV or xlsx file, by their numbers from 1.

    Text is divided at tabs, semicolons or commas, and a line that starts with "# " is a comment.
    Of a workbook, the sheet with the most cells is read.
    """
    if path.suffix.lower() == ".xlsx":
        rows = max(read_workbook(path), key=lambda grid: sum(sum(map(bool, row)) for row in grid))
    else:
        rows = _delimited(path)
    cells = ([" ".join(normalize("NFKC", cell).split()) for cell in row] for row in rows)
    return {number: row for number, row in enumerate(cells, start=1) if any(row)}


def _delimited(path: Path) -> list[list[str]]:
    text = read_plain(path) if path.stat().st_size else ""
    if text.startswith("{\\rtf"):
        raise ReadError(f"{path} is rich text. Save it as plain text.")
    lines = [line.rstrip("\n") for line in io.StringIO(text, newline=None)]
    is_text = path.suffix.lower() not in _TABLES and text.count("\n;") > 1
    # Lists such as Hu and Liu's open with a block of lines that start with a semicolon.
    notes = len(list(takewhile(lambda line: line[:1] == ";", lines))) if is_text else 0
    lines = ["" if at < notes or _COMMENT.match(line) else line for at, line in enumerate(lines)]
    # A mark alone on its line is an entry. On a tie, a comma is likelier to be a decimal one.
    having = Counter({mark: sum(mark in line[1:] for line in lines) for mark in "\t;,"})
    delimiter, count = having.most_common(1)[0]
    if count and path.suffix.lower() in _TABLES and '"' not in lines:
        with suppress(csv.Error):  # a spreadsheet's cell may have several lines
            whole = (f"{line}\n" for line in lines)
            return list(csv.reader(whole, delimiter=delimiter, skipinitialspace=True, strict=True))
    try:  # line by line, so that an open quote swallows no others
        return [
            next(csv.reader([line], delimiter=delimiter if count else "\t", skipinitialspace=True))
            if len(line) > 1 and (delimiter in line or '"' in line)
            else [line]
            for line in lines
        ]
    except csv.Error as error:
        raise ReadError(f"{path} is no list of words: {error}.") from error


def read_words(path: Path) -> list[str]:
    """The column headed "word" or "term", or else every cell that is not a number beside a word."""
    if path.is_dir():
        raise ReadError(f"{path} is a folder. Name a file of words.")
    rows = list(read_rows(path).values())
    words = [
        cell for row in rows for cell in row if any(map(str.isalpha, cell)) or not _is_mixed(row)
    ]
    if path.suffix.lower() in _TABLES:
        for at, row in enumerate(rows[:_ROWS_ABOVE_HEADER]):
            headed = [place for place, cell in enumerate(row) if cell.lower() in _HEADERS]
            # Further down a plain list, "word" is one of the words.
            is_alone = at > 0 and sum(any(map(str.isalpha, cell)) for cell in row) == 1
            if headed and not is_alone:
                words = [cell for row in rows[at + 1 :] for cell in row[headed[0] :][:1]]
                break
    if not any(words):
        raise ReadError(f"{path} has no words. Write one on each line.")
    if long := next((word for word in words if word.count(" ") >= _LONGEST_PHRASE), ""):
        raise ReadError(f"{path} has {long[:40]!r}... as one entry. Write one on each line.")
    return sorted({word.lower() for word in words if word})


def _is_mixed(row: list[str]) -> bool:
    return any(character.isalpha() for cell in row for character in cell)
