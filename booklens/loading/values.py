"""Books' values of some modalities, from each corpus's own store."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from booklens.corpus.record import Record
from booklens.errors import counted
from booklens.extraction.columns import Column, chained
from booklens.extraction.in_memory import extractors_of, values_of
from booklens.extraction.lazy_books import limited
from booklens.extraction.limits import longest_limit
from booklens.extraction.recipe import Recipe
from booklens.extraction.stored import StoredFeatures
from booklens.extraction.updates import text_digest
from booklens.plugin.encoder import State
from booklens.plugin.resources import ensure_all
from booklens.progress import bar, notes
from booklens.reading.source import Source


@dataclass(frozen=True)
class BookValues:
    """`texts` has each book's digest and length, as `StoredFeatures.texts` gives them."""

    values: Mapping[str, Column]
    texts: Sequence[tuple[str, int]]
    is_readable: Sequence[bool]

    @classmethod
    def stored(cls, features: StoredFeatures, recipes: Iterable[Recipe]) -> BookValues:
        values = {recipe.name: features.values(recipe) for recipe in recipes}
        is_readable = [record.id not in features.unreadable for record in features.records]
        return cls(values, features.texts(), is_readable)

    @classmethod
    def extracted(
        cls, records: Sequence[Record], recipes: Mapping[str, Recipe], fits: Mapping[str, State]
    ) -> BookValues:
        """In memory, for recipes or corpus fits that are not those of the books' own store."""
        ensure_all(each for recipe in recipes.values() for each in recipe.modality.resources())
        extractors, limit = extractors_of(recipes, fits), longest_limit(recipes.values())
        parts = []

        def applies(source: Source, row: int, name: str) -> bool:
            return recipes[name].applies_to(source)

        with bar(f"Extracting {', '.join(recipes)}", len(records)) as advance:
            for record in records:
                source, faults = record.source, dict[int, str]()
                book, text = source.open(), (source.digests["text"], 0)
                values = values_of(extractors, [book], partial(applies, source), faults)
                if faults:
                    notes.warning(f"Going on without {record.id}. {faults[0]}")
                elif source.has(["text"]) and any(each.reads_text for each in recipes.values()):
                    text = text_digest(read := limited(book, limit)), len(read.text)
                parts.append(cls(values, [text], [not faults]))
                advance(1)
        return cls.chained(parts)

    @classmethod
    def chained(cls, parts: Sequence[BookValues]) -> BookValues:
        values = {name: chained([part.values[name] for part in parts]) for name in parts[0].values}
        texts = [text for part in parts for text in part.texts]
        return cls(values, texts, [each for part in parts for each in part.is_readable])

    def beside(self, other: BookValues) -> BookValues:
        """The same books' values of more modalities."""
        both = [a and b for a, b in zip(self.is_readable, other.is_readable, strict=True)]
        texts = self.texts if self.values else other.texts
        return BookValues({**self.values, **other.values}, texts, both)


def pooled_values(features: Sequence[StoredFeatures], recipes: Mapping[str, Recipe]) -> BookValues:
    """Word vectors or topics mean the same in two corpora only if they come from one fit."""
    first, *others = features
    fitted = {name: recipe for name, recipe in recipes.items() if recipe.fit_key}
    parts = [BookValues.stored(first, recipes.values())]
    for each in others:
        part = BookValues.stored(each, (r for r in recipes.values() if r.name not in fitted))
        if fitted:
            notes.warning(
                f"Extracting {', '.join(fitted)} for {counted(len(each.records), 'book')} in "
                "memory, with what was fitted on the first corpus."
            )
            fits = {name: recipe.read_fit(first.store) for name, recipe in fitted.items()}
            part = part.beside(BookValues.extracted(each.records, fitted, fits))
        parts.append(part)
    return BookValues.chained(parts)
