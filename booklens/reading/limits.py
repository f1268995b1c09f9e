"""How large an input may be. All are far above real books, and checked before the costly step."""

from pathlib import Path

from booklens.errors import ReadError

MOST_TEXT_BYTES = 100_000_000
MOST_UNPACKED_BYTES = 500_000_000
MOST_PIXELS = 100_000_000
MOST_PAGES = 20_000


def check_size(path: Path, size: int, most: int = MOST_TEXT_BYTES) -> None:
    if size > most:
        what = "of text" if most == MOST_TEXT_BYTES else "in all, unpacked"
        raise ReadError(f"{path} is over the limit of {most // 10**6} MB {what}. Divide it.")
