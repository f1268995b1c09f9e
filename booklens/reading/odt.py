"""OpenDocument text, as LibreOffice, Google Docs and Word save it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from booklens.errors import ReadError
from booklens.plugin.reader import Reader
from booklens.reading import zipped
from booklens.reading.office.elements import (
    attribute,
    attributes,
    child,
    descendants,
    integer,
    name_of,
    text_of,
)
from booklens.reading.office.flow import TEXT_BOXES, Flow
from booklens.reading.office.numbering import Counters
from booklens.reading.office.odt_styles import OUTLINE, OdtLists, styles_of
from booklens.reading.office.styles import Format
from booklens.text.document import Document

_SPACES = re.compile("[ \t\r\n]+")
_MARKS = {"s": " ", "tab": " ", "line-break": "\n"}
# "number" is a copy of a label, which may be stale.
_UNSEEN = {"tracked-changes", "annotation", "ruby-text", "number", "script", "forms", "note-ref"}
_GENERATED = {
    "table-of-content": "contents",
    "bibliography": "bibliography",
    **{f"{kind}-index": "index" for kind in ("alphabetical", "illustration", "table", "user")},
}
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_THIN = re.compile(r"0(?:\.0[0-5]\d*in|\.(?:0|1[0-4])\d*cm|in|cm)")  # up to four points


class Odt(Reader):
    """What LibreOffice shows with tracked changes accepted; no comments or page heads."""

    name = "odt"
    suffixes = (".odt",)

    def read(self, path: Path) -> Document:
        with zipped.opened(path, "an ODT file") as archive:
            manifest = zipped.xml(path, archive, "META-INF/manifest.xml")
            if any(True for _ in descendants(manifest, "encryption-data")):
                raise ReadError(f"{path} is encrypted. Save a copy without a password.")
            styles, content, metadata = (
                zipped.xml(path, archive, f"{name}.xml") for name in ("styles", "content", "meta")
            )
        if (text := child(content, "body", "text")) is None:
            raise ReadError(f"{path} is no whole ODT file: it has no text part. Save it again.")
        flow = _Text([styles, content], text).flow_of(text)
        author = text_of(metadata, "initial-creator", "creator")
        return flow.document(text_of(metadata, "title"), author)


@dataclass(frozen=True)
class _List:
    style: str
    counters: Counters
    depth: int


@dataclass(frozen=True)
class _Place:
    """What an element takes from those around it."""

    flow: Flow
    format: Format
    within: _List | None = None
    is_inline: bool = False


class _Text:
    def __init__(self, roots: list[Any], text: Any) -> None:
        self._paragraph_styles = styles_of(roots, "paragraph")
        self._span_styles = styles_of(roots, "text")
        self._lists = OdtLists(roots)
        # LibreOffice moves deleted text out of the body; other programs leave it between marks.
        regions = descendants(text, "changed-region")
        deleted = {attribute(each, "id") for each in regions if child(each, "deletion") is not None}
        ended = {attribute(each, "change-id") for each in descendants(text, "change-end")}
        self._deletions = deleted & ended
        self._open_deletions: set[str] = set()

    def flow_of(self, element: Any) -> Flow:
        self._read_children(element, _Place(flow := Flow(), Format()))
        return flow

    def _read_children(self, parent: Any, place: _Place) -> None:
        self._write(parent.text, place)
        for element in parent:
            if isinstance(element.tag, str) and (name := name_of(element)) not in _UNSEEN:
                self._read(element, name, place)
            self._write(element.tail, place)

    def _write(self, text: str | None, place: _Place) -> None:
        if text and place.is_inline and not self._open_deletions:
            place.flow.write(_SPACES.sub(" ", text), place.format)

    def _read(self, element: Any, name: str, place: _Place) -> None:
        match name:
            case "span":
                style = self._span_styles[attribute(element, "style-name")]
                self._read_children(element, replace(place, format=place.format | style))
            case "p" | "h":
                self._paragraph(element, name == "h", place)
            case "s" | "tab" | "line-break" if not self._open_deletions:
                place.flow.write(_MARKS[name], place.format)
            case "list":
                self._read_children(element, replace(place, within=self._list(element, place)))
            case "note":
                kind = "endnotes" if attribute(element, "note-class") == "endnote" else "footnotes"
                if (body := child(element, "note-body")) is not None:
                    place.flow.omit(kind, self.flow_of(body))
            case "placeholder":
                (prompt := Flow()).write(element.text or "", {})
                place.flow.omit("placeholders", prompt)
            case "change-start" if attribute(element, "change-id") in self._deletions:
                self._open_deletions.add(attribute(element, "change-id"))
            case "change-end":
                self._deletions.discard(attribute(element, "change-id"))
                self._open_deletions.discard(attribute(element, "change-id"))
            case "hidden-text" | "section" if _is_hidden(element):
                self._read_children(element, replace(place, format=place.format | {"hidden": True}))
            case _ if name in _GENERATED:
                if (body := child(element, "index-body")) is not None:
                    self._read_children(body, replace(place, format={"role": _GENERATED[name]}))
            case _ if element.tag.startswith(_DRAWING):
                self._drawing(element, place)
            case _:
                self._read_children(element, place)

    def _drawing(self, element: Any, place: _Place) -> None:
        if _THIN.fullmatch(attribute(element, "height")):
            place.flow.rule()
        place.flow.omit(TEXT_BOXES, self.flow_of(element))

    def _list(self, element: Any, place: _Place) -> _List:
        style = attribute(element, "style-name")
        if outer := place.within:
            return _List(style or outer.style, outer.counters, outer.depth + 1)
        return _List(style, self._lists.counters(element, style), 0)

    def _paragraph(self, element: Any, is_heading: bool, place: _Place) -> None:
        given = attributes(element)
        paragraph = self._paragraph_styles[given.get("style-name", "")] | place.format
        if is_heading:
            paragraph["level"] = integer(
                given.get("outline-level", ""), paragraph.get("level") or 1
            )
        if _is_hidden(child(element, "hidden-paragraph")):
            paragraph["hidden"] = True
        run = paragraph.copy()
        run.pop("role", None)
        self._read_children(element, _Place(place.flow, run, is_inline=True))
        if not self._open_deletions:
            label = self._label(element, paragraph, place.within)
            place.flow.end(paragraph, "" if paragraph.get("hidden") else label)

    def _label(self, element: Any, paragraph: Format, within: _List | None) -> str:
        if attribute(element, "is-list-header") == "true":
            return ""
        if within:
            item = element.getparent()
            earlier = element.itersiblings("{*}p", "{*}h", preceding=True)
            if name_of(item) != "list-item" or next(earlier, None) is not None:
                return ""
            style = within.style or paragraph.get("list_id", "")
            start = attribute(item, "start-value")
            return self._lists.label(within.counters, style, within.depth, start)
        if name_of(element) != "h" or paragraph.get("list_id") == "" or not paragraph["level"]:
            return ""
        counters, start = self._lists.counters(None, OUTLINE), attribute(element, "start-value")
        return self._lists.label(counters, OUTLINE, paragraph["level"] - 1, start)


def _is_hidden(element: Any) -> bool:
    given = attributes(element)
    return given.get("is-hidden") == "true" or given.get("display") == "none"
