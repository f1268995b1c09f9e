"""The paragraphs of a TEI text. The XML parser refuses deep nesting, so calls may nest."""

from typing import Any

from booklens.reading.builder import DocumentBuilder
from booklens.text.document import Heading

_NO_TEXT = frozenset(
    "del desc facsimile figDesc fw gap idno index rdg sourceDoc standOff teiHeader".split()
)
_OMITTED = {
    "castList": "cast list",
    "figure": "captions",
    "note": "notes",
    "titlePage": "title page",
}
_DIVISIONS = frozenset(["div", *(f"div{depth}" for depth in range(8))])
_MATTER_TYPES = {
    "titlepage": "title page",
    "notes": "notes",
    "contents": "contents",
    "toc": "contents",
    "dramatispersonae": "cast list",
}
_STORY_TYPES = frozenset(["prologue", "epilogue", "chapter", "act", "scene"])
_UNNUMBERED_TYPES = frozenset(["configuration", "letter", "liminal", "song", "text", "poem"])
_PARAGRAPHS = frozenset(
    """
    ab argument byline castItem closer dateline docAuthor docImprint epigraph head item lg list
    opener p postscript row salute set signed sp spGrp stage table text titlePart trailer
    """.split()
)
_SPACED = frozenset(
    ["addrLine", "cell", "forename", "label", "role", "s", "space", "speaker", "stage", "surname"]
)
_PREFERRED = ("corr", "reg", "expan", "lem")
_BREAKS = frozenset(["cb", "lb", "pb"])
_PLACES_IN_PRINT = frozenset(["page", "line", "column", "folio", "sheet", "gathering", "volume"])
_CLOSING_MARKS, _OPENING_MARKS = tuple(".,;:!?)]\u2019\u201d\u2026"), tuple("([\u2018\u201c")
_QUOTATION_MARKS = frozenset("\"'\u2018\u201a\u201c\u201e\xab\xbb\u2013\u2014-")
_CLITICS = frozenset("n't 's 'll 're 've 'd 'm".split())


