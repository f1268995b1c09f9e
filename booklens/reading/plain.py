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
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", legacy], threshold=1.0, preemptive_behaviour=False
    )
    # Bytes that are valid UTF-8 are so by no accident, however the detector ranks them.
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None or "\0" in (text := str(match)):
        cause = (
            "it has NUL bytes, as binary files do"
            if b"\0" in data
            else "its encoding is unknown, or is UTF-8 mixed with bytes of another"
        )
        raise ReadError(f"{path} is not text: {cause}. Save it as plain text in UTF-8.")
    # One stray byte makes UTF-8 pass for Windows-1252. ftfy mends that, but is too slow to be
    # given files that hold no UTF-8 at all.
    if match.encoding == _WINDOWS and not data.decode(errors="ignore").isascii():
        import ftfy

        return "".join(map(ftfy.fix_encoding, text.splitlines(keepends=True)))
    return text


def decode_page(data: bytes, path: Path) -> str:
    """HTML or XML, in the charset that it declares, unless it has since been saved as Unicode."""
    import webencodings  # type: ignore[import-untyped]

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
