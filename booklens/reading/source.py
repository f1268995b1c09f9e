"""A book's files, before they are read."""

import io
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from booklens.errors import ReadError, UsageError
from booklens.files import file_digest, json_digest
from booklens.plugin.modality import Part
from booklens.reading.chapter_folder import ChapterFolder
from booklens.reading.covers import cover_inside, covers_in, is_picture, read_cover, version_for
from booklens.reading.limits import MOST_UNPACKED_BYTES, check_size
from booklens.reading.merging import merged_document
from booklens.reading.readers import is_book as is_book
from booklens.reading.readers import read_document, reader_for, reading
from booklens.text.book import Book
from booklens.text.document import Document


@dataclass(frozen=True)
class Source:
    """A book's files and metadata. It holds no label, so none can leak to a modality.

    Attributes:
        path: the book's file, or its folder of chapters. For a book with no text, its cover.
        cover: its cover's file, unless that is inside the book's.
        title, author: as the manifest gives them, or "".
    """

    path: Path
    cover: Path | None = None
    title: str = ""
    author: str = ""

    def open(self) -> Book:
        """The book. Its text and cover are read lazily, and one can fail without the other."""
        return _FileBook(self)

    @cached_property
    def _folder(self) -> ChapterFolder | None:
        return ChapterFolder.of(self.path) if self.path.is_dir() else None

    @property
    def name(self) -> str:
        """Its file's stem, or its folder's name."""
        return _name_of(self.path)

    @property
    def files(self) -> list[Path]:
        """Those that its text is read from, in order."""
        if self._folder:
            return [chapter.path for chapter in self._folder.chapters]
        return [self.path] if self.has(["text"]) else []

    @property
    def size(self) -> int:
        """The bytes of its text files, or 0 if it has none."""
        return sum(file.stat().st_size for file in self.files if file.exists())

    def _embedded_cover(self) -> bytes | None:
        if not self._folder:
            with suppress(ReadError), reading(self.path) as reader:  # reading the text says why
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

    @cached_property
    def digests(self) -> dict[Part, str]:
        """A digest of each part's content. Paths and dates do not count, so a corpus can move."""
        own = _folder_digest(self._folder) if self._folder else _text_digest(self.path)
        return {
            "text": own,
            "cover": _content_digest(self.cover) + version_for(self.cover) if self.cover else own,
            "title": self.title or own,
            "author": self.author or own,
        }


def _name_of(path: Path) -> str:
    return Path(os.path.abspath(path)).name if path.is_dir() else path.stem  # noqa: PTH100 - a link keeps its name


def _content_digest(path: Path) -> str:
    try:
        check_size(path, path.stat().st_size, MOST_UNPACKED_BYTES)
        return file_digest(path)
    except (OSError, ReadError):
        return "unreadable"  # reading it will say why


def _text_digest(path: Path) -> str:
    reader = reader_for(path)
    return _content_digest(path) + (f"/{reader.name}/{reader.version}" if reader else "")


def _folder_digest(folder: ChapterFolder) -> str:
    """The files' names count too, since they may be the chapters' titles."""
    if folder.fault:
        return "unreadable"
    chapters = [[_text_digest(each.path), *each.titles] for each in folder.chapters]
    return f"{json_digest(chapters)}/folder"


class _FileBook(Book):
    """The manifest's title, author and cover override those in the file."""

    def __init__(self, source: Source) -> None:
        self._source = source

    @cached_property
    def _parsed(self) -> Document | ReadError:
        source = self._source
        if not source.has(["text"]):
            return Document([])
        try:
            return merged_document(source._folder) if source._folder else read_document(source.path)
        except ReadError as error:
            return error  # cached, so that each modality does not retry

    @property
    def _document(self) -> Document:
        if isinstance(self._parsed, ReadError):
            raise self._parsed
        return self._parsed

    @cached_property
    def text(self) -> str:
        if not self._source.has(["text"]):
            raise ReadError(
                f"{self._source.path} is a picture, and has no text. Give a book's file."
            )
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


def default_cover(path: Path, beside: Mapping[str, Path]) -> Path | None:
    """The picture with the book's name among those `beside` it, or one inside its folder."""
    if not path.is_dir():
        return path if is_picture(path) else beside.get(path.stem)
    return beside.get(path.name) or cover_inside(path, _name_of(path))


def source_of(path: str | Path, cover: str | Path | None = None) -> Source:
    """A book outside any corpus: a file, a folder of chapters, or a cover alone."""
    path = Path(path)
    if not (path.is_file() or path.is_dir()):
        raise UsageError(f"There is no file {path}.")
    if cover and not Path(cover).is_file():
        raise UsageError(f"There is no file {cover}.")
    return Source(path, Path(cover) if cover else default_cover(path, covers_in(path.parent)))


def read_book(path: str | Path, cover: str | Path | None = None) -> Book:
    """Open a book file of any supported format, or a folder of chapters, as modalities get it."""
    return source_of(path, cover).open()
