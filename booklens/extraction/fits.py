"""Choosing a corpus fit for a corpus: one that was learned from enough of that corpus's books."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from booklens.corpus.corpus import Corpus
from booklens.corpus.record import Record
from booklens.errors import DamagedFileError, StoreError, counted
from booklens.extraction.advice import ExtractAdvice
from booklens.extraction.recipe import Recipe
from booklens.files import json_digest
from booklens.progress import notes
from booklens.reading.source import Source
from booklens.store.store import Store

_SUBJECT = "provenance"
_DIGEST_LENGTH = 16
_LEAST_SHARE = 0.5  # of the training books
_ENOUGH_BOOKS = 2_500  # half of the most that a fit reads


def content_of(source: Source) -> str:
    """A short digest of a book's file, independent of its id and its reader."""
    return source.digests["text"][:_DIGEST_LENGTH]


def contents(records: Iterable[Record]) -> frozenset[str]:
    return frozenset(content_of(record.source) for record in records)


@dataclass(frozen=True)
class Provenance:
    """What a fit was made from: its corpus, the number of training books, and the books read."""

    corpus: frozenset[str]
    training: int
    seen: frozenset[str] = frozenset()

    @classmethod
    def of(cls, store: Store, key: str, records: Iterable[Record]) -> Provenance:
        if _has_memo(store, key):
            memo = store.memo(_SUBJECT, key)
            return cls(frozenset(memo["corpus"]), memo["training"], frozenset(memo["seen"]))
        # Without a memo the fit has only book ids, so the digests come from those books' files.
        sources, seen = {record.id: record.source for record in records}, set[str]()
        for book_id in (ids := store.read_fit(key)["books"]):
            if made_from := store.file(book_id).inventory().made_from:
                seen.update(digest[:_DIGEST_LENGTH] for digest in made_from)
            else:
                seen.add(content_of(sources[book_id]) if book_id in sources else book_id)
        return cls(frozenset(seen), len(ids), frozenset(seen))

    def keep(self, store: Store, key: str) -> None:
        books = {"corpus": sorted(self.corpus), "seen": sorted(self.seen)}
        store.keep_memo(
            _SUBJECT, key, {"digest": store.fit_digest(key), "training": self.training, **books}
        )

    def shared_with(self, corpus: Corpus) -> int:
        known = sum(content_of(record.source) in self.corpus for record in corpus)
        return min(known, self.training)

    def suits(self, corpus: Corpus) -> bool:
        if not self.seen:  # pretrained
            return True
        shared = self.shared_with(corpus)
        if shared >= min(_LEAST_SHARE * len(corpus), _ENOUGH_BOOKS):  # without drawing the split
            return True
        return shared >= _LEAST_SHARE * sum(not record.is_test for record in corpus)

    def is_replaceable_for(self, corpus: Corpus) -> bool:
        """Whether its books are mostly this corpus's, so that no other corpus needs it."""
        return len(self.corpus & contents(corpus)) >= _LEAST_SHARE * len(self.corpus)


def _has_memo(store: Store, key: str) -> bool:
    return str(store.memo(_SUBJECT, key).get("digest")) == store.fit_digest(key)


def intact_digest(store: Store, key: str) -> str | None:
    """The fit's digest, or None if the fit is missing or damaged."""
    try:
        if digest := store.fit_digest(key):
            store.read_fit(key)
    except DamagedFileError:
        return None
    return digest


def choose(store: Store, recipe: Recipe, corpus: Corpus, refit: bool) -> tuple[Recipe, bool]:
    """The recipe with the `fit_suffix` for this corpus, and whether that fit must be learned."""
    stem = replace(recipe, fit_suffix="").fit_key or ""
    found: dict[str, Provenance] = {}
    for key in store.fit_keys(stem):
        if intact_digest(store, key):
            found[key.removeprefix(stem)] = provenance = Provenance.of(store, key, corpus)
            if not _has_memo(store, key):  # before the books' files change
                provenance.keep(store, key)
    nearest_first = sorted(found, key=lambda suffix: -found[suffix].shared_with(corpus))
    for suffix in nearest_first:
        if found[suffix].suits(corpus):
            return replace(recipe, fit_suffix=suffix), refit
    if found and not refit:
        notes.warning(
            f"{_mismatch_message(recipe, found[nearest_first[0]], corpus)} It is learned anew."
        )
    free = [suffix for suffix in nearest_first if found[suffix].is_replaceable_for(corpus)]
    free += [] if recipe.fit_suffix in found else [recipe.fit_suffix]
    own = f"-{json_digest(sorted(contents(corpus)))[:8]}"
    return replace(recipe, fit_suffix=free[0] if free else own), True


def _mismatch_message(recipe: Recipe, provenance: Provenance, corpus: Corpus) -> str:
    return (
        f"The corpus fit of {recipe.name} was made for other or fewer books: it stands for "
        f"{provenance.shared_with(corpus):,} of these {counted(len(corpus), 'book')}."
    )


def shortfall(store: Store, recipe: Recipe, corpus: Corpus) -> str | None:
    """Why the recipe's fit does not suit this corpus, if it does not."""
    if not (recipe.fit_key and recipe.fit_digest):
        return None
    provenance = Provenance.of(store, recipe.fit_key, corpus)
    return None if provenance.suits(corpus) else _mismatch_message(recipe, provenance, corpus)


def check_fits(
    store: Store, recipes: Iterable[Recipe], corpus: Corpus, advice: ExtractAdvice
) -> None:
    for recipe in {recipe.fit_key: recipe for recipe in recipes}.values():
        if why := shortfall(store, recipe, corpus):
            raise StoreError(f"{why} Run {advice([recipe])}.")


def seen_by_fit(store: Store, recipe: Recipe, records: Iterable[Record]) -> list[Record]:
    """The books whose text the recipe's corpus fit read, under whatever ids."""
    if not (recipe.fit_key and recipe.fit_digest):
        return []
    seen = Provenance.of(store, recipe.fit_key, records := list(records)).seen
    return [record for record in records if content_of(record.source) in seen]
