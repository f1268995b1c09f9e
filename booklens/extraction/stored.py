"""Reading features back, and refusing those that are missing, stale or mixed."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from booklens.arrays import evenly_spaced
from booklens.corpus.record import Record
from booklens.errors import NotInstalledError, ReadError, StoreError, counted, some, unknown
from booklens.extraction import renewal
from booklens.extraction.advice import ExtractAdvice
from booklens.extraction.columns import Column, StoredColumn, are_many
from booklens.extraction.limits import longest_limit
from booklens.extraction.recipe import Recipe
from booklens.plugin.registry import registry
from booklens.progress import bar, notes
from booklens.reading.source import Source
from booklens.store.datasets import Entry, Stamp
from booklens.store.store import Store
from booklens.text import TEXT_VERSION

_BOOKS_LOOKED_AT = 10


class StoredFeatures:
    """What a store holds for some books.

    If `lazy`, as it is for many books, values stay in the store until they are used.
    """

    def __init__(
        self,
        store: Store,
        records: Sequence[Record],
        names: Container[str] | None,
        advice: ExtractAdvice,
        lazy: bool = False,
    ) -> None:
        self.store = store
        self.records = records
        self._advice = advice
        self._lazy = lazy or are_many(len(records))
        is_needed = names is None or bool(names)
        if is_needed and not any(store.path(record.id).exists() for record in records):
            raise StoreError(
                f"The store {store.folder} holds nothing for these books. Run {advice()} first."
            )
        self.unreadable: set[str] = set()
        self._entries = []
        self._descriptions: dict[str, Counter[str]] = defaultdict(Counter)
        with bar("Reading the store", len(records)) as advance:
            for record in records:
                self._entries.append(store.read(record.id, names, not self._lazy))
                for name, entry in self._entries[-1].items():
                    self._descriptions[name][entry.attributes["recipe"]] += 1
                advance(1)
        self._note_renewals()

    def _note_renewals(self) -> None:
        due = []
        for name, descriptions in sorted(self._descriptions.items()):
            with suppress(NotInstalledError):  # whoever uses it will say so
                recipe = _commonest(name, descriptions)
                if any(renewal.is_due(each, recipe, source) for each, source in self._stamps(name)):
                    due.append(recipe)
        if due:
            advice = self._advice([r for r in due if r.max_sentences == due[0].max_sentences])
            notes.warning(f"Using features from an earlier version. {advice} updates them.")

    def _stamps(self, name: str) -> Iterator[tuple[Stamp, Source]]:
        for record, entries in zip(self.records, self._entries, strict=True):
            if name in entries:
                yield Stamp.of(entries[name].attributes), record.source

    @property
    def names(self) -> list[str]:
        return sorted(self._descriptions)

    def recipe(self, name: str) -> Recipe:
        """How most books' values were made, with today's version of the modality."""
        if name in self._descriptions:
            return commonest_recipe(name, self._descriptions[name], self.store)
        if name not in registry().modalities:
            held = held_names(self.store, self.records)
            hint = f"The store holds: {', '.join(sorted(held))}."
            raise unknown("modality", name, {*held, *registry().modalities.offers}, hint)
        return Recipe(name, registry().modalities[name])

    def values(self, recipe: Recipe) -> Column:
        """Each book's value, or None where it has none."""
        current: dict[int, Entry] = {}
        faults: dict[str, list[str]] = {}
        stamps = (stamp for stamp, _ in self._stamps(recipe.name))
        is_earlier = recipe.reads_text and {s.text_version < TEXT_VERSION for s in stamps} == {True}
        for at, record in enumerate(self.records):
            if not recipe.applies_to(record.source):
                continue
            found = self._entries[at].get(recipe.name)
            if found and found.attributes["fingerprint"] == recipe.fingerprint(record.source):
                current[at] = found
            elif is_earlier and self._was_passed_over(record):
                self.unreadable.add(record.id)
            elif faults or not self._is_unreadable(record, recipe):
                why = "out of date, or made with other options," if found else "missing"
                faults.setdefault(why, []).append(record.id)
        if faults:
            causes = (
                f"{why} for {counted(len(ids), 'book')} ({some(ids)})"
                for why, ids in faults.items()
            )
            raise StoreError(
                f"{recipe.name} is {' and '.join(causes)}. "
                f"Run {self._advice([recipe])}. "
                "If a book fails there, take it out of the corpus, or leave the modality out."
            )
        entries = list(map(current.get, range(len(self.records))))
        if not self._lazy:
            return [entry.feature if entry else None for entry in entries]
        stored = [
            (self.store, record.id, entry.attributes["kind"], entry.attributes["checksum"])
            if entry
            else None
            for record, entry in zip(self.records, entries, strict=True)
        ]
        return StoredColumn(recipe.name, stored)

    def _was_passed_over(self, record: Record) -> bool:
        """An earlier version may have been unable to read it, though never if it is plain text."""
        if record.id in self.unreadable:
            return True
        path = record.source.path
        if path.suffix.lower() == ".txt" or self.store.file(record.id).inventory().made_from:
            return False
        notes.warning(f"Going on without {record.id}, which the earlier version did not read.")
        return True

    def _is_unreadable(self, record: Record, recipe: Recipe) -> bool:
        """No extraction will mend such a book, so it must not hold the others up."""
        book, part = record.source.open(), "text" if recipe.reads_text else "cover"
        try:
            getattr(book, part)
        except ReadError as error:
            if part == "text":
                self.unreadable.add(record.id)
            notes.warning(f"Going on without {record.id}'s {part}. {error}")
            return True
        return False

    def texts(self) -> list[tuple[str, int]]:
        """For each book, a digest that is equal for equal texts, and the text's length."""
        return list(map(_text_of, self.records, self._entries))


def held_names(store: Store, records: Sequence[Record]) -> set[str]:
    """The modalities in a store, going by a few of the books."""
    rows = evenly_spaced(len(records), _BOOKS_LOOKED_AT)
    return {name for row in rows for name in store.read(records[row].id, None, False)}


def commonest_recipe(name: str, descriptions: Counter[str], store: Store) -> Recipe:
    """The recipe that most books' `recipe` attributes describe, with the store's corpus fit."""
    return _commonest(name, descriptions).with_fit_in(store)


def _commonest(name: str, descriptions: Counter[str]) -> Recipe:
    return Recipe.rebuilt(name, json.loads(descriptions.most_common(1)[0][0]))


def held_recipes(
    store: Store, records: Sequence[Record], names: Collection[str]
) -> dict[str, Recipe]:
    """Each modality as most books have it, or else as installed. All read equally far."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        for name, meta in store.file(record.id).inventory(names).metadata.items():
            found[name][meta.recipe] += 1
    held = {name: _commonest(name, texts) for name, texts in found.items()}
    limit = longest_limit(held.values())
    return {
        name: replace(
            held.get(name) or Recipe(name, registry().modalities[name]), max_sentences=limit
        )
        for name in names
    }


def _text_of(record: Record, entries: Mapping[str, Entry]) -> tuple[str, int]:
    file_digest = record.source.digests["text"]
    for entry in entries.values():
        made_from, _, text_digest = entry.attributes["text"].partition(":")
        if made_from == file_digest:
            return text_digest, int(entry.attributes["length"])
    return file_digest, record.source.size  # no stored modality has read the text
