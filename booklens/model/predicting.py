"""Predicting for books in files, folders and manifests."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from booklens.corpus.corpus import MANIFEST_SUFFIXES, Corpus, manifest_in
from booklens.corpus.folders import book_files
from booklens.corpus.record import Record, plain_id
from booklens.errors import UsageError, some
from booklens.extraction.limits import warn_of_limit
from booklens.model.genres import known_genre
from booklens.model.metadata import Given, metadata_for
from booklens.model.model import Model
from booklens.model.verdict import Verdict
from booklens.model.verdicts import Verdicts
from booklens.progress import bar, notes
from booklens.reading.ordering import is_numbered_chapter
from booklens.reading.source import Source, source_of

_BOOKS_AT_ONCE = 16


class ListedBook(NamedTuple):
    """A book, the folder of its manifest or its file, and why it cannot be read if known."""

    record: Record
    folder: Path
    fault: str = ""

    @classmethod
    def of(cls, source: Source, fault: str = "") -> "ListedBook":
        return cls(Record(plain_id(source.name), source), source.path.parent, fault)

    @property
    def source(self) -> Source:
        return self.record.source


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
            corpus = Corpus(path, columns)
            found += [ListedBook(record, corpus.folder) for record in corpus.as_listed()]
        else:
            found += _books_in(path) if is_shelf else [ListedBook.of(source_of(path, cover))]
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
    refused = [ListedBook.of(Source(path), why) for path, why in skipped.items()]
    return [*map(ListedBook.of, sources), *refused]


def predict_files(
    model: Model, books: Sequence[ListedBook], genre: str | None, metadata: Given | None = None
) -> Verdicts:
    """`genre` and `metadata` are for the books that have none."""
    judged = iter(_judged(model, [book for book in books if not book.fault], genre, metadata))
    verdicts = (
        Verdict(str(book.source.path), reason=book.fault) if book.fault else next(judged)
        for book in books
    )
    return Verdicts(verdicts, model)


def _judged(
    model: Model, books: Sequence[ListedBook], genre: str | None, given: Given | None
) -> list[Verdict]:
    verdicts, genre = [], known_genre(model.genres, genre)
    warn_of_limit(model.recipes.values())
    metadata = metadata_for(model, [(book.record, book.folder) for book in books], given)
    with bar("Predicting", len(books)) as advance:
        for start in range(0, len(books), _BOOKS_AT_ONCE):
            rows = slice(start, start + _BOOKS_AT_ONCE)
            sources, listed = zip(*((b.source, b.record.genre) for b in books[rows]), strict=True)
            genres = [_listed_genre(model, name) if name else genre for name in listed]
            own = {name: column[rows] for name, column in metadata.items()}
            batch = model.encode([source.open() for source in sources], sources, own)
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
