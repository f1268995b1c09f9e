"""What the book's file holds besides the story."""

import textwrap
from dataclasses import dataclass

from booklens.pages.report.formatting import shortened
from booklens.text.book import Book
from booklens.text.paratext import Paratext

_PLACES = {"front": "front", "inside": "within", "back": "back"}
_MOST_ROWS = 30
_OPENING = 75  # characters


@dataclass(frozen=True)
class LeftOutRow:
    name: str
    place: str
    words: int
    opening: str


def left_out_rows(book: Book) -> list[LeftOutRow]:
    """In the book's order. Of very many parts, the smallest share a row."""
    parts = book.left_out
    sizes = [part.word_count for part in parts]
    by_size = sorted(range(len(parts)), key=lambda at: -sizes[at])
    rows = [
        LeftOutRow(
            shortened(parts[at].name, 80),
            _PLACES[parts[at].place],
            sizes[at],
            _opening(parts[at]),
        )
        for at in sorted(by_size[:_MOST_ROWS])
    ]
    if rest := [sizes[at] for at in by_size[_MOST_ROWS:]]:
        rows.append(LeftOutRow(f"{len(rest):,} more, none longer", "", sum(rest), ""))
    return rows


def _opening(part: Paratext) -> str:
    """Its first words under its heading, so that a reader knows it again."""
    text = part.text.removeprefix(f"{part.name}\n")[: 20 * _OPENING]
    return textwrap.shorten(text, _OPENING, placeholder="…")
