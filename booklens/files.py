"""Digests, and writing files so that a failure loses nothing."""

import csv
import json
import os
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xxhash

from booklens.errors import UsageError

PAGE_SUFFIXES = (".html", ".htm")


def digest(data: Any) -> str:
    """A 128-bit digest of any buffer. It detects change; it is no defence against forgery."""
    return xxhash.xxh3_128_hexdigest(data)


def json_digest(value: Any) -> str:
    return digest(json.dumps(value, sort_keys=True).encode())


def file_digest(path: Path) -> str:
    hasher = xxhash.xxh3_128()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            hasher.update(block)
    return hasher.hexdigest()


@contextmanager
def replacing(path: Path, *, locked: bool = False) -> Iterator[Path]:
    """Give a draft beside `path`, which takes its place only if the block ends well.

    A writer that holds the file's lock always uses the same draft, and so clears away the one
    that a killed writer left.
    """
    draft = path.with_name(f".{path.name}.{'' if locked else uuid.uuid4().hex[:8]}draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_destination(path: Path) -> None:
    """Refuse a place that no file can go to, before the work that would fill it."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise UsageError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")


def holds_data(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def check_text_destination(path: Path, opening: str, kind: str) -> None:
    """Only a file that begins with the pattern `opening`, as ours do, is written over."""
    check_destination(path)
    if holds_data(path):
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            if not re.match(opening, file.read(200)):
                raise UsageError(
                    f"{path} is there already, and is another {kind}. Name a new file."
                )


def check_table_destination(path: Path, header: str) -> None:
    """A manifest is CSV too, and must be neither written over nor mimicked."""
    if path.name.lower() == "books.csv":
        raise UsageError("books.csv is a manifest's name. Give the table another.")
    check_text_destination(path, header, "table")


def check_csv_destination(path: Path, header: str) -> None:
    """The same, where the name must say that it is CSV."""
    if path.suffix.lower() != ".csv" and not path.is_dir():
        raise UsageError(f"The table is CSV. Name it so, as in {path.with_suffix('.csv')}.")
    check_table_destination(path, header)


def is_our_page(path: Path) -> bool:
    if path.suffix.lower() not in PAGE_SUFFIXES or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return b'<meta name="generator" content="booklens">' in file.read(500)


def check_page_destination(path: Path) -> None:
    """A manuscript may be an HTML file too, and must never be written over."""
    check_destination(path)
    if path.suffix.lower() not in PAGE_SUFFIXES:
        raise UsageError(f"The page is HTML. Name it so, as in {path.with_suffix('.html')}.")
    if holds_data(path) and not is_our_page(path):
        raise UsageError(f"{path} is there already, and booklens did not write it. Name another.")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([_inert(cell) for cell in row] for row in rows)


def _inert(cell: Any) -> Any:
    """Keep a spreadsheet from running text as a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell
