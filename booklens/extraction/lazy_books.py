"""Many books, of which none is kept in memory."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Self

from booklens.reading.source import Source
from booklens.text.book import Book


def limited(book: Book, max_sentences: int | None) -> Book:
    return book.opening(max_sentences) if max_sentences else book


def _opened(source: Source, max_sentences: int | None) -> Book:
    return limited(source.open(), max_sentences)


class LazyBooks(Sequence[Book]):
    """Books by id, each read anew at every visit."""

    def __init__(self, openers: Sequence[tuple[str, Callable[[], Book]]]) -> None:
        self.ids, self._openers = [book_id for book_id, _ in openers], openers
        self.visited: set[str] = set()

    @classmethod
    def of_sources(cls, sources: Mapping[str, Source], max_sentences: int | None = None) -> Self:
        return cls([(id_, partial(_opened, s, max_sentences)) for id_, s in sources.items()])

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        book_id, opener = self._openers[index]
        self.visited.add(book_id)
        return opener()
