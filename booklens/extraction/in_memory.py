"""Extracting from files or strings in this process, with no corpus and no store."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

from booklens.errors import PluginError, ReadError, UsageError, describe
from booklens.extraction.extractor import Extractor, SetupError, extract_all
from booklens.extraction.lazy_books import LazyBooks
from booklens.extraction.recipe import Recipe
from booklens.plugin.encoder import State
from booklens.plugin.features import Counts, Feature
from booklens.plugin.modality import Modality
from booklens.plugin.resources import ensure_all
from booklens.progress import bar
from booklens.reading.source import Source, is_book, source_of
from booklens.text.book import Book

BookLike: TypeAlias = str | Path | Book | Source
_LONGEST_PATH = 400


def lazy_books(books: Iterable[BookLike]) -> LazyBooks:
    """A file's id is its stem, and any other book's its position."""
    openers = []
    for at, book in enumerate(books):
        if isinstance(book, Path) or (isinstance(book, str) and _is_path(book)):
            book = source_of(book)
        if isinstance(book, Source):
            openers.append((book.path.stem, book.open))
        elif isinstance(book, str | Book):
            openers.append((str(at), partial(_as_book, book)))
        else:
            raise UsageError(f"A book is a file's path or its text, and book {at} is {book!r:.60}.")
    if not openers:
        raise UsageError("There are no books.")
    return LazyBooks(openers)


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


def extractors_of(recipes: Mapping[str, Recipe], fits: Mapping[str, State]) -> dict[str, Extractor]:
    return {name: recipe.extractor(fits.get(name, {}).copy) for name, recipe in recipes.items()}


def values_of(
    extractors: Mapping[str, Extractor],
    books: Sequence[Book],
    is_wanted: Callable[[int, str], bool] = lambda row, name: True,
    faults: dict[int, str] | None = None,
) -> dict[str, list[Feature | None]]:
    """By modality, each book's value. A book's failure goes into `faults`, or else is raised."""
    values: dict[str, list[Feature | None]] = {name: [None] * len(books) for name in extractors}
    with bar("Extracting", len(books) * len(extractors)) as advance:
        for row, name, value in extract_all(extractors, books, is_wanted):
            advance(1)
            if isinstance(value, Counts):  # fresh counts keep their whole book alive
                value = Counts.of_arrays(value.keys, value.counts, value.names)
            if not isinstance(value, BaseException):
                values[name][row] = value
            elif faults is not None and not isinstance(value, SetupError):
                blame = "" if isinstance(value, ReadError) else f"{name} failed. "
                faults[row] = blame + describe(value)
            elif isinstance(value, ReadError | SetupError):
                raise value
            else:
                book_id = books.ids[row] if isinstance(books, LazyBooks) else row
                raise PluginError(f"{name} failed on book {book_id}. {describe(value)}") from value
    return values


def prepared(
    modalities: Mapping[str, Modality], books: Sequence[Book]
) -> tuple[dict[str, Recipe], dict[str, State]]:
    """Their recipes, and their corpus fits on these books. Their resources are fetched."""
    fits = corpus_fits(modalities, books)
    ensure_all(resource for each in modalities.values() for resource in each.resources())
    return {name: Recipe(name, each) for name, each in modalities.items()}, fits
