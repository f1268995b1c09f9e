"""One modality's values for many books, read from the store only when they are used."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from booklens.plugin.features import Feature
from booklens.store.store import Store

Column = Sequence[Feature | None]

# Past this, features are not held in memory, and methods do not form a matrix of books by books.
MOST_BOOKS_AT_ONCE = 5_000


def are_many(books: int) -> bool:
    return books > MOST_BOOKS_AT_ONCE


@dataclass(frozen=True)
class StoredColumn(Sequence[Feature | None]):
    """An entry is a book's store and id with its value's kind and checksum, or the value itself."""

    name: str
    entries: Sequence[tuple[Store, str, str, str] | Feature | None]

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return replace(self, entries=self.entries[index])
        if not isinstance(entry := self.entries[index], tuple):
            return entry
        store, book_id, kind, checksum = entry
        return store.value(book_id, self.name, kind, checksum)


def taken(column: Column, rows: Iterable[int]) -> Column:
    if isinstance(column, StoredColumn):
        return replace(column, entries=[column.entries[row] for row in rows])
    return [column[row] for row in rows]


def chained(columns: Sequence[Column]) -> Column:
    """One after another. What is still in a store stays there."""
    entries = [entry for column in columns for entry in getattr(column, "entries", column)]
    stored = next((column for column in columns if isinstance(column, StoredColumn)), None)
    return entries if stored is None else replace(stored, entries=entries)
