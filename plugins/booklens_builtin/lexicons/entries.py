"""What every format of lexicon is read into."""

from pathlib import Path
from typing import NamedTuple

import booklens

Rows = dict[int, list[str]]
"""A file's filled rows, by their numbers."""


class Entry(NamedTuple):
    term: str
    category: str
    weight: float = 1.0


def fault(path: Path, row: int, what: str) -> booklens.ReadError:
    return booklens.ReadError(f"{path}, row {row}: {what}")
