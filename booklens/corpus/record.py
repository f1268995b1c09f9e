"""One book's metadata."""

import unicodedata
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

from booklens.reading.source import Source

LIKED_FROM = 3.5


@dataclass(frozen=True)
class Record:
    """One book of a corpus.

    Attributes:
        id: its name in the corpus, the store and every output.
        source: its files, title and author. `source.open()` gives the `Book`.
        genre: in lower case, or "".
        rating: the mean reader rating, from 1 to 5, or None.
        label: 1 or 0, as given or else from the rating; None if it has neither.
        split: "train", "val" or "test" as the manifest gives it, or "".
        columns: every cell of its manifest row, by lower-case header.
        drawn: the ids of the corpus's test books, if its manifest marks none.
    """

    id: str
    source: Source
    genre: str = ""
    rating: float | None = None
    label: int | None = None
    split: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    drawn: Container[object] = field(default=frozenset(), compare=False, repr=False)

    @property
    def is_test(self) -> bool:
        """Whether it is held out as a test book."""
        return self.split == "test" if self.split else self.id in self.drawn

    def absolute(self) -> "Record":
        """The same book, with absolute paths."""
        path, cover = (
            self.source.path.absolute(),
            self.source.cover and self.source.cover.absolute(),
        )
        return replace(self, source=replace(self.source, path=path, cover=cover))


def plain_name(text: str) -> str:
    """A genre or a header with its case, spaces, underscores and final full stop normalised."""
    return " ".join(
        unicodedata.normalize("NFKC", text).replace("_", " ").casefold().split()
    ).rstrip(".")


def plain_id(text: str) -> str:
    # macOS decomposes accents in file names, and a corpus must keep its split when it moves.
    return unicodedata.normalize("NFC", text)
