"""Measuring a PDF's packed streams first, since pdfium would unpack one of any size."""

import re
import zlib
from contextlib import suppress
from pathlib import Path

from booklens.reading.limits import MOST_UNPACKED_BYTES, check_size

_START = re.compile(rb"stream\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image\b")  # which reading the text does not unpack
_PIECE = 4096  # unpacks to 4 MB at most


def check_streams(path: Path) -> None:
    data, at, total = path.read_bytes(), 0, 0
    while match := _START.search(data, at):
        dictionary, at = data[at : match.start()].rpartition(b"obj")[2], match.end()
        if _PICTURE.search(dictionary):
            continue
        stream, size = zlib.decompressobj(), 0
        with suppress(zlib.error):
            while not stream.eof and (piece := data[at : at + _PIECE]):
                size += len(stream.decompress(piece))
                at += len(piece) - len(stream.unused_data)
                check_size(path, size)
        check_size(path, total := total + size, MOST_UNPACKED_BYTES)
