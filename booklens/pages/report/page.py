"""The page that `booklens report` writes, and its file."""

import html
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from booklens.files import PAGE_SUFFIXES
from booklens.model.model import Model
from booklens.outputs import Outputs
from booklens.pages.rendering import write_page
from booklens.pages.report.assessment import Assessment
from booklens.pages.report.changes import changes
from booklens.pages.report.formatting import author_name, shortened, signed
from booklens.pages.report.left_out import left_out_rows
from booklens.pages.report.plugin_sections import plugin_sections
from booklens.reading.source import Source
from booklens.targets.wording import wording_for


@dataclass(frozen=True, repr=False)
class Report:
    """What `report` wrote. A notebook shows the page.

    Attributes:
        path: the page's file.
        assessment: the figures behind it, such as its `verdict`, `book` and `title`.
        earlier: the same for the draft that it was set against, or None.
    """

    path: Path
    assessment: Assessment
    earlier: Assessment | None

    def __repr__(self) -> str:
        return f"Report({str(self.path)!r})"

    def _repr_html_(self) -> str:
        page = html.escape(self.path.read_text(encoding="utf-8"))
        return f'<iframe sandbox srcdoc="{page}" width="100%" height="700"></iframe>'


def claim_report(outputs: Outputs, out: str | Path | None, drafts: list[Source]) -> Path:
    """Under its default name, the page replaces only a report on one of these drafts."""
    page = Path(out or f"{drafts[0].name}-report.html")
    same_book = None if out else [name for each in drafts for name in _names(each, page)]
    about = _names(drafts[0], page)
    outputs.claim(page, "report", suffixes=PAGE_SUFFIXES, about=about, replaces=same_book)
    return page


def _names(book: Source, page: Path) -> list[str]:
    """A book stays itself if it is revised in place, or moved, or moved along with its page."""
    place = os.path.realpath(book.path)
    names = [book.digests["text"], place]
    with suppress(ValueError):  # Windows has no path from one drive to another
        names.append(Path(os.path.relpath(place, os.path.realpath(page.parent))).as_posix())
    return names


def write_report(path: Path, model: Model, new: Assessment, old: Assessment | None) -> None:
    wording = wording_for(model.target, vars(new.verdict))
    write_page(
        path,
        "report/page.html",
        model=model,
        model_name=Path(model.name).name,  # its folder is no business of the page's readers
        profile=model.profile,
        new=new,
        old=old,
        verdict=new.verdict,
        wording=wording,
        changes=old and changes(new, old, wording),
        left_out=left_out_rows(new.book),
        plugin_sections=plugin_sections(new.book, new.verdict),
        author_name=author_name,
        shortened=shortened,
        signed=signed,
    )
