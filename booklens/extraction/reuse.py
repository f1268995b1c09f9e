"""Reusing the values that the store holds for the same content under another book id."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from booklens.corpus.corpus import Corpus
from booklens.corpus.record import Record
from booklens.corpus.survey import Survey
from booklens.errors import StoreError, counted
from booklens.extraction.recipe import Recipe
from booklens.progress import bar, notes
from booklens.store.books import BookFile, Inventory
from booklens.store.datasets import Entry, Metadata
from booklens.store.store import Store

Plan = dict[BookFile, list[str]]  # which modalities to copy from which file
Update = tuple[Record, dict[str, Entry], dict[str, Any]]  # a book, its values, its survey


def reuse(
    corpus: Corpus,
    store: Store,
    stored: Mapping[str, Inventory],
    recipes: Sequence[Recipe],
    discarded: Container[BookFile],
) -> list[str]:
    """Copy the recipes' current values to the books that lack them. Returns those books' ids.

    From the files in `discarded`, which will be overwritten or removed, a book gets all the values
    of its text. Nothing is deleted.
    """
    # A file whose survey is not of its book's text may hold another's, as when ids have shifted.
    current = {
        store.file(record.id)
        for record in corpus
        if Survey.from_attributes(stored[record.id].about, record.source)
    }
    index = _ContentIndex([file for file in store.files() if file not in current], discarded)
    plans = {
        record.id: plan
        for record in corpus
        if not stored[record.id].is_foreign and (plan := index.plan(record, store, recipes))
    }
    if plans:
        with bar("Reusing stored values", len(plans)) as advance:
            for record, entries, about in _updates(corpus, store, plans):
                store.write(record.id, entries, about)
                advance(1)
        notes.warning(f"Reusing what is stored under other ids for {counted(len(plans), 'book')}.")
    return list(plans)


class _ContentIndex:
    """Finds the files that hold a fingerprint, or the values of a text with a given digest."""

    def __init__(self, files: Sequence[BookFile], discarded: Container[BookFile]) -> None:
        self._discarded = discarded
        self._metadata: dict[BookFile, Mapping[str, Metadata]] = {}
        self._files: dict[str, dict[BookFile, None]] = defaultdict(dict)
        for file in files:
            with suppress(StoreError, OSError):  # it may be another user's
                self._metadata[file] = file.inventory().metadata
            for meta in self._metadata.get(file, {}).values():
                for digest in filter(None, (meta.fingerprint, meta.made_from)):
                    self._files[digest][file] = None

    def plan(self, record: Record, store: Store, recipes: Sequence[Recipe]) -> Plan:
        """The requested values that are current elsewhere, and any others that would be lost."""
        if not self._files:
            return {}
        source, own = record.source, store.file(record.id)
        text = source.digests["text"]
        wanted = {r.name: r.fingerprint(source) for r in recipes if r.applies_to(source)}
        digests = [text, *wanted.values()]
        files = [file for each in digests for file in self._files.get(each, ()) if file != own]
        own_metadata = dict(own.inventory().metadata) if files else {}
        choice = {}
        for file in dict.fromkeys(files):
            is_same_book = file in self._discarded and file in self._files.get(text, ())
            for name, meta in self._metadata[file].items():
                existing = own_metadata.get(name)
                if name in wanted:
                    should_copy = (
                        meta.fingerprint == wanted[name] != (existing and existing.fingerprint)
                    )
                elif existing:
                    should_copy = meta.made_from == text != existing.made_from
                else:
                    should_copy = is_same_book and meta.made_from in (text, "")
                if should_copy:
                    own_metadata[name], choice[name] = meta, file
        plan: Plan = {}
        for name, file in choice.items():
            plan.setdefault(file, []).append(name)
        return plan


def _updates(corpus: Corpus, store: Store, plans: Mapping[str, Plan]) -> Iterator[Update]:
    """Ordered so that no file is written before every book that copies from it has read it."""
    unread = {record.id: record for record in corpus if record.id in plans}
    readers: dict[BookFile, list[str]] = defaultdict(list)
    for book_id, plan in plans.items():
        for file in plan:
            readers[file].append(book_id)
    ready: list[Update] = []

    def load(book_id: str) -> None:
        if record := unread.pop(book_id, None):
            ready.append(_read(record, plans[book_id]))

    for book_id in plans:
        load(book_id)
        while ready:
            record, entries, about = ready.pop()
            for reader in readers[store.file(record.id)]:
                load(reader)
            if entries:
                yield record, entries, about


def _read(record: Record, plan: Plan) -> Update:
    entries, about = {}, {}
    for file, names in plan.items():
        found = file.inventory(names, verify=True)
        entries.update(file.read(found.metadata) if found.metadata else {})
        if survey := Survey.from_attributes(found.about, record.source):
            about = survey.attributes(record.source)
    return record, entries, about
