"""Plain text files."""

from pathlib import Path

import charset_normalizer

from booklens.errors import ReadError

MOST_TEXT_BYTES = 100_000_000


def decode(data: bytes, path: Path) -> str:
    # Without the short list, short Windows files are taken for other code pages. Tables and
    # boxes in a book look like chaos to the detector, so it gets a high threshold.
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    ).best()
    text = str(match) if match is not None else "\0"
    if "\0" in text:
        raise ReadError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return text


def read_plain(path: Path) -> str:
    if path.stat().st_size > MOST_TEXT_BYTES:
        raise ReadError(f"{path} is over the limit of {MOST_TEXT_BYTES // 10**6} MB of text.")
    return decode(path.read_bytes(), path)
