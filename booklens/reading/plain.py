"""Plain text files."""

import re
from pathlib import Path

import charset_normalizer

from booklens.errors import ReadError
from booklens.plugin.reader import Document, Reader
from booklens.reading.limits import check_size

_HEADER_FIELD = re.compile(r"^(Title|Author): +(\S.*\S)", re.MULTILINE)


def decode(data: bytes, path: Path) -> str:
    # Without the short list, short Windows files are taken for other code pages. Tables and
    # boxes in a book look like mojibake to the detector, so it gets a high threshold.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    )
    # Bytes that are valid UTF-8 are so by no accident, however the detector ranks them.
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None or "\0" in (text := str(match)):
        cause = (
            "it has NUL bytes, as binary files do" if b"\0" in data else "its encoding is unknown"
        )
        raise ReadError(f"{path} is not text: {cause}. Save it as plain text in UTF-8.")
    return text


def read_plain(path: Path) -> str:
    check_size(path, path.stat().st_size)
    return decode(path.read_bytes(), path)


class PlainText(Reader):
    """Plain text, with the title and author of a header like Project Gutenberg's."""

    name = "text"
    suffixes = (".txt", ".text")

    def read(self, path: Path) -> Document:
        text = read_plain(path)
        fields = dict(_HEADER_FIELD.findall(text[:2000].replace("\r", "\n")))
        return Document([text], title=fields.get("Title", ""), author=fields.get("Author", ""))
