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
    """`places` has each book's id and its value's kind and checksum, or None."""

    store: Store
    name: str
    places: Sequence[tuple[str, str, str] | None]

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return replace(self, places=self.places[index])
        if (place := self.places[index]) is None:
            return None
        return self.store.value(place[0], self.name, *place[1:])


def taken(column: Column, rows: Iterable[int]) -> Column:
    if isinstance(column, StoredColumn):
        return replace(column, places=[column.places[row] for row in rows])
    return [column[row] for row in rows]
