"""Word's DOCX."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from booklens.errors import ReadError
from booklens.plugin.reader import Document, Reader
from booklens.reading import zipped

# Deleted and moved-away text, text boxes, and the second copy of a drawing.
_LEFT_OUT = {"del", "moveFrom", "txbxContent", "Fallback", "pPr", "rPr"}
_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DROP_CAPS = ("drop", "margin")
_HEADING_STYLES = ("heading 1", "heading 2", "heading 3", "chapter")
_PARATEXT_STYLES = ("toc ", "caption")


class Docx(Reader):
    """The body with tracked changes accepted; no comments, notes, page heads or contents."""

    name = "docx"
    suffixes = (".docx",)

    def read(self, path: Path) -> Document:
        with zipped.opened(path, "a DOCX file") as archive:
            main = _main_part(path, archive)
            body, styles, metadata = (
                zipped.xml(path, archive, name)
                for name in (main, "word/styles.xml", "docProps/core.xml")
            )
        if body is None:
            raise ReadError(f"{path} is no whole DOCX file: it lacks {main}. Save it again.")
        style_names = {
            _attribute(style, "styleId"): _attribute(style.find("{*}name"), "val").lower()
            for style in (() if styles is None else styles.iter("{*}style"))
        }
        paragraphs: list[str] = []
        headings, pending = [], ""
        for paragraph in _descendants(body, "p"):
            style = style_names.get(_attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"), "")
            if style.startswith(_PARATEXT_STYLES):
                continue
            pending += "".join(_run_text(run) for run in _descendants(paragraph, "r"))
            # A paragraph runs on into the next if its mark was deleted, or if it is a drop cap.
            drop_cap = _attribute(paragraph.find("{*}pPr/{*}framePr"), "dropCap")
            if paragraph.find("{*}pPr/{*}rPr/{*}del") is None and drop_cap not in _DROP_CAPS:
                if pending.strip():
                    headings += [len(paragraphs)] if style.startswith(_HEADING_STYLES) else []
                    paragraphs.append(pending.strip())
                pending = ""
        title, author = (
            "" if metadata is None else metadata.findtext(f"{{*}}{f}") or ""
            for f in ("title", "creator")
        )
        return Document([*paragraphs, pending], headings, title, author)


def _main_part(path: Path, archive: Any) -> str:
    relations = zipped.xml(path, archive, "_rels/.rels")
    for relation in () if relations is None else relations:
        if relation.get("Type", "").endswith("/officeDocument"):
            return str(relation.get("Target", "")).lstrip("/")
    return "word/document.xml"


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Any, name: str) -> str:
    found = () if element is None else element.items()
    return next((value for key, value in found if key.rpartition("}")[2] == name), "")


def _descendants(parent: Any, name: str) -> Iterator[Any]:
    """The elements of this name under `parent`, except those inside a `_LEFT_OUT` element."""
    for child in parent:
        if _name(child) == name:
            yield child
        elif _name(child) not in _LEFT_OUT:
            yield from _descendants(child, name)


def _run_text(run: Any) -> str:
    hidden = run.find("{*}rPr/{*}vanish")
    if hidden is not None and _attribute(hidden, "val") not in ("0", "false"):
        return ""
    return "".join(
        part.text or "" if _name(part) == "t" else _MARKS.get(_name(part), "") for part in run
    )
