"""A modality's raw values as a table of books by named features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from booklens.errors import StoreError, describe
from booklens.extraction.columns import Column
from booklens.extraction.extractor import Extractor
from booklens.plugin.features import Counts
from booklens.text.book import Book
from booklens.text.ngrams import Keys, Vocabulary, count_keys


@dataclass(frozen=True)
class Block:
    """`values` is an array, with NaN where a book has none, or for counts a CSR array."""

    names: list[str]
    values: Any
    left_out: int = 0


def tabulated(column: Column, books: Sequence[Book], extract: Extractor, top: int | None) -> Block:
    """A sequence gives its means. Of counts, the `top` features that most books have."""
    values = list(column)
    if any(isinstance(value, Counts) for value in values):
        return _counted(
            [v if isinstance(v, Counts) else Counts({}) for v in values], books, extract, top
        )
    rows = [value.to_dict() if value else {} for value in values]
    names = list(dict.fromkeys(name for row in rows for name in row))
    table = np.array([[row.get(name, np.nan) for name in names] for row in rows], float)
    return Block(names, table)


def _counted(
    values: list[Counts], books: Sequence[Book], extract: Extractor, top: int | None
) -> Block:
    every_key, having = count_keys(np.concatenate([value.keys for value in values]))
    totals, vocabulary = np.zeros(len(every_key)), Vocabulary(every_key)
    for value in values if top else ():  # to choose among the features that every book has
        totals[vocabulary.positions(value.keys)] += value.counts
    keys = every_key[np.sort(np.lexsort((-totals, -having))[:top])]
    places = map(Vocabulary(keys).positions, (value.keys for value in values))
    rows = [(at[at >= 0], value.counts[at >= 0]) for at, value in zip(places, values, strict=True)]
    columns, counts = (np.concatenate(each) for each in zip(*rows, strict=True))
    ends = np.cumsum([0, *(len(at) for at, _ in rows)])
    counts = counts.astype(np.float32 if counts.dtype.kind == "f" else np.int32)
    table = sparse.csr_array((counts, columns, ends), (len(values), len(keys)))
    return Block(feature_names(keys, values, books, extract), table, len(every_key) - len(keys))


def feature_names(
    keys: Keys, column: Column, books: Sequence[Book], extract: Extractor
) -> list[str]:
    """Each key's text. N-grams keep none, so a book that has one is extracted again."""
    distinct, places = np.unique(keys, return_inverse=True)
    vocabulary, names = Vocabulary(distinct), np.full(len(distinct), "", object)
    lacking = np.append(np.ones(len(distinct), bool), False)  # the last is for keys not wanted
    for at in range(len(column)):
        if not lacking.any():
            break
        if not isinstance(counts := column[at], Counts):
            continue
        found = vocabulary.positions(counts.keys)
        if len(new := found[lacking[found]]):
            (fresh,) = [counts] if counts.names else extract([books[at]])
            if not isinstance(fresh, Counts):
                cause = describe(fresh) if isinstance(fresh, BaseException) else "It gave none."
                raise StoreError(
                    f"A book could not be counted again for its features' names. {cause}"
                )
            names[new], lacking[new] = fresh.names_of(distinct[new]), False
    return list(names[places])
