"""Books that are strings in a DataFrame, and have no file."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from booklens.files import digest
from booklens.plugin.modality import Part
from booklens.reading.covers import read_cover
from booklens.reading.source import Source
from booklens.text.book import Book


@dataclass(frozen=True)
class TextSource(Source):
    """A source that holds its text. Its `path` is the null device."""

    text: str = field(default="", repr=False)

    def open(self) -> Book:
        return _TextBook(self)

    @property
    def files(self) -> list[Path]:
        return []

    @property
    def size(self) -> int:
        return len(self.text.encode(errors="surrogatepass"))

    @cached_property
    def digests(self) -> dict[Part, str]:
        own = f"{digest(self.text.encode(errors='surrogatepass'))}/string"
        parts = Source(self.path, self.cover, self.title, self.author).digests
        return {part: own if each == parts["text"] else each for part, each in parts.items()}


class _TextBook(Book):
    def __init__(self, source: TextSource) -> None:
        super().__init__(source.text, title=source.title, author=source.author)
        self._cover_file = source.cover

    @cached_property
    def cover(self) -> Any:
        return self._cover_file and read_cover(self._cover_file)
