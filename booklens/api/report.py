"""One book's page."""

import html
from dataclasses import dataclass
from pathlib import Path

from booklens.api.predict import known_genre, model_of
from booklens.assessment.assessment import Assessment, assess
from booklens.assessment.judge import Judge
from booklens.files import check_page_destination
from booklens.fusion.model import Model
from booklens.pages.book_page import write_book_page
from booklens.reading.source import source_of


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
) -> Report:
    """Write one self-contained page about a book, for a reader who knows no statistics.

    Args:
        out: by default the book's stem and `-report.html`, in the current folder.
        against: an earlier draft, to show what changed.

    The other arguments are those of `predict`. A book that it cannot judge raises `ReadError`.
    """
    source, old = source_of(book, cover), source_of(against, cover) if against else None
    page = Path(out or f"{source.path.stem}-report.html")
    check_page_destination(page)
    judge = Judge(model_of(model))
    genre = known_genre(judge.model, genre)
    assessment = assess(judge, source, genre)
    earlier = assess(judge, old, genre, like=assessment) if old else None
    write_book_page(page, judge, assessment, earlier)
    return Report(page, assessment, earlier)
