"""A book's files, before they are read."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from booklens.errors import BooklensError, ReadError, UsageError, describe
from booklens.files import file_digest
from booklens.plugin.modality import Part
from booklens.plugin.reader import Reader
from booklens.plugin.registry import registry
from booklens.reading.covers import covers_in, read_cover, version_for
from booklens.reading.limits import MOST_UNPACKED_BYTES, check_size
from booklens.text.book import Book
from booklens.text.document import Document


@cache
def _readers() -> dict[str, Reader]:
    """By suffix. A plugin's reader takes the place of a built-in one."""
    offers = [offer for offers in registry().readers.offers.values() for offer in offers]
    offers.sort(key=lambda offer: offer[1].package != "booklens")
    return {suffix: reader for reader, _ in offers for suffix in reader.suffixes}


def is_book(path: Path) -> bool:
    return path.suffix.lower() in _readers()


def _reader_for(path: Path) -> Reader | None:
    return _readers().get(path.suffix.lower() or ".txt")


@contextmanager
def _reading(path: Path) -> Iterator[Reader]:
    if not (reader := _reader_for(path)):
        formats = ", ".join(_readers())
        raise ReadError(f"{path} is in no format that booklens reads. Save it as one of {formats}.")
    try:
        yield reader
    except BooklensError:
        raise
    except Exception as error:  # parsers raise many kinds of error on a damaged file
        cause = getattr(error, "strerror", None) or describe(error)
        raise ReadError(f"Cannot read {path}: {cause}.") from error


@dataclass(frozen=True)
class Source:
    """A book's files and metadata. It holds no label, so none can leak to a modality.

    Attributes:
        path, cover: the book's file, and its cover's if that is a separate one.
        title, author: as the manifest gives them, or "".
    """

    path: Path
    cover: Path | None = None
    title: str = ""
    author: str = ""

    def open(self) -> Book:
        """The book. Its text and cover are read lazily, and one can fail without the other."""
        return _FileBook(self)

    def _embedded_cover(self) -> bytes | None:
        with suppress(ReadError), _reading(self.path) as reader:  # reading the text will say why
            return reader.cover(self.path)
        return None

    @cached_property
    def _has_cover(self) -> bool:
        return bool(self.cover or self._embedded_cover())

    def has(self, parts: Iterable[Part]) -> bool:
        """Whether the book has any of these parts. Only a cover or the text can be missing."""
        return any(
            self._has_cover if part == "cover" else part != "text" or self.path != self.cover
            for part in parts
        )

    @property
    def size(self) -> int:
        """The bytes of its text files, or 0 if it has none."""
        return self.path.stat().st_size if self.has(["text"]) else 0

    @cached_property
    def digests(self) -> dict[Part, str]:
        """A digest of each part's content. Paths and dates do not count, so a corpus can move."""
        own = _content_digest(self.path)
        if reader := _reader_for(self.path):
            own += f"/{reader.name}/{reader.version}"
        return {
            "text": own,
            "cover": _content_digest(self.cover) + version_for(self.cover) if self.cover else own,
            "title": self.title or own,
            "author": self.author or own,
        }


def _content_digest(path: Path) -> str:
    try:
        check_size(path, path.stat().st_size, MOST_UNPACKED_BYTES)
        return file_digest(path)
    except (OSError, ReadError):
        return "unreadable"  # reading it will say why


class _FileBook(Book):
    """The manifest's title, author and cover override those in the file."""

    def __init__(self, source: Source) -> None:
        self._source = source

    @cached_property
    def _parsed(self) -> Document | ReadError:
        try:
            with _reading(self._source.path) as reader:
                return reader.read(self._source.path)
        except ReadError as error:
            return error  # cached, so that each modality does not retry

    @property
    def _document(self) -> Document:
        if isinstance(self._parsed, ReadError):
            raise self._parsed
        return self._parsed

    @cached_property
    def text(self) -> str:
        if not (text := self._story.text):
            raise ReadError(f"{self._source.path} is empty, or holds nothing but boilerplate.")
        return text

    @cached_property
    def title(self) -> str:
        return self._source.title or self._document.title

    @cached_property
    def author(self) -> str:
        return self._source.author or self._document.author

    @cached_property
    def cover(self) -> Any:
        if self._source.cover:
            return read_cover(self._source.cover)
        embedded = self._source._embedded_cover()
        return read_cover(self._source.path, io.BytesIO(embedded)) if embedded else None


def source_of(path: str | Path, cover: str | Path | None = None) -> Source:
    """A book outside any corpus. Its cover is, by default, a picture beside it with its stem."""
    path = Path(path)
    for file in filter(None, (path, cover)):
        if not Path(file).is_file():
            raise UsageError(f"There is no file {file}.")
    return Source(path, Path(cover) if cover else covers_in(path.parent).get(path.stem))


def read_book(path: str | Path, cover: str | Path | None = None) -> Book:
    """Open a book file of any supported format, as modalities get it."""
    return source_of(path, cover).open()
