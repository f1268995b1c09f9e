"""Digests, and atomic file writes."""

import csv
import hashlib
import json
import os
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import xxhash

from booklens.errors import BooklensError

PAGE_SUFFIXES = (".html", ".htm")
_RETRY_DELAYS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.4)  # three seconds in all


class FileInUseError(BooklensError, PermissionError):
    """A file cannot be replaced."""


def digest(data: Any) -> str:
    """A 128-bit digest of any buffer. It detects change, and is not cryptographic."""
    return xxhash.xxh3_128_hexdigest(data)


def json_digest(value: Any) -> str:
    return digest(json.dumps(value, sort_keys=True).encode())


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


@contextmanager
def replacing(path: Path, *, locked: bool = False) -> Iterator[Path]:
    """Yield a temporary file, the draft, which atomically replaces `path` if the block succeeds.

    With `locked`, the caller holds the file's lock. The draft then has a fixed name, so it
    overwrites any that a killed writer left.
    """
    draft = path.with_name(f".{path.name}.{'' if locked else uuid.uuid4().hex[:8]}draft")
    try:
        yield draft
        replace_with_retries(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def replace_with_retries(draft: Path, path: Path) -> None:
    """Rename with retries: Windows refuses while a reader or a virus scanner has `path` open."""
    for pause in _RETRY_DELAYS:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    try:
        draft.replace(path)
    except PermissionError as error:
        raise FileInUseError(
            f"Cannot replace {path}: another program has it open, or it is protected. "
            "Close it there, and try again."
        ) from error


def is_our_page(path: Path) -> bool:
    """Whether it is an HTML page that booklens generated, edited or not, and so not a book."""
    if path.suffix.lower() not in PAGE_SUFFIXES or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return b'<meta name="generator" content="booklens">' in file.read(500)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(map(_escape_formula, row) for row in chain([header], rows))


def _escape_formula(cell: Any) -> Any:
    """Keep a spreadsheet from running text as a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell
