"""Walking the body of a DOCX, with its tracked changes accepted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from booklens.reading.office.elements import attribute, child, descendants, integer, name_of
from booklens.reading.office.fields import Field
from booklens.reading.office.flow import TEXT_BOXES, Flow
from booklens.reading.office.styles import Format
from booklens.reading.office.symbols import symbol
from booklens.reading.office.word_styles import WordLists, WordStyles, is_on
from booklens.text.document import Document

_REMOVED = ("del", "moveFrom")
_UNSEEN = {*_REMOVED, "rt", "pPr", "rPr", "sdtPr", "sectPr", "tblPr", "trPr", "tcPr"}
_MARKS = {"tab": " ", "ptab": " ", "cr": "\n", "noBreakHyphen": "-"}
_THICKEST_RULE = 4 * 12_700  # four points
_DEEPEST_FIELD = 20  # Word's own limit


@dataclass(frozen=True)
class Parts:
    """What the body refers to."""

    styles: WordStyles
    lists: WordLists
    notes: dict[tuple[str, str], Any]  # by "footnote" or "endnote", and id
    inserted: Callable[[str], Document]  # by a relationship's id


@dataclass
class _OpenField:
    field: Field
    is_shown: bool = False  # its instruction comes first, and is not
    format: Format | None = None


class Body:
    """One stream of text: the document's own, a note's or a text box's."""

    def __init__(self, root: Any, parts: Parts) -> None:
        self.flow = Flow()
        self._parts = parts
        self._fields: list[_OpenField] = []
        self._closed = _closed_fields(root)
        self._is_note_mark = False
        self._read_children(root, Format())

    def _read_children(self, parent: Any, around: Format) -> None:
        for element in parent:
            if (name := name_of(element)) not in _UNSEEN:
                self._read(element, name, around)

    def _read(self, element: Any, name: str, around: Format) -> None:
        match name:
            case "t":
                text = "".join([element.text or "", *(each.tail or "" for each in element)])
                self._write("" if self._is_note_mark else text, around)
                self._is_note_mark = False
            case "r":
                self._read_children(element, self._parts.styles.run(child(element, "rPr"), around))
            case "p":
                self._paragraph(element)
            case "br" if attribute(element, "type") == "page" and not around.get("hidden"):
                self.flow.break_page()
            case "br":
                self._write("\n", around)
            case "tab" | "ptab" | "cr" | "noBreakHyphen":
                self._write(_MARKS[name], around)
            case "sym":
                self._write("" if self._is_note_mark else _symbol(element), around)
                self._is_note_mark = False
            case "fldChar" | "instrText":
                self._field(element, around)
            case "fldSimple":
                (field := Field()).write(attribute(element, "instr"))
                self._write(field.text, around)
                if not field.hides_result:
                    self._read_children(element, around)
            case "footnoteReference" | "endnoteReference":
                kind = name.removesuffix("Reference")
                self._omit(
                    f"{kind}s", self._parts.notes.pop((kind, attribute(element, "id")), None)
                )
                self._is_note_mark = is_on(attribute(element, "customMarkFollows") or "0")
            case "txbxContent":
                self._omit(TEXT_BOXES, element)
            case "sdt" if _is_placeholder(element):
                self._omit("placeholders", child(element, "sdtContent"))
            case "tr" if child(element, "trPr", "del") is not None:
                pass
            case "AlternateContent":
                # Each branch is the same thing, told to another version of Word.
                worded = (each for each in element if any(True for _ in descendants(each, "t")))
                self._read_children(next(worded, element[0] if len(element) else ()), around)
            case "altChunk":
                self.flow.include(self._parts.inserted(attribute(element, "id")))
            case _:
                if _is_rule(element, name):
                    self.flow.rule()
                self._read_children(element, around)

    def _paragraph(self, element: Any) -> None:
        properties = child(element, "pPr")
        paragraph = self._parts.styles.paragraph(properties)
        self._read_children(element, paragraph)
        self._is_note_mark = False
        mark = child(properties, "rPr")
        is_removed = any(child(mark, name) is not None for name in _REMOVED)
        is_hidden = self._parts.styles.run(mark, paragraph).get("hidden")
        is_drop_cap = attribute(child(properties, "framePr"), "dropCap") in ("drop", "margin")
        # Such a paragraph runs on into the next. A "style separator" only seems to.
        if not (is_removed or is_drop_cap or (is_hidden and child(mark, "specVanish") is None)):
            self.flow.end(paragraph, self._parts.lists.label(paragraph))

    def _write(self, text: str, run: Format) -> None:
        for each in self._fields:
            if not each.is_shown:
                return
            run = run | (each.format or {})
        self.flow.write(text, run)

    def _field(self, element: Any, run: Format) -> None:
        kind = attribute(element, "fldCharType")
        if kind == "begin":
            # A field that never ends would swallow the rest of the book.
            if element in self._closed and len(self._fields) < _DEEPEST_FIELD:
                self._fields.append(_OpenField(Field()))
        elif self._fields:
            last = self._fields[-1]
            if kind == "separate":
                last.is_shown, last.format = not last.field.hides_result, last.field.format
            elif kind == "end":
                self._write(self._fields.pop().field.text, run)
            else:
                last.field.write(element.text or "")

    def _omit(self, name: str, root: Any) -> None:
        if root is not None:
            self.flow.omit(name, Body(root, replace(self._parts, notes={})).flow)


def _closed_fields(root: Any) -> set[Any]:
    """The marks that begin a field which also ends."""
    begun, closed = [], set()
    for mark in descendants(root, "fldChar"):
        if not any(name_of(each) in _REMOVED for each in islice(mark.iterancestors(), 3)):
            if (kind := attribute(mark, "fldCharType")) == "begin":
                begun.append(mark)
            elif kind == "end" and begun:
                closed.add(begun.pop())
    return closed


def _symbol(element: Any) -> str:
    try:
        return symbol(int(attribute(element, "char"), 16), attribute(element, "font"))
    except ValueError:
        return ""


def _is_placeholder(control: Any) -> bool:
    """Whether a content control still shows its prompt, such as "Click here to enter text"."""
    switch = child(control, "sdtPr", "showingPlcHdr")
    return switch is not None and is_on(attribute(switch))


def _is_rule(element: Any, name: str) -> bool:
    if name == "extent":
        return (
            integer(attribute(element, "cy")) <= _THICKEST_RULE < integer(attribute(element, "cx"))
        )
    return name == "rect" and attribute(element, "hr") in ("t", "true")
