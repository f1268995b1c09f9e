"""RTF's syntax: groups, control words and text, and the code pages that its bytes are in."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from booklens.errors import ReadError
from booklens.reading.limits import MOST_TEXT_BYTES, check_size

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?"
    rb"|([{}])"
    rb"|((?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    rb"|\\(.)",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)")
_STRUCTURE = re.compile(rb"\\bin(\d{1,10}) ?|\\[\\{}]|[{}]")
_PICTURE = re.compile(rb"\\(?:pict|objdata)\b")
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254}
_CODE_PAGES |= {163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_CODE_PAGES |= {0: 1252, 78: 932, 79: 949, 80: 936, 81: 950, 88: 10029, 89: 10007, 255: 850}
_MAC = {10000: "mac_roman", 10006: "mac_greek", 10007: "mac_cyrillic", 10029: "mac_latin2"}

TEXT = ""


def codec_of_page(page: int) -> str:
    try:
        return codecs.lookup(_MAC.get(page, f"cp{page}")).name
    except LookupError:
        return ""


def codec_of_charset(charset: int) -> str:
    return codec_of_page(_CODE_PAGES.get(charset, 0))


class Tokens:
    """Gives a brace, a control word with its number, or `TEXT` with its bytes."""

    def __init__(self, data: bytes, path: Path) -> None:
        self._data, self._path = data, path
        self._check_size()
        self._at = data.find(b"{")
        self._last_paragraph = data.rfind(b"\\par")

    def _check_size(self) -> None:
        """Pictures are no text, and may be most of a file."""
        size, self._at = len(self._data), 0
        while size > MOST_TEXT_BYTES and (match := _PICTURE.search(self._data, self._at)):
            self._at = match.end()
            self.skip_group()
            size -= self._at - match.end()
        check_size(self._path, size)

    def __iter__(self) -> Iterator[tuple[str, int | None, bytes]]:
        while match := _TOKEN.match(self._data, self._at):
            self._at = match.end()
            word, number, brace, text, sign = match.groups()
            if word == b"bin":
                self._at += max(0, int(number or 0))
            elif text:
                if text := text.translate(None, b"\r\n\0"):
                    yield TEXT, None, _ESCAPE.sub(_unescaped, text)
            else:
                yield (
                    (word or brace or sign).decode("latin-1"),
                    int(number) if number else None,
                    b"",
                )

    @property
    def has_more_paragraphs(self) -> bool:
        return self._at <= self._last_paragraph

    def skip_group(self) -> None:
        """Go on to the brace that closes this group, without parsing what it holds."""
        depth = 1
        while depth:
            if not (match := _STRUCTURE.search(self._data, self._at)):
                self.refuse()
            self._at = match.end() + int(match[1] or 0)
            depth += (match[0] == b"{") - (match[0] == b"}")
        self._at -= 1

    def refuse(self) -> NoReturn:
        raise ReadError(f"{self._path} is cut off or damaged. Save it again.")


def _unescaped(match: re.Match[bytes]) -> bytes:
    return bytes([int(match[1], 16)]) if match[1] else match[2]
