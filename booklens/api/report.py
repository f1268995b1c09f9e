"""One book's page."""

import html
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from booklens.api.predict import files_read
from booklens.assessment.assessment import Assessment, assess
from booklens.files import PAGE_SUFFIXES
from booklens.model.genres import known_genre
from booklens.model.model import Model
from booklens.model.saving import model_of
from booklens.outputs import Outputs
from booklens.pages.book_page import write_book_page
from booklens.reading.source import Source, source_of


@dataclass(frozen=True, repr=False)
class Report:
    """A page, and the figures behind it: the book's, and those of an `earlier` draft."""

    path: Path
    assessment: Assessment
    earlier: Assessment | None

    def __repr__(self) -> str:
        return f"Report({str(self.path)!r})"

    def _repr_html_(self) -> str:
        page = html.escape(self.path.read_text(encoding="utf-8"))
        return f'<iframe sandbox srcdoc="{page}" width="100%" height="700"></iframe>'


def report(
    book: str | Path,
    model: Model | str | Path | None = None,
    genre: str | None = None,
    *,
    out: str | Path | None = None,
    against: str | Path | None = None,
    cover: str | Path | None = None,
    force: bool = False,
) -> Report:
    """Write one self-contained page about a book, for a reader who knows no statistics.

    Args:
        out: by default the book's stem and `-report.html`, in the current folder. Under that
            name, the report on another book is not replaced.
        against: an earlier draft, to show what changed.

    The other arguments are those of `predict`. A book that it cannot judge raises `ReadError`.
    """
    source, old = source_of(book, cover), source_of(against, cover) if against else None
    page = Path(out or f"{source.path.stem}-report.html")
    drafts = [source, old] if old else [source]
    outputs = Outputs(force, files_read(model, *drafts))
    same_book = None if out else [name for each in drafts for name in _names(each, page)]
    outputs.claim(
        page, "report", suffixes=PAGE_SUFFIXES, about=_names(source, page), replaces=same_book
    )
    model = model_of(model)
    genre = known_genre(model.genres, genre)
    assessment = assess(model, source, genre)
    earlier = assess(model, old, genre, like=assessment) if old else None
    with outputs.writing() as draft:
        write_book_page(draft(page), model, assessment, earlier)
    return Report(page, assessment, earlier)


def _names(book: Source, page: Path) -> list[str]:
    """A book stays itself if it is revised in place, or moved, or moved along with its page."""
    place = os.path.realpath(book.path)
    names = [book.digests["text"], place]
    with suppress(ValueError):  # Windows has no path from one drive to another
        names.append(Path(os.path.relpath(place, os.path.realpath(page.parent))).as_posix())
    return names
