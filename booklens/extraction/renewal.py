"""Values from before a change to cleaning or to a modality's `revision`: usable, until renewed."""

from collections.abc import Mapping
from typing import Any

from booklens.errors import ReadError
from booklens.extraction.recipe import Recipe
from booklens.reading.source import Source
from booklens.store.datasets import Entry, Stamp, checksum_of
from booklens.text import TEXT_VERSION
from booklens.text.book import Book


def stamp_of(recipe: Recipe) -> Stamp:
    return Stamp(TEXT_VERSION, recipe.modality.revision)


def is_due(stamp: Stamp, recipe: Recipe, source: Source) -> bool:
    """Whether a value with the right fingerprint might come out otherwise today."""
    is_read_otherwise = stamp.text_version != TEXT_VERSION
    depends_on_reading = recipe.reads_text or bool(_names_from_file(recipe, source))
    return stamp.revision != recipe.modality.revision or (is_read_otherwise and depends_on_reading)


def still_holds(
    entry: Entry, today: Mapping[str, Any], recipe: Recipe, book: Book, source: Source
) -> bool:
    """Whether extracting it again would give the same. `today` has the attributes it would get."""
    if Stamp.of(entry.attributes).revision != recipe.modality.revision:
        return False
    try:  # the store has no digest of a title or an author to compare
        is_named = any(getattr(book, part) for part in _names_from_file(recipe, source))
    except ReadError:
        return False
    return not is_named and _has_same_input(entry.attributes, today)


def is_unchanged(old: Entry, new: Entry) -> bool:
    is_same_value = old.attributes["checksum"] == checksum_of(new.feature)
    return is_same_value and _has_same_input(old.attributes, new.attributes)


def _has_same_input(old: Mapping[str, Any], new: Mapping[str, Any]) -> bool:
    return all(old[key] == new[key] for key in ("fingerprint", "text"))


def _names_from_file(recipe: Recipe, source: Source) -> list[str]:
    """Which of the title and the author it reads from the book's file, not from the manifest."""
    parts = [part for part in ("title", "author") if part in recipe.modality.reads]
    return [part for part in parts if not getattr(source, part)]
