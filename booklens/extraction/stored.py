"""Reading features back, and refusing those that are missing, stale or mixed."""

import json
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence

from booklens.corpus.record import Record
from booklens.errors import StoreError, counted, some, unknown
from booklens.extraction.recipe import Recipe
from booklens.plugin.features import Feature
from booklens.plugin.registry import registry
from booklens.progress import bar
from booklens.store.datasets import Entry
from booklens.store.store import Store


class StoredFeatures:
    """What a store holds for some books. `command` is how to call `extract` on this corpus."""

    def __init__(
        self, store: Store, records: Sequence[Record], names: Container[str] | None, command: str
    ) -> None:
        self.store = store
        self.records = records
        self._command = command
        if not any(store.path(record.id).exists() for record in records):
            raise StoreError(
                f"The store {store.folder} holds nothing for these books. Run '{command}' first."
            )
        self._entries = []
        self._descriptions: dict[str, Counter[str]] = defaultdict(Counter)
        with bar("Reading the store", len(records)) as advance:
            for record in records:
                self._entries.append(store.read(record.id, names))
                for name, entry in self._entries[-1].items():
                    self._descriptions[name][entry.attributes["recipe"]] += 1
                advance(1)

    @property
    def names(self) -> list[str]:
        return sorted(self._descriptions)

    def recipe(self, name: str) -> Recipe:
        """How most books' values were made, with today's version of the modality."""
        if name in self._descriptions:
            description = json.loads(self._descriptions[name].most_common(1)[0][0])
            return Recipe.rebuilt(name, description).with_fit_in(self.store)
        if name not in registry().modalities:
            held = {name for record in self.records[:3] for name in self.store.read(record.id)}
            hint = f"The store holds: {', '.join(sorted(held))}."
            raise unknown("modality", name, {*held, *registry().modalities.offers}, hint)
        return Recipe(name, registry().modalities[name])

    def values(self, recipe: Recipe) -> list[Feature | None]:
        """Each book's value, or None where it has none."""
        values: list[Feature | None] = [None] * len(self.records)
        faults: dict[str, list[str]] = {}
        for at, record in enumerate(self.records):
            if not recipe.applies_to(record.source):
                continue
            found = self._entries[at].get(recipe.name)
            if found is None:
                faults.setdefault("missing", []).append(record.id)
            elif found.attributes["fingerprint"] != recipe.fingerprint(record.source):
                faults.setdefault("out of date, or made with other options,", []).append(record.id)
            else:
                values[at] = found.feature
        if faults:
            causes = (
                f"{why} for {counted(len(ids), 'book')} ({some(ids)})"
                for why, ids in faults.items()
            )
            raise StoreError(
                f"{recipe.name} is {' and '.join(causes)}. "
                f"Run '{self._command} {recipe.arguments}'. "
                "If a book fails there, mend it or take it out of the corpus."
            )
        return values

    def text_digests(self) -> list[str]:
        """For each book, what is equal for equal texts."""
        return list(map(_text_digest, self.records, self._entries))


def _text_digest(record: Record, entries: Mapping[str, Entry]) -> str:
    file_digest = record.source.digests["text"]
    for entry in entries.values():
        made_from, _, text_digest = entry.attributes["text"].partition(":")
        if made_from == file_digest:
            return str(text_digest)
    return file_digest
