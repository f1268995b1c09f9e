"""Extracting from files or strings in this process, with no corpus and no store."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

from booklens.errors import PluginError, ReadError, UsageError, describe
from booklens.extraction.extractor import Extractor
from booklens.extraction.lazy_books import LazyBooks
from booklens.plugin.encoder import State
from booklens.plugin.features import Counts, Feature
from booklens.plugin.modality import Modality
from booklens.plugin.resources import ensure_all
from booklens.progress import bar
from booklens.reading.source import Source, is_book, source_of
from booklens.text.book import Book

BookLike: TypeAlias = str | Path | Book | Source
_LONGEST_PATH = 400
_BOOKS_AT_ONCE = 8


def lazy_books(books: Iterable[BookLike]) -> LazyBooks:
    """A file's name is its stem, and any other book's its place."""
    shelf = []
    for at, book in enumerate(books):
        if isinstance(book, Path) or (isinstance(book, str) and _is_path(book)):
            book = source_of(book)
        if isinstance(book, Source):
            shelf.append((book.path.stem, book.open))
        elif isinstance(book, str | Book):
            shelf.append((str(at), partial(_as_book, book)))
        else:
            raise UsageError(f"A book is a file's path or its text, and book {at} is {book!r:.60}.")
    if not shelf:
        raise UsageError("There are no books.")
    return LazyBooks(shelf)


def _as_book(book: str | Book) -> Book:
    return Book(book) if isinstance(book, str) else book


def _is_path(text: str) -> bool:
    """A mistyped file name must be an error, and not a very short book."""
    if len(text) > _LONGEST_PATH or "\n" in text:
        return False
    return os.path.isfile(text) or is_book(Path(text))  # noqa: PTH113 - Path raises on odd names


def corpus_fits(modalities: Mapping[str, Modality], books: Sequence[Book]) -> dict[str, State]:
    """By modality, what it learns from these books first."""
    learned: dict[str, State] = {}
    found = {}
    for name, modality in modalities.items():
        if fit := modality.corpus_fit():
            if (key := f"{fit.name} {fit.options}") not in learned:
                ensure_all(fit.resources())
                learned[key] = fit.fit(books)
            found[name] = learned[key]
    return found


def extractors_of(
    modalities: Mapping[str, Modality], fits: Mapping[str, State]
) -> dict[str, Extractor]:
    return {
        name: Extractor(each, fits.get(name, {}).copy, must_start=True)
        for name, each in modalities.items()
    }


def values_of(
    extractors: Mapping[str, Extractor], shelf: LazyBooks
) -> dict[str, list[Feature | None]]:
    """Every book's value of every modality. The first failure is an error."""
    ensure_all(resource for each in extractors.values() for resource in each.modality.resources())
    values: dict[str, list[Feature | None]] = {name: [] for name in extractors}
    with bar("Extracting", len(shelf)) as advance:
        for start in range(0, len(shelf), _BOOKS_AT_ONCE):
            books = shelf[start : start + _BOOKS_AT_ONCE]
            for name, extract in extractors.items():
                for book_id, outcome in zip(shelf.ids[start:], extract(books), strict=False):
                    if isinstance(outcome, ReadError):
                        raise outcome
                    if isinstance(outcome, BaseException):
                        raise PluginError(
                            f"{name} failed on book {book_id}. {describe(outcome)}"
                        ) from outcome
                    if isinstance(outcome, Counts):  # fresh counts keep their whole book alive
                        outcome = Counts.of_arrays(outcome.keys, outcome.counts, outcome.names)
                    values[name].append(outcome)
            advance(len(books))
    return values
