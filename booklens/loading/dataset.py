"""The one place where corpora and their features become a `Dataset`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from booklens.corpus.columns import Columns
from booklens.corpus.groups import grouping_asked, links_of
from booklens.corpus.record import Record
from booklens.errors import counted, some
from booklens.extraction.fits import seen_by_fit
from booklens.extraction.recipe import Recipe
from booklens.fusion.dataset import Dataset
from booklens.loading.covariates import with_metadata
from booklens.loading.pool import CORPUS_COLUMN, Pool
from booklens.loading.values import BookValues
from booklens.progress import notes
from booklens.splits.groups import Grouping
from booklens.store.store import Store
from booklens.targets.ratings import note_ratings_left_out
from booklens.targets.target import Target


def load_dataset(
    pool: Pool,
    records: Sequence[Record],
    target: Target,
    inputs: Sequence[str],
    recipes: Mapping[str, Recipe],
    held: BookValues,
    controls: Sequence[str] = (),
    as_published: bool = False,
) -> Dataset:
    """Without the unreadable books. Unless `as_published`, with no copies, and with groups."""
    role = Columns.of(records).role(target.column)
    grouping = Grouping(False, False) if as_published else grouping_of(pool, target.column)
    genres = sides = [record.genre for record in records]
    if role == "genre":  # an outcome must not predict itself
        genres, sides = [""] * len(records), [str(record.label) for record in records]
    links = links_of(records, pool.surveys(records), grouping.column)
    digests, lengths = zip(*held.texts, strict=True)
    # As a plain set, so that the records can go to a cluster without their corpus.
    tests = frozenset(record.id for record in records if record.is_test)
    books = [replace(record, drawn=tests) for record in records], target.read(records)
    corpora = [record.columns[CORPUS_COLUMN] for record in records] if pool.is_pooled else ()
    about = target, inputs, recipes, grouping, held.values
    data = Dataset(*about, *books, genres, sides, links, lengths, digests, corpora=corpora)
    empty = _without_inputs(data) if recipes else set()
    data = data.take(np.flatnonzero(np.array(held.is_readable) & ~np.isin(data.ids, list(empty))))
    data = data if as_published else _without_copies(data)
    note_ratings_left_out(data.ids, data.observed.labels, data.observed.ratings)
    # An author's books are not independent, however they are split, unless the author is asked.
    clusters = data.links.enough_groups(Grouping(authors=role != "author"))
    groups = None if as_published else data.links.enough_groups(grouping)
    return with_metadata(pool, replace(data, groups=groups, clusters=clusters), controls)


def grouping_of(pool: Pool, column: str) -> Grouping:
    """An author can be told only from other books by that author, so those are then parted."""
    grouping = grouping_asked(pool.first.corpus.group_by, pool.records)
    is_author = Columns.of(pool.records).role(column) == "author"
    return replace(grouping, authors=grouping.authors and not is_author)


def _without_inputs(data: Dataset) -> set[str]:
    """The books that have no text, and no value from their cover either."""
    ids = [
        record.id
        for at, record in enumerate(data.records)
        if not record.source.has(["text"])
        and all(column[at] is None for column in data.values.values())
    ]
    if ids:
        lack = f"with no text, and no value of {', '.join(data.values)}"
        notes.warning(f"Leaving out {counted(len(ids), 'book')} {lack}: {some(ids)}.")
    return set(ids)


def _without_copies(data: Dataset) -> Dataset:
    """Keep one book of each text, a test book if there is one: a copy would score itself."""
    first: dict[str, int] = {}
    for at in sorted(range(len(data)), key=lambda at: not data.records[at].is_test):
        first.setdefault(data.digests[at], at)
    ids, kept = data.ids, map(first.__getitem__, data.digests)
    if copies := [f"{ids[at]} (as {ids[own]})" for at, own in enumerate(kept) if own != at]:
        kind = "duplicate text" if any(data.lengths) else "duplicate cover"
        notes.warning(f"Leaving out {counted(len(copies), kind)}: {some(copies)}.")
    return data.take(np.array(sorted(first.values()), int))


def note_fits_that_saw(data: Dataset, held_out: Sequence[Record], store: Store) -> None:
    """Say so when word vectors or the like were learned from books about to be scored."""
    for name, recipe in data.recipes.items():
        if seen := seen_by_fit(store, recipe, held_out):
            books = counted(len(seen), "held-out book")
            notes.warning(f"The corpus fit of {name} saw the text, not the labels, of {books}.")
