"""The contract of a reader: from a file of some format to the author's own text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from booklens.plugin.options import Component


@dataclass(frozen=True)
class Document:
    """What a file holds, before cleaning.

    Attributes:
        paragraphs: the text, in order. Plain text with its own line breaks may be one item.
        headings: the indices in `paragraphs` of the chapter titles.
        title, author: from the file's metadata, or "".
    """

    paragraphs: Sequence[str]
    headings: Sequence[int] = ()
    title: str = ""
    author: str = ""


class Reader(Component):
    """A file format. Set `name` and `suffixes`, and write `read`.

    Attributes:
        suffixes: the file extensions that it reads, in lower case with their dot.
    """

    suffixes: tuple[str, ...]

    def read(self, path: Path) -> Document:
        """Parse the file. If it cannot, raise `booklens.ReadError` with the path and the cause."""
        raise NotImplementedError(f"{type(self).__name__} does not define read(path).")

    def cover(self, path: Path) -> bytes | None:
        """The picture file that the book carries as its cover, if it has one."""
        return None
