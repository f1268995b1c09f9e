"""A page's paragraphs, each with what the markup says of it."""

import re
from dataclasses import dataclass, field

from booklens.reading.web.marks import Mark

UNNAMED_PICTURE = "(picture)"

_SPACES = re.compile(r" {2,}")
_EMPTY_LINE = re.compile(r"\n[^\S\n]*+\n\s*+")
_INITIAL = re.compile(r"[\"'\u2018\u201c\xab]?[^\W\d_]")
_INITIAL_NAME = re.compile(
    r"(?i:(?:drop|cap(?:ital)?|initial|letter|decorat\w+|illuminated|ornate|large)[ :-]*)+ "
)
_WORDS_OF_ONE_LETTER = "AIO"
_MOST_DISPLAYED = 80  # characters


@dataclass(slots=True)
class Block:
    """A paragraph, or a heading that is a picture and has no text.

    Attributes:
        level: a heading's, or 0.
        picture: what a heading's picture says.
        anchors: the ids that lead here.
        is_link: whether nearly all of it links to places in the book, as in a contents list.
        references: the targets of its note references, with their signs.
    """

    text: str
    mark: Mark | None = None
    level: int = 0
    picture: str = ""
    is_displayed: bool = False
    opens_scene: bool = False
    is_link: bool = False
    anchors: list[str] = field(default_factory=list)
    references: list[tuple[str, str]] = field(default_factory=list)


def is_initial(text: str) -> bool:
    return bool(_INITIAL.fullmatch(text)) and text.isupper()


def initial_named(alt: str) -> str:
    """The letter of a picture that is described as "W" or "Drop cap W", or else ""."""
    name = _INITIAL_NAME.match(alt[:50])
    letter = alt[name.end() :] if name else alt
    return letter if is_initial(letter) else ""


class BlockWriter:
    """Gathers pieces of text. What is said of a place without text passes to the next block."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.anchors: list[str] = []
        self.opens_scene = False
        self.opens_page = True
        self.initial = ""  # a drop cap that is a picture or a box, waiting for its word
        self.picture = ""
        self._block = Block("")
        self._pieces: list[str] = []
        self._asides: list[Block] = []
        self._size = self._linked = self._plain = 0
        self._references_at = -1

    @property
    def last(self) -> str:
        """The character before the next piece, in this block."""
        return self._pieces[-1][-1] if self._pieces else ""

    def end_line(self) -> None:
        while self._pieces and self._pieces[-1].isspace():
            self._pieces.pop()
        self.space("\n")

    def space(self, separator: str) -> None:
        if self._size:
            self._pieces.append(separator)

    def write(
        self, text: str, is_link: bool = False, is_set_off: bool = False, is_raised: bool = False
    ) -> None:
        if not (size := len(text.strip())):
            if text:
                self.space(text)
            return
        if self._references_at == len(self._pieces) and is_raised and text.strip() == ",":
            return  # between two note references
        if self.initial:
            text, self.initial = _with_initial(self.initial, text), ""
        if self.anchors:
            self._block.anchors += self.anchors
            self.anchors = []
        self._pieces.append(text)
        self._size += size
        self._linked += size * is_link
        self._plain += size * (not is_set_off)

    def set_aside(self, text: str, mark: Mark) -> None:
        """Words from within the block, which follow it as one of their own."""
        (self._asides if self._size else self.blocks).append(Block(text, mark))

    def refer(self, target: str, sign: str) -> None:
        self._block.references.append((target, sign))
        self._references_at = len(self._pieces)

    def end(self, mark: Mark | None, level: int) -> None:
        picture, self.picture = self.picture if level else "", ""
        if not (self._size or picture):
            return
        block, text = self._block, "".join(self._pieces).strip()
        if "  " in text:
            text = _SPACES.sub(" ", text)
        if level:
            text = " ".join(text.split())
        block.text, *more = _EMPTY_LINE.split(text) if "\n" in text else [text]
        block.mark, block.level, block.opens_scene = mark, level, self.opens_scene
        block.is_link = self._linked * 3 > self._size
        block.is_displayed = (
            self.opens_page and not self._plain and len(block.text) <= _MOST_DISPLAYED
        )
        if not text:
            block.picture, block.anchors, self.anchors = picture, self.anchors, []
        self.blocks += [block, *(Block(each, mark, is_link=block.is_link) for each in more)]
        self.blocks += self._asides
        self._block, self._pieces, self._asides = Block(""), [], []
        self._size = self._linked = self._plain = 0
        self._references_at = -1
        self.opens_scene = self.opens_page = False


def _with_initial(initial: str, text: str) -> str:
    rest = text.lstrip()
    word = rest.lstrip("\"'\u2018\u201c\xab")
    is_apart = initial[-1] in _WORDS_OF_ONE_LETTER and text[0] == " "
    if word.startswith(initial[-1]) or (word[:2].istitle() and word[:2].isalpha() and not is_apart):
        return text  # it is whole already: it has the letter too, or the picture is a numeral
    return initial + (text if is_apart else rest)
