"""The contract of a reader: from a file of some format to the author's own text."""

from pathlib import Path

from booklens.plugin.options import Component
from booklens.text.document import Document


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
