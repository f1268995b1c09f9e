"""A book's files, before they are read."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from booklens.errors import ReadError, UsageError
from booklens.files import file_digest
from booklens.plugin.modality import Part
from booklens.reading.covers import covers_in, read_cover
from booklens.reading.plain import read_plain
from booklens.text.book import Book
from booklens.text.cleaning import clean

BOOK_SUFFIXES = (".txt", ".text")


@dataclass(frozen=True)
class Source:
    """All that may reach a modality. It holds no label, so none can."""

    path: Path
    cover: Path | None = None
    title: str = ""
    author: str = ""

    def open(self) -> Book:
        """The book. Its text and cover are read when first used, and fail apart."""
        cover = partial(read_cover, self.cover) if self.cover else None
        return Book(self._text, cover=cover, title=self.title, author=self.author)

    def _text(self) -> str:
        if self.path.suffix.lower() not in (*BOOK_SUFFIXES, ""):
            raise ReadError(f"{self.path} is in no format that booklens reads. Save it as .txt.")
        try:
            text = clean(read_plain(self.path))
        except OSError as error:
            raise ReadError(f"Cannot read {self.path}: {error.strerror}.") from error
        if not text:
            raise ReadError(f"{self.path} is empty, or holds nothing but boilerplate.")
        return text

    def has(self, parts: Iterable[Part]) -> bool:
        return any(part == "text" or getattr(self, part) for part in parts)

    @cached_property
    def digests(self) -> dict[Part, str]:
        """What each part holds now. Content counts, not names or dates, so a corpus can move."""
        return {
            "text": _content(self.path),
            "cover": _content(self.cover) if self.cover else "",
            "title": self.title,
            "author": self.author,
        }


def _content(path: Path) -> str:
    try:
        return file_digest(path)
    except OSError:
        return "unreadable"  # reading it will say why


def source_of(path: str | Path, cover: str | Path | None = None) -> Source:
    """A book outside any corpus. Its cover is, by default, a picture beside it with its stem."""
    path = Path(path)
    for file in filter(None, (path, cover)):
        if not Path(file).is_file():
            raise UsageError(f"There is no file {file}.")
    return Source(path, Path(cover) if cover else covers_in(path.parent).get(path.stem))


def read_book(path: str | Path, cover: str | Path | None = None) -> Book:
    """The book in a file, as modalities get it."""
    return source_of(path, cover).open()
