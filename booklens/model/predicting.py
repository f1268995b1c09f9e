"""Predicting for books in files, folders and manifests."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from booklens.corpus.corpus import MANIFEST_SUFFIXES, Corpus, manifest_in
from booklens.corpus.folders import book_files
from booklens.errors import UsageError, some
from booklens.extraction.limits import warn_of_limit
from booklens.model.genres import known_genre
from booklens.model.model import Model
from booklens.model.verdict import Verdict
from booklens.model.verdicts import Verdicts
from booklens.progress import bar, notes
from booklens.reading.ordering import is_numbered_chapter
from booklens.reading.source import Source, source_of

_BOOKS_AT_ONCE = 16


class ListedBook(NamedTuple):
    """A book's files, the genre that a manifest gives it, and why it cannot be read if known."""

    source: Source
    genre: str = ""
    fault: str = ""


def books_at(
    paths: Sequence[Path],
    cover: str | Path | None,
    columns: Mapping[str, str] | None,
    one_book: bool = False,
) -> list[ListedBook]:
    found: list[ListedBook] = []
    for path in paths:
        is_shelf = path.is_dir() and not one_book
        if manifest_in(path) if is_shelf else path.suffix.lower() in MANIFEST_SUFFIXES:
            found += [ListedBook(r.source, r.genre) for r in Corpus(path, columns).as_listed()]
        else:
            found += _books_in(path) if is_shelf else [ListedBook(source_of(path, cover))]
    if not found:
        raise UsageError("There are no books to judge.")
    if cover and (len(found) > 1 or found[0].source.cover != Path(cover)):
        raise UsageError("--cover goes with one book. Put each cover beside its book instead.")
    return found


def _books_in(folder: Path) -> list[ListedBook]:
    sources, skipped = book_files(folder)
    if not (sources or skipped):
        raise UsageError(f"There are no books in {folder}.")
    chapters = Counter(each.path.parent for each in sources if is_numbered_chapter(each.name))
    if divided := [str(place) for place, count in chapters.items() if count > 1]:
        notes.warning(f"Each file in {some(divided)} is taken for a book. --one-book joins them.")
    refused = [ListedBook(Source(path), fault=why) for path, why in skipped.items()]
    return [*map(ListedBook, sources), *refused]


def predict_files(model: Model, books: Sequence[ListedBook], genre: str | None) -> Verdicts:
    """`genre` is for the books that have none."""
    judged = iter(_judged(model, [book for book in books if not book.fault], genre))
    verdicts = (
        Verdict(str(book.source.path), reason=book.fault) if book.fault else next(judged)
        for book in books
    )
    return Verdicts(verdicts, model)


def _judged(model: Model, books: Sequence[ListedBook], genre: str | None) -> list[Verdict]:
    verdicts, genre = [], known_genre(model.genres, genre)
    warn_of_limit(model.recipes.values())
    with bar("Predicting", len(books)) as advance:
        for start in range(0, len(books), _BOOKS_AT_ONCE):
            sources, listed, _ = zip(*books[start : start + _BOOKS_AT_ONCE], strict=True)
            genres = [_listed_genre(model, name) if name else genre for name in listed]
            batch = model.encode([source.open() for source in sources], sources)
            paths = [str(source.path) for source in sources]
            verdicts += model.verdicts(paths, batch, genres, model.infer_genres(batch, genres))
            advance(len(sources))
    return verdicts


def _listed_genre(model: Model, name: str) -> str | None:
    try:
        return known_genre(model.genres, name)
    except UsageError:
        notes.warning(f"The model does not know the genre {name!r}, so it infers one instead.")
        return None
