"""Reporting the books that a modality left without a value because of their language."""

from collections.abc import Iterator, Mapping, Sequence

from booklens.errors import counted, some
from booklens.extraction.recipe import Recipe
from booklens.extraction.summary import Extraction
from booklens.extraction.updates import OTHER_LANGUAGE, Job
from booklens.progress import notes
from booklens.store.books import Inventory
from booklens.store.datasets import checksum_of
from booklens.store.store import Store


def note_other_languages(
    result: Extraction,
    recipes: Sequence[Recipe],
    jobs: Sequence[Job],
    before: Mapping[str, Inventory],
) -> set[tuple[str, str]]:
    """Count them as not applicable, with a note. Returns each such book's id and modality."""
    limited = {recipe.name: recipe for recipe in recipes if recipe.modality.languages}
    books: dict[str, list[str]] = {name: [] for name in limited}
    found = set()
    for job in jobs:
        for name, language in _other_languages(result.store, job, limited, before[job.book_id]):
            tally = result.modalities[name]
            tally.not_applicable += 1
            if name in job.names:
                tally.extracted -= 1
            else:
                tally.up_to_date -= 1
            books[name].append(f"{job.book_id} ({language})")
            found.add((job.book_id, name))
    alike: dict[tuple[tuple[str, ...], tuple[str, ...]], list[str]] = {}
    for name in filter(books.get, books):
        alike.setdefault((limited[name].modality.languages, tuple(books[name])), []).append(name)
    for (languages, listed), names in alike.items():
        notes.warning(
            f"No {' or '.join(names)} for {counted(len(listed), 'book')} in a language other than "
            f"{', '.join(languages)}: {some(listed)}."
        )
    return found


def _other_languages(
    store: Store, job: Job, recipes: Mapping[str, Recipe], before: Inventory
) -> Iterator[tuple[str, str]]:
    """A file is opened only if it has just been written, or was known to lack a value."""
    empty = {name for name, meta in before.metadata.items() if meta.checksum == checksum_of(None)}
    if names := empty.union(job.names).intersection(recipes):
        for name, meta in store.file(job.book_id).inventory(names).metadata.items():
            is_current = meta.fingerprint == recipes[name].fingerprint(job.source)
            if is_current and meta.checksum == checksum_of(None):
                entry = store.read(job.book_id, [name], False)[name]
                if language := entry.attributes.get(OTHER_LANGUAGE):
                    yield name, language
