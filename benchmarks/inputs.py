"""The four sizes of input, in every format, made when first needed."""

import html
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

import booklens
from booklens.files import write_csv

SIZES = ("story", "novel", "100 books", "all")
_STORY, _NOVEL = 30_000, 1_200_000  # bytes: about 5,000 and 200,000 words


@dataclass(frozen=True)
class Inputs:
    corpus: booklens.Corpus
    work: Path

    def records(self, size: str) -> list:
        records = self.corpus.records
        if size in ("story", "novel"):
            aim = _STORY if size == "story" else _NOVEL
            own = (r for r in records if not r.is_test and r.genre not in ("poetry", "drama"))
            return [min(own, key=lambda record: abs(record.source.path.stat().st_size - aim))]
        return (
            records if size == "all" else [records[at * len(records) // 100] for at in range(100)]
        )

    def folder(self, size: str, form: str = "txt") -> Path:
        """A corpus of its own. `form` is a file's suffix, or "covers" for text with pictures."""
        folder = self.work / size.replace(" ", "-") / form
        if not (folder / "books.csv").exists():
            folder.mkdir(parents=True, exist_ok=True)
            rows = [
                (
                    _written(record, folder, form).name,
                    record.source.author,
                    record.genre,
                    record.rating,
                    record.split,
                )
                for record in self.records(size)
            ]
            write_csv(folder / "books.csv", ("path", "author", "genre", "rating", "split"), rows)
        return folder


def _written(record, folder: Path, form: str) -> Path:  # noqa: ANN001
    path = folder / f"{record.id}.{'txt' if form == 'covers' else form}"
    if form in ("txt", "covers"):
        path.write_bytes(record.source.path.read_bytes())
    else:
        WRITERS[form](path, record.source.open().paragraphs)
    if form == "covers":  # the benchmark has none, and a network's time is the same for any
        pixels = np.random.default_rng(int(record.id)).integers(256, size=(9, 6, 3), dtype=np.uint8)
        Image.fromarray(pixels).resize((400, 600)).save(path.with_suffix(".jpg"))
    return path


def _page(paragraphs: list[str]) -> str:
    body = "".join(f"<p>{html.escape(each)}</p>\n" for each in paragraphs)
    return f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>'


def _epub(path: Path, paragraphs: list[str]) -> None:
    starts = range(0, len(paragraphs), 100)
    items = "".join(
        f'<item id="c{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in starts
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in starts)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "META-INF/container.xml", '<container><rootfile full-path="a.opf"/></container>'
        )
        archive.writestr(
            "a.opf", f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"
        )
        for start in starts:
            archive.writestr(f"{start}.xhtml", _page(paragraphs[start : start + 100]))


def _docx(path: Path, paragraphs: list[str]) -> None:
    import docx

    document = docx.Document()
    last = document.add_paragraph()
    for paragraph in paragraphs:
        last.insert_paragraph_before().add_run()._r.add_t(paragraph)
    document.save(str(path))


def _pdf(path: Path, paragraphs: list[str]) -> None:
    import textwrap

    from reportlab.pdfgen.canvas import Canvas

    lines = [line for each in paragraphs for line in (*textwrap.wrap(each, 85), "")]
    canvas = Canvas(str(path), pageCompression=0)
    for start in range(0, len(lines), 50):
        text = canvas.beginText(60, 780)
        text.textLines(lines[start : start + 50])
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()


WRITERS = {
    "md": lambda path, paragraphs: path.write_text("\n\n".join(paragraphs), "utf-8"),
    "html": lambda path, paragraphs: path.write_text(_page(paragraphs), "utf-8"),
    "epub": _epub,
    "docx": _docx,
    "pdf": _pdf,
}
