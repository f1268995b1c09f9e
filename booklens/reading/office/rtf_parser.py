"""Following an RTF file's groups and control words, into a `Flow`."""

import re
from collections import defaultdict
from copy import copy
from dataclasses import dataclass, field

from booklens.reading.office import rtf_words as words
from booklens.reading.office.fields import Field
from booklens.reading.office.flow import TEXT_BOXES, Flow
from booklens.reading.office.rtf_tables import Tables
from booklens.reading.office.rtf_tokens import TEXT, Tokens
from booklens.reading.office.styles import Format
from booklens.text.document import Document

_DEEPEST_GROUP = 1000
_BODY = "body"


@dataclass(slots=True)
class _Group:
    """What holds until a closing brace. Formats are shared, so they are replaced, not changed."""

    flow: Flow
    destination: str = _BODY
    paragraph: Format = field(default_factory=Format)
    run: Format = field(default_factory=Format)
    generated: Format = field(default_factory=Format)
    style: int = 0
    font: int | None = None
    fallback_length: int = 1  # the bytes after a Unicode character, meant for old programs
    is_deleted: bool = False
    is_drop_cap: bool = False
    aside: str = ""
    within: Field | None = None


class Parser:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens, self._tables = tokens, Tables()
        self._group, self._outer = _Group(Flow()), list[_Group]()
        self._gathered: dict[str, list[str]] = defaultdict(list)  # by destination
        self._to_skip, self._surrogate = 0, ""

    def document(self) -> Document:
        is_optional = False
        for word, number, text in self._tokens:
            if word == TEXT:
                self._text(text)
            elif word == "{":
                self._open()
            elif word == "}":
                self._close()
                # Some programs close the document too early, or write it in several pieces.
                if not (self._outer or self._tokens.has_more_paragraphs):
                    break
            elif word in words.UNSEEN or (is_optional and word not in words.DESTINATIONS):
                self._tokens.skip_group()
            elif word in words.DESTINATIONS:
                self._redirect(word)
            else:
                self._control(word, number)
            is_optional = word == "*"
        if self._outer:
            self._tokens.refuse()
        return self._group.flow.document(self._take("title"), self._take("author"))

    def _open(self) -> None:
        if len(self._outer) >= _DEEPEST_GROUP:
            self._tokens.refuse()
        self._outer.append(self._group)
        self._group, self._to_skip = copy(self._group), 0

    def _close(self) -> None:
        if not self._outer:
            return
        inner, self._to_skip = self._group, 0
        if len(self._outer) == 1 and inner.destination == _BODY:
            self._end_paragraph()  # the last one needs no mark
        self._group = self._outer.pop()
        if inner.flow is not self._group.flow and not inner.is_deleted:
            self._group.flow.omit(inner.aside, inner.flow)
        if inner.within and inner.within is not self._group.within:
            self._write(inner.within.text)
        closes_property = inner.destination == "sp" != self._group.destination
        if closes_property and self._take("sp").replace(" ", "") == "fHorizRule1":
            self._group.flow.rule()

    def _redirect(self, word: str) -> None:
        group = self._group
        match word:
            case "cs":
                if group.destination == "stylesheet":
                    self._tokens.skip_group()
            case "field":
                group.within = Field()
            case "fldrslt" if group.within and group.within.hides_result:
                self._tokens.skip_group()
            case "fldrslt":
                group.generated = group.generated | (group.within.format if group.within else {})
            case "footnote" | "shptxt" | "dptxbxtext":
                group.flow, group.destination = Flow(), _BODY
                group.aside = "footnotes" if word == "footnote" else TEXT_BOXES
            case "NeXTGraphic":  # a picture from macOS, followed by a sign that stands for it
                self._tokens.skip_group()
                if len(self._outer) > 2:
                    self._outer[-1].destination = word
            case "listtext" | "pntext":
                group.destination = "label"
                self._take("label")
            case "author" if self._gathered[word]:  # LibreOffice calls the last editor so too
                self._tokens.skip_group()
            case _:
                group.destination = word

    def _control(self, word: str, number: int | None) -> None:
        group = self._group
        if word == "u":
            self._unicode(number or 0)
        elif word == "uc":
            group.fallback_length = max(0, number or 0)
        elif self._tables.read(group.destination, word, number):
            pass
        elif word in words.CHARACTERS:
            self._write("" if self._to_skip else words.CHARACTERS[word])
            self._to_skip = max(0, self._to_skip - 1)
        elif word in words.PARAGRAPH_ENDS or word == "sect":
            self._end_paragraph(ends_section=word == "sect")
        elif word == "page" and not group.is_deleted:
            group.flow.break_page()
        elif word == "pard":
            group.paragraph, group.style, group.is_drop_cap = Format(), 0, False
        elif word == "dropcapli":
            group.is_drop_cap = bool(number)
        elif word == "plain":
            group.run, group.font, group.is_deleted = Format(), None, False
        elif word == "s":
            group.style = number or 0
        elif word == "f":
            group.font = number
        elif word in ("deleted", "mvf"):
            group.is_deleted = number != 0
        elif word == "ftnalt":
            group.aside = "endnotes"
        elif change := words.run_format(word, number):
            group.run = group.run | change
        elif change := words.paragraph_format(word, number):
            group.paragraph = group.paragraph | change

    def _text(self, data: bytes) -> None:
        data, self._to_skip = data[self._to_skip :], max(0, self._to_skip - len(data))
        font = self._group.font if self._group.destination in (_BODY, "label") else None
        self._write(self._tables.decode(data, font))

    def _unicode(self, number: int) -> None:
        """A UTF-16 unit as a signed number, which may be the first of a pair."""
        text = chr(number if 0xFFFF < number < 0x110000 else number % 0x10000)
        self._to_skip = self._group.fallback_length
        if "\ud800" <= text < "\udc00":
            self._surrogate = text
            return
        pair, self._surrogate = (self._surrogate + text).encode("utf-16", "surrogatepass"), ""
        self._write(re.sub("[\u2028\u2029]", "\n", pair.decode("utf-16", "ignore")))

    def _write(self, text: str) -> None:
        group = self._group
        if group.is_deleted or not text:
            return
        if group.destination == _BODY:
            font = self._tables.font_name(group.font)
            group.flow.write(text, group.run | group.generated | {"font": font})
        elif group.destination == "fldinst" and group.within:
            group.within.write(text)
        elif group.destination in ("fonttbl", "stylesheet"):
            self._tables.write(group.destination, text)
        elif group.destination in ("title", "author", "label", "sp"):
            self._gathered[group.destination].append(text)

    def _take(self, destination: str) -> str:
        return "".join(self._gathered.pop(destination, ()))

    def _end_paragraph(self, ends_section: bool = False) -> None:
        group, self._to_skip = self._group, 0
        if group.destination != _BODY:
            return
        label = self._take("label")
        if not (group.is_deleted or group.is_drop_cap or group.run.get("hidden")):
            group.flow.end(self._tables.style(group.style) | group.paragraph, label)
            if ends_section:
                group.flow.break_page()
