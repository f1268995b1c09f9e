"""What a corpus says of one book."""

import unicodedata
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

from booklens.reading.source import Source

LIKED_FROM = 3.5


@dataclass(frozen=True)
class Record:
    """One book of a corpus.

    Attributes:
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
        return self.split == "test" if self.split else self.id in self.drawn

    def absolute(self) -> "Record":
        path, cover = (
            self.source.path.absolute(),
            self.source.cover and self.source.cover.absolute(),
        )
        return replace(self, source=replace(self.source, path=path, cover=cover))


def plain_name(text: str) -> str:
    """One spelling for a genre or a header, however its case, spaces and last stop were typed."""
    return " ".join(
        unicodedata.normalize("NFKC", text).replace("_", " ").casefold().split()
    ).rstrip(".")


def plain_id(text: str) -> str:
    # macOS decomposes accents in file names, and a corpus must keep its split when it moves.
    return unicodedata.normalize("NFC", text)
