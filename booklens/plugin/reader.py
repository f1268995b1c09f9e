"""The contract of a reader: from a file of some format to the author's own text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from booklens.plugin.options import Component


@dataclass(frozen=True)
class Document:
    """What a file holds, before cleaning.

    Attributes:
        paragraphs: joined by empty lines. Text with its own layout may come as one.
        headings: the places in `paragraphs` of the chapters' titles.
    """

    paragraphs: Sequence[str]
    headings: Sequence[int] = ()
    title: str = ""
    author: str = ""


class Reader(Component):
    """Set `name` and `suffixes`, in lower case with their dot, and write `read`."""

    suffixes: tuple[str, ...]

    def read(self, path: Path) -> Document:
        """Raise `booklens.ReadError`, with the file and the cause, for what cannot be read."""
        raise NotImplementedError(f"{type(self).__name__} does not define read(path).")

    def cover(self, path: Path) -> bytes | None:
        """The picture file that the book carries as its cover, if it has one."""
        return None
