"""From a word processor's runs, breaks and paragraph marks to a `Document`."""

import re
from collections import Counter
from dataclasses import dataclass, field

from booklens.reading.builder import DocumentBuilder
from booklens.reading.office.styles import RULE, TITLE, Format
from booklens.reading.office.symbols import with_symbols
from booklens.text.document import Document, headings_of

TEXT_BOXES = "text boxes"
_LONGEST_HEADING = 300  # a longer paragraph has its style by accident, and is story
_LONGEST_DISPLAYED = 100
_BLANKS_TO_A_PAGE = 5  # some authors reach a new page with the Enter key
_LARGE = 1.15
_DASHES = ("-", "\u2013", "\u2014")
_TYPED_BULLET = re.compile(r"\A\u2022 ?\t")  # pandoc's RTF has no lists, and types their bullets
_WORD_CHARACTER = re.compile(r"[^\W_]")


@dataclass(slots=True)
class _Paragraph:
    text: str
    role: str = ""
    level: int = 0
    label: str = ""
    opens_page: bool = False
    stands_out: bool = False
    size: float = 0


@dataclass(slots=True)
class _Aside:
    name: str
    text: str


@dataclass(slots=True)
class _Stretch:
    """The part of a paragraph that comes between two page breaks."""

    texts: list[str] = field(default_factory=list)
    worded: list[Format] = field(default_factory=list)  # of the runs that hold words


class Flow:
    """One stream of text, such as the body or a footnote. Call `end` after each paragraph."""

    def __init__(self) -> None:
        self._items: list[_Paragraph | _Aside] = []
        self._stretches = [_Stretch()]
        self._asides: list[_Aside] = []
        self._hidden: list[str] = []
        self._is_new_page, self._blanks, self._has_rule = True, 0, False

    def write(self, text: str, run: Format) -> None:
        if run.get("hidden"):
            self._hidden.append(text)
        elif text:
            self._stretches[-1].texts.append(with_symbols(text, run.get("font", "")))
            if _WORD_CHARACTER.search(text):
                self._stretches[-1].worded.append(run)

    def break_page(self) -> None:
        self._stretches.append(_Stretch())

    def rule(self) -> None:
        self._has_rule = True

    def omit(self, name: str, other: "Flow") -> None:
        """Set a note or a text box aside, after the paragraph that it is anchored in."""
        other.end({})
        self._asides.append(_Aside(name, "\n\n".join(item.text for item in other._items)))

    def end(self, paragraph: Format, label: str = "") -> None:
        """The paragraph mark, which carries the paragraph's format and automatic number."""
        stretches, self._stretches = self._stretches, [_Stretch()]
        texts = ["".join(stretch.texts).strip() for stretch in stretches]
        texts = [_TYPED_BULLET.sub("", text).replace("\t", " ") for text in texts]
        label = label.strip()
        if not (_WORD_CHARACTER.search(label) or (label in _DASHES and any(texts))):
            label = ""  # a bullet; but a dash may be a speech that was taken for a list
        self._is_new_page |= paragraph.get("page_before", False)
        is_blank = not any(texts)
        for at, (stretch, text) in enumerate(zip(stretches, texts, strict=True)):
            self._is_new_page |= at > 0
            if text:
                self._add(text, stretch.worded, paragraph, label)
                label = ""
        self._blanks += is_blank
        if label and (paragraph.get("level") or paragraph.get("centred") or _is_words(label)):
            self._add("", [], paragraph, label)  # a heading that is nothing but its number
        self._is_new_page |= paragraph.get("page_after", False)
        if self._has_rule or (
            is_blank and (paragraph.get("bordered") or paragraph.get("role") == RULE)
        ):
            self._items.append(_Paragraph("", RULE))
        self._items += [each for each in self._asides if each.text]
        if hidden := "".join(self._hidden).strip():
            self._items.append(_Aside("hidden text", hidden))
        self._asides, self._hidden, self._has_rule = [], [], False

    def _add(self, text: str, runs: list[Format], paragraph: Format, label: str) -> None:
        roles = {run.get("role", "") for run in runs}
        role = (roles.pop() if len(roles) == 1 else "") or paragraph.get("role", "")
        is_short = len(text) <= _LONGEST_HEADING
        is_bold = bool(runs) and all(run.get("bold") for run in runs)
        self._items.append(
            _Paragraph(
                text,
                role if is_short and role != RULE else "",
                paragraph.get("level", 0) if is_short else 0,
                label,
                self._is_new_page or self._blanks >= _BLANKS_TO_A_PAGE,
                is_bold or paragraph.get("centred", False),
                min((run.get("size", 0) for run in runs), default=0),
            )
        )
        self._is_new_page, self._blanks = False, 0

    def include(self, document: Document) -> None:
        """Another file's text, which this one shows as its own."""
        marks = headings_of(document)
        levels = {mark.at: mark.level for mark in marks}
        displayed, breaks = set(document.displayed), set(document.scene_breaks)
        for at, text in enumerate(document.paragraphs):
            self._items += [_Paragraph("", RULE)] * (at in breaks)
            shown = at in displayed
            self._items.append(_Paragraph(text, "", levels.get(at, 0), "", shown, shown))
            self._is_new_page = False
        self._items += [_Aside(each.name, each.text) for each in document.omissions]

    def document(self, title: str = "", author: str = "") -> Document:
        self.end({})
        items = _with_story_in_boxes(self._items)
        paragraphs = [item for item in items if isinstance(item, _Paragraph)]
        _number(paragraphs)
        _rank_titles(paragraphs)
        sizes: Counter[float] = Counter()
        for each in paragraphs:
            sizes[each.size] += len(each.text)
        large = _LARGE * max(sizes, key=sizes.__getitem__, default=0)
        builder = DocumentBuilder()
        for item in items:
            if isinstance(item, _Aside):
                builder.omit(item.name, item.text)
            elif item.role == RULE:
                builder.break_scene()
            elif item.role == TITLE:
                builder.add(item.text)
                title = title.strip() or " ".join(item.text.split())
            elif item.role:
                builder.omit(item.role, item.text)
            else:
                builder.add(item.text, item.level, _is_displayed(item, large))
        return builder.document(title, author)


