"""Rich Text Format, as Word, LibreOffice, Scrivener, TextEdit and pandoc save it."""

import re
from pathlib import Path

from booklens.errors import ReadError
from booklens.plugin.reader import Reader
from booklens.reading.limits import MOST_UNPACKED_BYTES, check_size
from booklens.reading.office.rtf_parser import Parser
from booklens.reading.office.rtf_tokens import Tokens
from booklens.text.document import Document

# pandoc writes bare paragraphs, without the header, unless it is asked for a whole file.
_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\(?:rtf|pard)")


class Rtf(Reader):
    """What a word processor shows with tracked changes accepted; no comments or page heads."""

    name = "rtf"
    suffixes = (".rtf",)

    def read(self, path: Path) -> Document:
        check_size(path, path.stat().st_size, MOST_UNPACKED_BYTES)
        return read_rtf(path.read_bytes(), path)


def read_rtf(data: bytes, path: Path) -> Document:
    if not _START.match(data):
        raise ReadError(f"{path} is {'not an RTF file' if data else 'empty'}. Save it again.")
    return Parser(Tokens(data, path)).document()
