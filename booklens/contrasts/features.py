"""A modality's values as tables of books by features, without holding many books at once."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from booklens.arrays import Array, Floats, Indices, evenly_spaced
from booklens.extraction.columns import MOST_BOOKS_AT_ONCE, Column, StoredColumn, taken
from booklens.extraction.lazy_books import LazyBooks
from booklens.extraction.recipe import Recipe
from booklens.extraction.tabulating import feature_names
from booklens.fusion.dataset import Dataset
from booklens.fusion.encoders.tfidf import common_keys
from booklens.plugin.encoder import State
from booklens.plugin.features import Counts, Feature
from booklens.progress import notes
from booklens.text.ngrams import Keys, Vocabulary

LoadFit = Callable[[], State]

_BLOCK_BOOKS = 250
_FEW_BOOKS = 25
_BOOKS_COMPARED = 5
_LEAST_COVERAGE = 0.1  # counts a character. All the words of an English text give about 0.2


def rows_with_counts(column: Column) -> Indices:
    """The books whose value is counts. A stored column knows that without reading them."""
    entries = column.entries if isinstance(column, StoredColumn) else column
    return np.flatnonzero(
        [e[2] == "counts" if isinstance(e, tuple) else isinstance(e, Counts) for e in entries]
    )


def widespread_keys(column: Column, fewest_books: int, most: int) -> Keys:
    """The `most` features that the most books have, judged in a large corpus by a sample."""
    sample: list[Any] = list(taken(column, evenly_spaced(len(column), MOST_BOOKS_AT_ONCE)))
    keys, books = common_keys(sample, fewest_books)
    return keys[np.sort(np.argsort(-books, kind="stable")[:most])]


def lengths_for_rates(books: Dataset, recipe: Recipe, rows: Indices) -> Floats | None:
    """These books' lengths, if a modality counts only some of the text, as with a list of words.

    As shares of so small a total, one word's rise would pass for the others' fall.
    """
    lengths, few = np.array(books.lengths, float)[rows], evenly_spaced(len(rows), _FEW_BOOKS)
    sample: list[Any] = list(taken(books.values[recipe.name], rows[few]))
    are_whole = all((each.counts % 1 == 0).all() for each in sample)  # or they are rates already
    if not (recipe.reads_text and are_whole and lengths.all()):
        return None
    coverage = np.median([each.counts.sum(dtype=float) for each in sample] / lengths[few])
    return lengths if coverage < _LEAST_COVERAGE else None


def rates(column: Column, vocabulary: Vocabulary, lengths: Floats | None = None) -> Any:
    """A CSR array of counts, each divided by all that was counted in its book, or by `lengths`."""
    places, shares = [], []
    for at, counts in enumerate(column):
        assert isinstance(counts, Counts)
        found = vocabulary.positions(counts.keys)
        places.append(found[found >= 0])
        total = counts.counts.sum(dtype=float) if lengths is None else lengths[at]
        shares.append(counts.counts[found >= 0] / total)
    ends = np.cumsum([0, *map(len, places)])
    arrays = np.concatenate(shares), np.concatenate(places), ends
    return sparse.csr_array(arrays, (len(places), len(vocabulary.keys)))


def names_of(keys: Keys, books: Dataset, recipe: Recipe, fit: LoadFit) -> list[str]:
    """The text of a modality's keys. The longest books come first, so that few need be read."""
    order = np.argsort(books.lengths)[::-1].tolist()
    sources = {books.records[row].id: books.records[row].source for row in order}
    texts = LazyBooks.of_sources(sources, recipe.max_sentences)
    return feature_names(
        keys, taken(books.values[recipe.name], order), texts, recipe.extractor(fit)
    )


def blocks_of_whole(groups: Indices) -> Iterator[Indices]:
    """All the books, a few hundred at a time, and no group of them in two blocks."""
    order = np.argsort(groups, kind="stable")
    first_of_group = np.searchsorted(groups[order], groups[order])
    yield from np.split(order, np.flatnonzero(np.diff(first_of_group // _BLOCK_BOOKS)) + 1)


def named_table(column: Column) -> tuple[list[str], Floats]:
    """Vectors, or sequences' means, with NaN for what a book lacks. An embedding has no names."""
    places: dict[str, int] = {}
    layouts: dict[tuple[str, ...], Array] = {}
    rows = {}
    for at, value in enumerate(column):
        if value is None or isinstance(value, Counts):
            continue
        if not value.names:
            return [], np.empty((len(column), 0))
        if (names := tuple(named := value.to_dict())) not in layouts:
            layouts[names] = np.array([places.setdefault(name, len(places)) for name in names])
        rows[at] = layouts[names], np.array(list(named.values()))
    table = np.full((len(column), len(places)), np.nan)
    for at, (layout, numbers) in rows.items():
        table[at, layout] = np.where(np.isfinite(numbers), numbers, np.nan)
    return list(places), table


def without_repeats(books: Dataset, names: Sequence[str]) -> list[str]:
    """Less any modality whose counts are all in another's, as the words are among the unigrams."""
    rows, kept = evenly_spaced(len(books), _BOOKS_COMPARED), list(names)
    samples = {name: list(taken(books.values[name], rows)) for name in names}
    for name in reversed(names):
        others = (other for other in kept if other != name)
        whole = next((o for o in others if all(map(_is_part, samples[name], samples[o]))), None)
        if whole:
            notes.warning(f"Leaving out {name}, whose counts are all among {whole}'s.")
            kept.remove(name)
    return kept


def _is_part(part: Feature | None, whole: Feature | None) -> bool:
    """Most of it, too: a short list of words is asked for so that it is tested alone."""
    if not (isinstance(part, Counts) and isinstance(whole, Counts)):
        return False
    places = Vocabulary(whole.keys).positions(part.keys)
    is_most = 2 * len(places) > len(whole.keys) and (places >= 0).all()
    return bool(is_most and np.array_equal(whole.counts[places], part.counts))
