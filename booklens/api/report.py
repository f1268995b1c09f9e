"""One book's page."""

from collections.abc import Mapping
from pathlib import Path

from booklens.api.predict import files_read
from booklens.model.genres import known_genre
from booklens.model.metadata import metadata_for
from booklens.model.model import Model
from booklens.model.predicting import ListedBook
from booklens.model.saving import model_of
from booklens.outputs import Outputs
from booklens.pages.report.assessment import assess
from booklens.pages.report.page import Report, claim_report, write_report
from booklens.reading.source import source_of


def report(
    book: str | Path,
    model: Model | str | Path | None = None,
    genre: str | None = None,
    *,
    out: str | Path | None = None,
    against: str | Path | None = None,
    cover: str | Path | None = None,
    metadata: Mapping[str, object] | None = None,
    force: bool = False,
) -> Report:
    """Write one self-contained page about a book, for a reader who knows no statistics.

    Args:
        book: its file, or its folder of chapters.
        out: by default the book's stem and `-report.html`, in the current folder. Under that
            name, the report on another book is not replaced.
        against: an earlier draft, to show what changed.

    The other arguments are those of `predict`. A book that it cannot judge raises `ReadError`.
    """
    source, old = source_of(book, cover), source_of(against, cover) if against else None
    drafts = [source, old] if old else [source]
    outputs = Outputs(force, files_read(model, *drafts))
    page = claim_report(outputs, out, drafts)
    model = model_of(model)
    genre = known_genre(model.genres, genre)
    values = metadata_for(model, [ListedBook.of(source)[:2]], metadata)
    assessment = assess(model, source, genre, values)
    earlier = assess(model, old, genre, values, like=assessment) if old else None
    with outputs.writing() as draft:
        write_report(draft(page), model, assessment, earlier)
    return Report(page, assessment, earlier)
