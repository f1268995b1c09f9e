"""What grouping needs of a book: its author, and a sketch of its text to find overlaps by."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from booklens.corpus.record import Record
from booklens.errors import ReadError
from booklens.progress import bar
from booklens.reading.source import Source
from booklens.text import FIRST_TEXT_VERSION, TEXT_VERSION
from booklens.text.book import Book
from booklens.text.overlap import Sketch

_VERSION = 1  # of the sketch


@dataclass(frozen=True)
class Survey:
    """The author, as the manifest or else the file names them, and a sketch of the whole text."""

    author: str
    sketch: Sketch
    text_version: int = TEXT_VERSION

    @classmethod
    def of(cls, book: Book) -> Survey:
        try:
            return cls(book.author, Sketch.of(book))
        except ReadError:  # whoever needs the text will say why
            return cls("", Sketch(np.empty(0, np.uint64), 0))

    def attributes(self, source: Source) -> dict[str, Any]:
        """As HDF5 attributes, for the store."""
        return {
            "surveyed": _fingerprint(source),
            "text_version": self.text_version,
            "author": "" if source.author else self.author.encode(errors="replace").decode(),
            "sketch": np.append(self.sketch.keys, np.uint64(self.sketch.limit)),
        }

    @classmethod
    def from_attributes(cls, attributes: Mapping[str, Any], source: Source) -> Survey | None:
        """None if the attributes are missing, or the book's file has changed since."""
        if attributes.get("surveyed") != _fingerprint(source):
            return None
        sketch = Sketch(attributes["sketch"][:-1], int(attributes["sketch"][-1]))
        text_version = int(attributes.get("text_version", FIRST_TEXT_VERSION))
        return cls(source.author or attributes["author"], sketch, text_version)


def surveys_of(
    records: Sequence[Record], known: Callable[[Record], Survey | None] | None = None
) -> list[Survey]:
    """Each book is read, unless its survey is `known`."""
    found = []
    with bar("Surveying the books", len(records)) as advance:
        for record in records:
            found.append((known(record) if known else None) or Survey.of(record.source.open()))
            advance(1)
    return found


def _fingerprint(source: Source) -> str:
    return f"{source.digests['text']}/{FIRST_TEXT_VERSION}/{_VERSION}/{not source.author:d}"
