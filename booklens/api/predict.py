"""Judging new books with a saved model."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from booklens.corpus.corpus import MANIFEST_SUFFIXES, Corpus, manifest_in
from booklens.corpus.folders import book_files
from booklens.devices import using
from booklens.errors import UsageError, unknown
from booklens.files import write_csv
from booklens.fusion.model import Model
from booklens.model.genres import genre_named
from booklens.model.judge import Judge
from booklens.model.saving import load_model
from booklens.model.verdicts import Verdicts
from booklens.outputs import Outputs
from booklens.progress import bar, notes
from booklens.reading.source import Source, source_of

_BOOKS_AT_ONCE = 16


def predict(
    books: str | Path | Iterable[str | Path],
    model: Model | str | Path | None = None,
    genre: str | None = None,
    *,
    cover: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    out: str | Path | None = None,
    device: str = "cpu",
    force: bool = False,
) -> Verdicts:
    """The probability that readers will like each book, in the order given.

    Args:
        books: files, folders or manifests.
        model: by default the one that ships with booklens.
        genre: of the books that no manifest gives one. Without it, each book's is inferred.
        cover: of a single book. By default a picture beside the book with the same stem.
        columns: what a manifest calls our columns, as in `{"path": "Filename"}`.
        out: a CSV file for the books, the likeliest first.
        force: replace a file that is not booklens's own unchanged output.
    """
    paths = [Path(books)] if isinstance(books, str | Path) else list(map(Path, books))
    if not paths:
        raise UsageError("There are no books to judge.")
    found = [each for path in paths for each in _books_at(path, cover, columns)]
    if cover and (len(found) > 1 or found[0][0].cover != Path(cover)):
        raise UsageError("--cover goes with one book. Put each cover beside its book instead.")
    outputs = Outputs(force, [*paths, *files_read(model, *(source for source, _ in found))])
    if out:
        outputs.claim(out, "ranking", suffixes=(".csv",))
    judge = Judge(model_of(model))
    genre = known_genre(judge.model, genre)
    verdicts = Verdicts([], judge.model)
    with bar("Predicting", len(found)) as advance, using(device):
        for start in range(0, len(found), _BOOKS_AT_ONCE):
            sources, listed = zip(*found[start : start + _BOOKS_AT_ONCE], strict=True)
            genres = [_listed_genre(judge.model, name) if name else genre for name in listed]
            reading = judge.read([source.open() for source in sources], sources)
            names, weights = [str(s.path) for s in sources], judge.genre_weights(reading, genres)
            verdicts += judge.verdicts(names, reading, genres, weights)
            advance(len(sources))
    if out:
        rows = list(verdicts.rows())
        cells = ([round(c, 4) if isinstance(c, float) else c for c in row.values()] for row in rows)
        with outputs.writing() as draft:
            write_csv(draft(Path(out)), list(rows[0]), cells)
    return verdicts


def model_of(model: Model | str | Path | None) -> Model:
    return model if isinstance(model, Model) else load_model(model)


def files_read(model: Model | str | Path | None, *books: Source) -> list[str | Path | None]:
    """What a command that judges these books must not write over."""
    saved = model.name if isinstance(model, Model) else model
    return [saved, *(path for book in books for path in (book.path, book.cover))]


def known_genre(model: Model, genre: str | None) -> str | None:
    if list(model.genres) == [""]:
        if genre:
            notes.warning("The model was trained without genres, so the genre changes nothing.")
        return ""
    if not (genre and genre.strip()):
        return None
    if (known := genre_named(genre, model.genres)) is not None:
        return known
    choices = ", ".join(filter(None, model.genres))
    hint = f"The model knows: {choices}. Without --genre it infers one."
    raise unknown("genre", genre, model.genres, hint)


def _listed_genre(model: Model, name: str) -> str | None:
    try:
        return known_genre(model, name)
    except UsageError:
        notes.warning(f"The model does not know the genre {name!r}, so it infers one instead.")
        return None


def _books_at(
    path: Path, cover: str | Path | None, columns: Mapping[str, str] | None
) -> list[tuple[Source, str]]:
    """Each book there, with the genre that a manifest gives it."""
    if manifest_in(path) if path.is_dir() else path.suffix.lower() in MANIFEST_SUFFIXES:
        return [(record.source, record.genre) for record in Corpus(path, columns).as_listed()]
    if not path.is_dir():
        return [(source_of(path, cover), "")]
    if found := [(source, "") for source in book_files(path)]:
        return found
    raise UsageError(f"There are no books in {path}.")
