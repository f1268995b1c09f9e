"""Reading features back, and refusing those that are missing, stale or mixed."""

import json
from collections import Counter
from collections.abc import Sequence

from booklens.corpus.record import Record
from booklens.errors import StoreError, counted, some, unknown
from booklens.extraction.recipe import Recipe
from booklens.plugin.features import Feature
from booklens.plugin.registry import registry
from booklens.store.store import Store


class StoredFeatures:
    """What a store holds for some books. `command` is how to call `extract` on this corpus."""

    def __init__(self, store: Store, records: Sequence[Record], command: str) -> None:
        self.store = store
        self.records = records
        self._command = command
        self._descriptions: dict[str, Counter[str]] = {}
        for record in records:
            for name, description in store.attribute(record.id, "recipe").items():
                self._descriptions.setdefault(name, Counter())[description] += 1
        if not self._descriptions:
            raise StoreError(
                f"The store {store.folder} holds nothing for these books. Run '{command}' first."
            )

    @property
    def names(self) -> list[str]:
        return sorted(self._descriptions)

    def recipe(self, name: str) -> Recipe:
        """How most books' values were made, with today's version of the modality."""
        if name in self._descriptions:
            description = json.loads(self._descriptions[name].most_common(1)[0][0])
            return Recipe.rebuilt(name, description).with_fit_in(self.store)
        if name not in registry().modalities:
            choices = {*self.names, *registry().modalities.offers}
            raise unknown("modality", name, choices, f"The store holds: {', '.join(self.names)}.")
        return Recipe(name, registry().modalities[name])

    def values(self, recipe: Recipe) -> list[Feature | None]:
        """Each book's value, or None where it has none."""
        values: list[Feature | None] = [None] * len(self.records)
        faults: dict[str, list[str]] = {}
        for at, record in enumerate(self.records):
            if not recipe.applies_to(record.source):
                continue
            found = self.store.read(record.id, recipe.name)
            if found is None:
                faults.setdefault("missing", []).append(record.id)
            elif found[1] != recipe.fingerprint(record.source):
                faults.setdefault("out of date, or made with other options,", []).append(record.id)
            else:
                values[at] = found[0]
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
        return [self._text_digest(record) for record in self.records]

    def _text_digest(self, record: Record) -> str:
        file_digest = record.source.digests["text"]
        for noted in self.store.attribute(record.id, "text").values():
            if noted.startswith(f"{file_digest}:"):
                return str(noted.partition(":")[2])
        return file_digest
