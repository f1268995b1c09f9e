"""Plain text files, and the decoding of text for every reader."""

import re
from pathlib import Path

import charset_normalizer

from booklens.errors import ReadError
from booklens.plugin.reader import Reader
from booklens.reading.limits import check_size
from booklens.text.document import Document

_HEADER_FIELD = re.compile(r"^(Title|Author): +(\S.*\S)", re.MULTILINE)
_DECLARATION = re.compile(
    rb"<(?:\?xml[^<>]{0,200}?encoding|meta[^<>]{0,200}?charset)\s*=[\s\"']*+([\w.:-]{1,40})", re.I
)
_WINDOWS = "cp1252"


def decode(data: bytes, path: Path, legacy: str = _WINDOWS) -> str:
    """`legacy` is the encoding of bytes that are neither UTF-8 nor UTF-16."""
    # Without the short list, short Windows files are taken for other code pages. Tables and
    # boxes in a book look like mojibake to the detector, so it gets a high threshold.
    encodings = ["utf_8", "utf_16", legacy]
    matches = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=1.0)
    # Bytes that are valid UTF-8 are so by no accident, however the detector ranks them.
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    text = None if match is None else str(match)
    if legacy == _WINDOWS and (match is None or match.encoding == _WINDOWS):
        text = _with_utf8_mended(data, text)
    if text is None or "\0" in text:
        cause = (
            "it has NUL bytes, as binary files do" if b"\0" in data else "its encoding is unknown"
        )
        raise ReadError(f"{path} is not text: {cause}. Save it as plain text in UTF-8.")
    return text


def _with_utf8_mended(data: bytes, as_windows: str | None) -> str | None:
    """One stray byte makes UTF-8 look like Windows-1252, or like no encoding at all."""
    valid = data.decode(errors="ignore")
    size = len(valid.encode())
    if valid.isascii() or (as_windows is None and size - len(valid) < 4 * (len(data) - size)):
        return as_windows
    import ftfy

    lines = (line.decode("sloppy-windows-1252") for line in data.splitlines(keepends=True))
    return "".join(line if line.isascii() else ftfy.fix_encoding(line) for line in lines)


def decode_page(data: bytes, path: Path) -> str:
    """HTML or XML, in the charset that it declares, unless it has since been saved as Unicode."""
    import webencodings

    declared = _DECLARATION.search(data, 0, 10_000)
    encoding = webencodings.lookup(declared[1].decode()) if declared else None
    if encoding is None or encoding.name.startswith(("utf-", "x-user", "replacement")):
        return decode(data, path)
    return decode(data, path, encoding.codec_info.name)


def read_bytes(path: Path) -> bytes:
    check_size(path, path.stat().st_size)
    return path.read_bytes()


def read_plain(path: Path) -> str:
    return decode(read_bytes(path), path)


class PlainText(Reader):
    """Plain text, with the title and author of a header like Project Gutenberg's."""

    name = "text"
    suffixes = (".txt", ".text")

    def read(self, path: Path) -> Document:
        text = read_plain(path)
        fields = dict(_HEADER_FIELD.findall(text[:2000].replace("\r", "\n")))
        return Document([text], title=fields.get("Title", ""), author=fields.get("Author", ""))
