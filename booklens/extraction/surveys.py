"""Each book's author and sketch, from the store where it has them."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from booklens.corpus.record import Record
from booklens.corpus.survey import Survey, surveys_of
from booklens.errors import StoreError
from booklens.store.store import Store


def surveys(store: Store, records: Sequence[Record]) -> list[Survey]:
    """A book whose survey is not stored is read. Nothing is written."""
    return surveys_of(records, partial(_stored, store))


def _stored(store: Store, record: Record) -> Survey | None:
    with suppress(StoreError, OSError):
        return Survey.from_attributes(store.file(record.id).about(), record.source)
    return None