def _is_words(label: str) -> bool:
    return re.search(r"[^\W\d_]{4}.* ", label) is not None


def _is_displayed(paragraph: _Paragraph, large: float) -> bool:
    return (
        paragraph.opens_page
        and (paragraph.stands_out or paragraph.size > large > 0)
        and len(paragraph.text) <= _LONGEST_DISPLAYED
        and _WORD_CHARACTER.search(paragraph.text) is not None
    )


def _number(paragraphs: list[_Paragraph]) -> None:
    """Put labels in the text, except in a plain list, whose numbers no other format has."""
    listed = [False, *(bool(each.label) and not each.level for each in paragraphs), False]
    for at, each in enumerate(paragraphs):
        is_plain = listed[at + 1] and (listed[at] or listed[at + 2])
        if each.label and (not is_plain or each.label in _DASHES or _is_words(each.label)):
            each.text = f"{each.label} {each.text}".strip()


def _rank_titles(paragraphs: list[_Paragraph]) -> None:
    """A book has one title. Where its style recurs, it is the highest level of heading."""
    is_title = [each.role == TITLE for each in paragraphs]
    if sum(this and not last for last, this in zip([False, *is_title], is_title, strict=False)) > 2:
        for each in paragraphs:
            if each.role == TITLE:
                each.role, each.level = "", 1
            elif each.level:
                each.level += 1


def _with_story_in_boxes(items: list[_Paragraph | _Aside]) -> list[_Paragraph | _Aside]:
    """In a page layout, or a file converted from PDF, the text boxes hold the story."""
    boxes = {id(item) for item in items if isinstance(item, _Aside) and item.name == TEXT_BOXES}
    boxed = sum(len(item.text) for item in items if id(item) in boxes)
    if boxed <= sum(len(item.text) for item in items if isinstance(item, _Paragraph)):
        return items
    return [
        each
        for item in items
        for each in (map(_Paragraph, item.text.split("\n\n")) if id(item) in boxes else [item])
    ]
