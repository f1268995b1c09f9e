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
    """`entries` has each book's id and its value's kind and checksum, or None."""

    store: Store
    name: str
    entries: Sequence[tuple[str, str, str] | None]

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return replace(self, entries=self.entries[index])
        if (entry := self.entries[index]) is None:
            return None
        return self.store.value(entry[0], self.name, *entry[1:])


def taken(column: Column, rows: Iterable[int]) -> Column:
    if isinstance(column, StoredColumn):
        return replace(column, entries=[column.entries[row] for row in rows])
    return [column[row] for row in rows]
