"""Validating a corpus and its store: unreadable files, duplicates and stale features."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from booklens.corpus.corpus import Corpus
from booklens.corpus.groups import links_of
from booklens.corpus.record import Record
from booklens.corpus.survey import Survey, surveys_of
from booklens.errors import BooklensError, DamagedFileError, NotInstalledError, ReadError
from booklens.extraction import fits, limits, orphans
from booklens.extraction.recipe import Recipe
from booklens.extraction.stored import commonest_recipe
from booklens.files import digest
from booklens.progress import bar, notes
from booklens.store.store import Store
from booklens.targets.choice import target_for
from booklens.text.book import Book
from booklens.text.language import is_not_english

_LABELS = {1: "liked", 0: "not liked", None: "unlabelled"}
_COUNTED = (*_LABELS.values(), "test")


@dataclass
class Checkup:
    """What is in a corpus and its store, with books by id.

    Attributes:
        books: the number of books.
        unreadable, broken_covers: the books whose text or cover cannot be read, and why.
        skipped: by path, the folder's files that may be books and are not read, and what to do.
        without_cover, without_text: the books that have no cover, and those that have only that.
        not_english: the books in another language.
        left_out: by book, the `name`, `place` and `words` of each part that is not its story.
        story_words: by book, the size of what is kept, counted as those parts are.
        duplicates: groups of books with identical text or, if they have none, identical covers.
        overlaps: near-duplicates, as pairs of `books` with the `share` of the shorter in common.
        authors: the number of distinct authors (`named`), and of `books_without` one.
        counts: by genre, how many books are liked, not liked, unlabelled, and test books.
        class_names: the names of no and yes: not liked and liked, or after the label's header.
        store: by modality, how many books are current, out of date, and missing.
        store_faults: a message for each damaged file or unusable modality in the store.
        max_sentences: by modality, the limit that it was extracted with, if any.
        orphans: the store's files that belong to no book of any corpus.
    """

    books: int
    unreadable: dict[str, str] = field(default_factory=dict)
    broken_covers: dict[str, str] = field(default_factory=dict)
    without_cover: list[str] = field(default_factory=list)
    not_english: list[str] = field(default_factory=list)
    duplicates: list[list[str]] = field(default_factory=list)
    overlaps: list[dict[str, Any]] = field(default_factory=list)
    authors: dict[str, int] = field(default_factory=dict)
    counts: dict[str, dict[str, int]] = field(default_factory=dict)
    store: dict[str, dict[str, int]] = field(default_factory=dict)
    store_faults: list[str] = field(default_factory=list)
    max_sentences: dict[str, int] = field(default_factory=dict)
    orphans: list[str] = field(default_factory=list)
    class_names: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    without_text: list[str] = field(default_factory=list)
    left_out: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    story_words: dict[str, int] = field(default_factory=dict)

    @property
    def is_sound(self) -> bool:
        """Whether `extract` and `fuse` will find every file readable."""
        return not (self.unreadable or self.broken_covers or self.store_faults)


def check_corpus(corpus: Corpus, store: Store) -> Checkup:
    checkup = Checkup(len(corpus), skipped={str(p): why for p, why in corpus.skipped.items()})
    by_text: dict[str, list[str]] = defaultdict(list)
    recipes: dict[str, Counter[str]] = defaultdict(Counter)
    fingerprints: dict[str, dict[str, str]] = defaultdict(dict)  # by modality, then by book
    surveys: dict[str, Survey] = {}
    with bar("Checking", len(corpus)) as advance:
        for record in corpus:
            book = record.source.open()
            if text_digest := _check_files(record, book, checkup):
                by_text[text_digest].append(record.id)
            surveys[record.id] = Survey.of(book)
            try:
                for name, entry in store.read(record.id).items():
                    recipes[name][entry.attributes["recipe"]] += 1
                    fingerprints[name][record.id] = entry.attributes["fingerprint"]
            except DamagedFileError as error:
                checkup.store_faults.append(str(error))
            advance(1)
    checkup.duplicates = [ids for ids in by_text.values() if len(ids) > 1]
    corpus = corpus.divided(None, partial(surveys_of, known=lambda r: surveys.get(r.id)))
    _summarise(corpus, checkup)
    for name in sorted(recipes):
        try:
            recipe = commonest_recipe(name, recipes[name], store)
            checkup.store[name] = _count_current(recipe, fingerprints[name], corpus, store)
            if recipe.reads_text and recipe.max_sentences:
                checkup.max_sentences[name] = recipe.max_sentences
        except NotInstalledError as error:
            notes.warning(f"The store's {name} is whole, and cannot be used. {error}")
        except BooklensError as error:
            checkup.store_faults.append(f"{name}: {error}")
    checkup.orphans = orphans.reported(corpus, store)
    return checkup


def _summarise(corpus: Corpus, checkup: Checkup) -> None:
    for record in sorted(corpus, key=lambda record: record.genre):
        counts = checkup.counts.setdefault(record.genre, dict.fromkeys(_COUNTED, 0))
        counts[_LABELS[record.label]] += 1
        counts["test"] += record.is_test
    checkup.class_names = target_for("label", None, corpus.records, corpus.records).class_names
    links = links_of(corpus.records, corpus.surveys(corpus.records))
    named = {keys[0] for keys in links.authors if keys}
    checkup.authors = {"named": len(named), "books_without": links.authors.count(())}
    repeats = {book_id for ids in checkup.duplicates for book_id in ids[1:]}
    for *pair, share in links.overlaps:
        if not repeats.intersection(ids := [corpus.records[int(at)].id for at in pair]):
            checkup.overlaps.append({"books": ids, "share": round(share, 2)})


def _check_files(record: Record, book: Book, checkup: Checkup) -> str | None:
    """Record the faults of a book's files. Returns its text's digest, if it is readable."""
    try:
        if book.cover is None:
            checkup.without_cover.append(record.id)
    except ReadError as error:
        checkup.broken_covers[record.id] = str(error)
    if not record.source.has(["text"]):
        checkup.without_text.append(record.id)
        return None if record.id in checkup.broken_covers else record.source.digests["cover"]
    try:
        if is_not_english(book):
            checkup.not_english.append(record.id)
    except ReadError as error:
        checkup.unreadable[record.id] = str(error)
        return None
    checkup.story_words[record.id] = len(book.text.split())
    if parts := [{"name": p.name, "place": p.place, "words": p.word_count} for p in book.left_out]:
        checkup.left_out[record.id] = parts
    return digest(book.text.encode())


def _count_current(
    recipe: Recipe, fingerprints: dict[str, str], corpus: Corpus, store: Store
) -> dict[str, int]:
    limit = limits.expected_limit(recipe, corpus, store)
    recipe = replace(recipe, max_sentences=limit).with_fit_in(store)
    if why := fits.shortfall(store, recipe, corpus):
        notes.warning(f"{why} 'booklens extract' learns it anew, and 'fuse' waits for that.")
    tally = dict.fromkeys(("current", "out of date", "missing"), 0)
    for record in (record for record in corpus if recipe.applies_to(record.source)):
        if record.id not in fingerprints:
            tally["missing"] += 1
        else:
            is_current = fingerprints[record.id] == recipe.fingerprint(record.source)
            tally["current" if is_current else "out of date"] += 1
    return tally
