"""Finding which stored values are missing or stale, and batching that work into tasks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from booklens.corpus.corpus import Corpus
from booklens.corpus.record import Record
from booklens.errors import some
from booklens.extraction.extractor import BATCH_BOOKS
from booklens.extraction.recipe import Recipe
from booklens.extraction.tasks import ExtractTask
from booklens.extraction.updates import Job
from booklens.progress import bar, notes
from booklens.store.books import Inventory, refuse_foreign
from booklens.store.store import Store

_BATCH_BYTES = 2_000_000


def scan_store(corpus: Corpus, store: Store, names: list[str], force: bool) -> dict[str, Inventory]:
    """Each book's verified inventory. A foreign file is an error, or with `force` is removed."""
    stored = {}
    with bar("Looking through the store", len(corpus)) as advance:
        for record in corpus:
            stored[record.id] = store.file(record.id).inventory(names, verify=True)
            advance(1)
    foreign = [store.file(book_id) for book_id, found in stored.items() if found.is_foreign]
    if foreign and (not force or any(file.path.is_dir() for file in foreign)):
        raise refuse_foreign([file.path for file in foreign])
    for file in foreign:
        store.remove(file)
    for book_id, found in stored.items():
        if found.fault and not found.is_foreign:
            part = f"{some(found.damaged)} in " if found.damaged else ""
            notes.warning(f"{part}{store.path(book_id)} is damaged, so it is made again.")
    return stored


def is_stale(record: Record, recipe: Recipe, stored: Mapping[str, Inventory]) -> bool:
    """Whether the book should have a value, and its stored one is missing or out of date."""
    if not recipe.applies_to(record.source):
        return False
    meta = stored[record.id].metadata.get(recipe.name)
    return meta is None or meta.fingerprint != recipe.fingerprint(record.source)


def batches(
    store: Store, recipes: tuple[Recipe, ...], jobs: Sequence[Job], cores: int
) -> Iterator[ExtractTask]:
    """Tasks of a few books each, that run only these recipes."""
    attributes = {recipe.name: ExtractTask.attributes_of(recipe) for recipe in recipes}
    sizes = {job.book_id: job.source.size for job in jobs}
    most_books = min(BATCH_BOOKS, -(-len(jobs) // cores))
    batch: list[Job] = []
    # The longest go first, so that no worker is left alone with one at the end.
    for job in sorted(jobs, key=lambda job: -sizes[job.book_id]):
        batch.append(replace(job, names=tuple(name for name in job.names if name in attributes)))
        if len(batch) == most_books or sum(sizes[j.book_id] for j in batch) > _BATCH_BYTES:
            yield ExtractTask(store, recipes, attributes, tuple(batch))
            batch = []
    if batch:
        yield ExtractTask(store, recipes, attributes, tuple(batch))