def name_of(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def words_in(element: Any) -> str:
    """All that an element says, on one line."""
    return " ".join(_paragraphs_in(element).split())


def _paragraphs_in(element: Any) -> str:
    builder = DocumentBuilder()
    TeiText(builder, omits=False).add(element)
    return "\n\n".join(builder.paragraphs)


class TeiText:
    def __init__(self, builder: DocumentBuilder, omits: bool = True) -> None:
        self._builder, self._omits = builder, omits
        self._pieces: list[str] = []
        self._is_joined = False  # whether the next text goes on with the last word
        self._after_speaker = False
        self._depth = 0

    def add(self, element: Any) -> None:
        self._content(element)
        self._end()

    def _write(self, text: str | None) -> None:
        if text and self._is_joined:
            text = text.lstrip()
        if text:
            self._pieces.append(text.replace("\n", " "))
            self._is_joined = False
            self._after_speaker = self._after_speaker and text.isspace()

    def _join(self) -> None:
        while self._pieces and not self._pieces[-1].strip():
            self._pieces.pop()
        if self._pieces:
            self._pieces[-1] = self._pieces[-1].rstrip()
        self._is_joined = True

    def _end(self, level: int = 0) -> None:
        lines = (" ".join(line.split()) for line in "".join(self._pieces).split("\n"))
        self._builder.add((" " if level else "\n").join(filter(None, lines)), level)
        self._pieces.clear()

    def _content(self, element: Any) -> None:
        self._write(element.text)
        for child in element:
            self._element(child, name_of(child), name_of(element))
            self._write(child.tail)

    def _element(self, element: Any, name: str, parent: str) -> None:
        if name in _NO_TEXT:
            return
        if self._omits and (matter := _matter(element, name, parent)):
            self._builder.omit(matter, _paragraphs_in(element))
        elif name in ("w", "pc"):
            self._token(element, name)
        elif name in _DIVISIONS:
            self._division(element)
        elif name == "head" and (parent in _DIVISIONS or parent == "body"):
            self._head(element)
        elif name in ("choice", "app"):
            options = sorted(element, key=lambda option: name_of(option) not in _PREFERRED)
            if options:
                self._content(options[0])
        elif name in _BREAKS:
            self._break(element, name)
        elif name == "milestone":
            self._milestone(element, parent)
        elif name in ("q", "said") or (name == "quote" and parent == "p"):
            self._quotation(element)
        elif name == "l":
            self._around(element, "\n")
        elif name in _PARAGRAPHS and not (
            name == "stage" and parent in ("sp", "p", "l", "lg", "ab", "s")
        ):
            self._paragraph(element)
        elif name in _SPACED or name == "note":
            was_after_speaker = self._after_speaker
            self._around(element, " ")
            self._after_speaker = name == "speaker" or (name == "stage" and was_after_speaker)
        else:
            self._content(element)

    def _around(self, element: Any, separator: str) -> None:
        self._pieces.append(separator)
        self._content(element)
        self._pieces.append(separator)

    def _quotation(self, element: Any) -> None:
        """An edition may have put the tag in the place of the quotation marks."""
        before = self._pieces[-1].rstrip()[-1:] if self._pieces else ""
        first = (element.text or "").lstrip()[:1]
        is_bare = first and _QUOTATION_MARKS.isdisjoint([before, first])
        self._write("\u201c" if is_bare else None)
        self._content(element)
        self._write("\u201d" if is_bare else None)

    def _paragraph(self, element: Any) -> None:
        if not self._after_speaker:  # a speaker's name opens the first paragraph of the speech
            self._end()
        self._content(element)
        self._end()
        self._after_speaker = False

    def _division(self, element: Any) -> None:
        self._end()
        builder, kind = self._builder, element.get("type", "").lower()
        start, entry = len(builder), len(builder.contents)
        self._depth += 1
        self._content(element)
        self._end()
        self._depth -= 1
        if len(builder) == start or not self._omits:  # else nested heads take exponential time
            return
        if element.find("{*}head") is not None and words_in(element.find("{*}head")):
            builder.contents.insert(entry, Heading(start, self._depth + 1))
        elif kind and (kind not in _UNNUMBERED_TYPES or not self._depth):
            title = f"{kind.capitalize()} {element.get('n', '')}".strip()
            builder.contents.insert(entry, Heading(start, self._depth + 1, title))

    def _head(self, element: Any) -> None:
        """A division's second head is its subtitle."""
        self._end()
        self._content(element)
        is_first = next(element.itersiblings("{*}head", preceding=True), None) is None
        self._end(max(self._depth, 1) if is_first else 0)

    def _break(self, element: Any, name: str) -> None:
        if element.get("break") == "no":
            self._join()
            if self._pieces:
                self._pieces[-1] = self._pieces[-1].removesuffix("-").removesuffix("\xac")
        elif name == "lb" or element.get("break") == "yes":  # pages often turn within a word
            self._pieces.append(" ")

    def _milestone(self, element: Any, parent: str) -> None:
        if parent in _DIVISIONS or parent == "body":
            if element.get("unit", "").lower() not in _PLACES_IN_PRINT:
                self._builder.break_scene()
        else:
            self._break(element, "milestone")

    def _token(self, element: Any, name: str) -> None:
        """Tagged texts have a token a line, so their spaces are not the author's."""
        text, join = (element.text or "").strip(), element.get("join")
        is_attached = text.replace("\u2019", "'") in _CLITICS or (
            name == "pc" and text.startswith(_CLOSING_MARKS)
        )
        if is_attached or join in ("left", "both"):
            self._join()
        elif not self._is_joined and name == "w" and _touches_a_token(element):
            self._pieces.append(" ")
        self._content(element)
        self._is_joined = join in ("right", "both") or text in _OPENING_MARKS


def _touches_a_token(element: Any) -> bool:
    before = element.getprevious()
    return before is not None and name_of(before) in ("w", "pc") and not before.tail


def _matter(element: Any, name: str, parent: str) -> str | None:
    """What it is, if it is no part of the story. A prologue is, even in the front."""
    if name in _OMITTED:
        return _OMITTED[name]
    kind = element.get("type", "").lower().replace("_", "").replace("-", "")
    if name in _DIVISIONS and kind in _MATTER_TYPES:
        return _MATTER_TYPES[kind]
    if parent not in ("front", "back") or name in _STORY_TYPES or kind in _STORY_TYPES:
        return None
    head = element.find("{*}head")
    title = "" if head is None else words_in(head)[:80]
    return None if title.lower().startswith(("prolog", "epilog")) else title or f"{parent} matter"
