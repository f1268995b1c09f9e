"""Predicting for books in files, folders and manifests."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from booklens.corpus.corpus import MANIFEST_SUFFIXES, Corpus, manifest_in
from booklens.corpus.folders import book_files
from booklens.errors import UsageError
from booklens.extraction.limits import warn_of_limit
from booklens.model.genres import known_genre
from booklens.model.model import Model
from booklens.model.verdicts import Verdicts
from booklens.progress import bar, notes
from booklens.reading.source import Source, source_of

ListedBook = tuple[Source, str]
"""A book's files, and the genre that a manifest gives it or ""."""

_BOOKS_AT_ONCE = 16


def books_at(
    paths: Sequence[Path], cover: str | Path | None, columns: Mapping[str, str] | None
) -> list[ListedBook]:
    found: list[ListedBook] = []
    for path in paths:
        if manifest_in(path) if path.is_dir() else path.suffix.lower() in MANIFEST_SUFFIXES:
            found += [(record.source, record.genre) for record in Corpus(path, columns).as_listed()]
        elif sources := list(book_files(path)) if path.is_dir() else [source_of(path, cover)]:
            found += [(source, "") for source in sources]
        else:
            raise UsageError(f"There are no books in {path}.")
    if not found:
        raise UsageError("There are no books to judge.")
    if cover and (len(found) > 1 or found[0][0].cover != Path(cover)):
        raise UsageError("--cover goes with one book. Put each cover beside its book instead.")
    return found


def predict_files(model: Model, books: Sequence[ListedBook], genre: str | None) -> Verdicts:
    """`genre` is for the books that have none."""
    verdicts, genre = Verdicts([], model), known_genre(model.genres, genre)
    warn_of_limit(model.recipes.values())
    with bar("Predicting", len(books)) as advance:
        for start in range(0, len(books), _BOOKS_AT_ONCE):
            sources, listed = zip(*books[start : start + _BOOKS_AT_ONCE], strict=True)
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
