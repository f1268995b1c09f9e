"""Dividing cleaned text into chapters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from booklens.text.cleaning import clean

_TYPED_HEADING = re.compile(
    r"^(?:(?:CHAPTER|Chapter|BOOK|Book|ACT|Act|CANTO|Canto) (?:\d+|[IVXLC]+|[A-Z][A-Za-z-]+)\b"
    r"(?:[.: -][^\n]{0,80})?|PROLOGUE|Prologue|EPILOGUE|Epilogue)$",
    re.MULTILINE,
)
_SHORTEST_CHAPTER = 300  # characters; closer headings are a table of contents
_SEARCH = 2_000_000  # a heading that cleaning removed is not looked for through the whole book


@dataclass(frozen=True)
class Chapter:
    """One chapter of a book.

    Attributes:
        title: its heading, or "" for the text before the first heading.
        text: its text, with the heading.
    """

    title: str
    text: str


def chapters_of(text: str, paragraphs: Sequence[str], headings: Sequence[int]) -> list[Chapter]:
    """Split at the headings that the file marks up, or else at lines that look like headings."""
    starts = list(_marked(text, paragraphs, headings) if headings else _typed(text))
    opening = [] if starts[:1] == [0] else [Chapter("", text[: [*starts, None][0]].strip())]
    parts = (text[start:end].strip() for start, end in pairwise([*starts, len(text)]))
    return opening + [Chapter(part.partition("\n")[0], part) for part in parts]


def _marked(text: str, paragraphs: Sequence[str], headings: Sequence[int]) -> Iterator[int]:
    position, marked = 0, set(headings)
    for at in headings:
        if at - 1 in marked:  # a number and a title under it open one chapter
            continue
        title = clean(paragraphs[at])
        with_next = clean("\n\n".join(paragraphs[at : at + 2]))[: len(title) + 40]
        found = text.find(with_next, position, position + _SEARCH) if title else -1
        if found >= 0:
            yield found
            position = found + len(title)


def _typed(text: str) -> Iterator[int]:
    starts = [match.start() for match in _TYPED_HEADING.finditer(text)]
    return (
        start for start, end in pairwise([*starts, len(text)]) if end - start > _SHORTEST_CHAPTER
    )
