"""What was left out of a corpus's books, in few enough lines to read."""

from collections.abc import Mapping, Sequence
from typing import Any

from booklens.errors import counted, some

Parts = Sequence[Mapping[str, Any]]

_MOST_BOOKS = 25
_MOST_PARTS = 10
_LONGEST_NAME = 50


def left_out_lines(left_out: Mapping[str, Parts], story_words: Mapping[str, int]) -> list[str]:
    """A total, then a line a book: those that lose the largest share come first."""
    if not left_out:
        return ["Left out of the stories: nothing"]
    words = {book: sum(part["words"] for part in parts) for book, parts in left_out.items()}
    shares = {book: size / max(size + story_words[book], 1) for book, size in words.items()}
    total = f"{counted(sum(words.values()), 'word')} of {counted(len(words), 'book')}"
    lines = [
        f"{book}: {counted(words[book], 'word')} ({shares[book]:.1%}): {_largest(left_out[book])}"
        for book in sorted(shares, key=lambda book: -shares[book])[:_MOST_BOOKS]
    ]
    if (more := len(left_out) - _MOST_BOOKS) > 0:
        lines.append(f"and {more:,} more that lose a smaller share. --json lists them all.")
    return [f"Left out of the stories: {total}", *lines]


def _largest(parts: Parts) -> str:
    by_size = sorted(parts, key=lambda part: -part["words"])
    names = (f"{' '.join(p['name'].split())[:_LONGEST_NAME]} ({p['words']:,})" for p in by_size)
    return some(names, _MOST_PARTS, "; ")
