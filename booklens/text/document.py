"""What a reader makes of a file: its paragraphs, and what it says of their structure."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    """A heading, or an entry in the file's own table of contents.

    Attributes:
        at: the paragraph that is the heading, or else the first one under it.
        level: 1 for the largest divisions, and more for those within them.
        title: "" if that paragraph is the heading. Else the entry's words, or a picture's.
    """

    at: int
    level: int = 1
    title: str = ""


@dataclass(frozen=True)
class Omission:
    """Text that a reader left out, since the file marks it as no part of the story.

    Attributes:
        at: how many paragraphs come before it.
        name: what it is, such as "copyright page" or "footnotes".
        text: its words.
    """

    at: int
    name: str
    text: str


@dataclass(frozen=True)
class Document:
    """What a file holds, before cleaning. Only `paragraphs` is needed.

    Attributes:
        paragraphs: the text, in order. Plain text with its own line breaks may be one item.
        headings: the indices in `paragraphs` of the headings, or `Heading`s to give their levels.
        title, author: from the file's metadata, or "".
        contents: the file's own table of contents, such as a PDF's bookmarks.
        displayed: the indices of short paragraphs that are only set like headings: bold,
            centred or large, at the top of a new page.
        scene_breaks: the indices of the paragraphs that follow a rule or an ornament.
        omissions: what the reader left out, so that users can be told.
    """

    paragraphs: Sequence[str]
    headings: Sequence[int | Heading] = ()
    title: str = ""
    author: str = ""
    contents: Sequence[Heading] = ()
    displayed: Sequence[int] = ()
    scene_breaks: Sequence[int] = ()
    omissions: Sequence[Omission] = ()


def headings_of(document: Document) -> list[Heading]:
    """With each bare index as a heading of the top level."""
    return [each if isinstance(each, Heading) else Heading(each) for each in document.headings]
