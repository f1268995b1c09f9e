"""Predicting for new books with a saved model."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from booklens.devices import using
from booklens.model.model import Model
from booklens.model.predicting import books_at, predict_files
from booklens.model.saving import model_of
from booklens.model.verdicts import Verdicts, write_ranking
from booklens.outputs import Outputs
from booklens.reading.source import Source


def predict(
    books: str | Path | Iterable[str | Path],
    model: Model | str | Path | None = None,
    genre: str | None = None,
    *,
    one_book: bool = False,
    cover: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    metadata: Mapping[str, object] | None = None,
    out: str | Path | None = None,
    device: str = "cpu",
    force: bool = False,
) -> Verdicts:
    """What a model predicts for each book, in the order given: by default, that readers like it.

    Args:
        books: files, folders or manifests.
        model: by default the one that ships with booklens.
        genre: of the books that no manifest gives one. Without it, each book's is inferred.
        one_book: read each folder as the chapters of one book, and not as many books.
        cover: of a single book. By default a picture beside the book with the same stem.
        columns: what a manifest calls our columns, as in `{"path": "Filename"}`.
        metadata: for a model with inputs such as "@year", what no manifest gives, as in
            `{"year": 1923, "liwc.csv": "new-books.csv"}`.
        out: a CSV file for the books, the likeliest or highest first.
        device: as in `extract`.
        force: replace a file that is not booklens's own unchanged output.

    A file in a folder that may be a book and cannot be read, such as a `.doc`, gets a `reason`.
    """
    paths = [Path(books)] if isinstance(books, str | Path) else list(map(Path, books))
    found = books_at(paths, cover, columns, one_book)
    outputs = Outputs(force, [*paths, *files_read(model, *(each.source for each in found))])
    if out:
        outputs.claim(out, "ranking", suffixes=(".csv",))
    with using(device):
        verdicts = predict_files(model_of(model), found, genre, metadata)
    if out:
        with outputs.writing() as draft:
            write_ranking(draft(Path(out)), verdicts)
    return verdicts


def files_read(model: Model | str | Path | None, *books: Source) -> list[str | Path | None]:
    """What a command that judges these books must not write over."""
    saved = model.name if isinstance(model, Model) else model
    return [saved, *(path for book in books for path in (*book.files, book.cover))]
