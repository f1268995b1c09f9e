"""Predictions that read no text. A model is worth only what it gains over them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from booklens.arrays import Array, Floats, numbered
from booklens.corpus.columns import Columns, categories_in, quantities_in
from booklens.corpus.record import Record
from booklens.fusion.dataset import Dataset
from booklens.plugin.method import Prediction


def baselines(train: Dataset, test: Dataset, controls: Sequence[str] = ()) -> dict[str, Prediction]:
    """A constant, the mean of the book's genre and of its author, and linear models."""
    from scipy import sparse

    target, books = train.target, [*train.records, *test.records]
    genres, authors = [*train.genres, *test.genres], [*_authors(train), *_authors(test)]
    found = {target.constant_name: target.constant_baseline(train.observed, len(test))}
    encoded = target.encoded(train.observed)
    means = np.tile(encoded.mean(0), (len(test), 1))
    if has_genres := any(train.genres):
        found["genre"] = target.decoded(means := _group_means(genres, encoded, means))
    if any(authors[: len(train)]):
        name = "author and genre" if has_genres else "author"
        found[name] = target.decoded(_group_means(authors, encoded, means))
    lengths = np.array([length or np.nan for length in [*train.lengths, *test.lengths]])
    columns = {"length": [_ranks(lengths, len(train))]} if any(train.lengths) else {}
    columns |= {name: [_control(books, name, len(train))] for name in controls}
    columns["all together"] = [
        _one_hot(genres),
        _one_hot(authors),
        *(c for (c,) in columns.values()),
    ]
    for name, parts in columns.items():
        table = sparse.hstack(list(map(sparse.csr_array, parts)), "csr")
        found[name] = target.linear_baseline(
            table[: len(train)], train.observed, table[len(train) :]
        )
    return found


def _authors(books: Dataset) -> list[str]:
    """One spelling of each book's first author, or "". An outcome must not predict itself."""
    is_outcome = Columns.of(books.records).role(books.target.column) == "author"
    return [keys[0] if keys and not is_outcome else "" for keys in books.links.authors]


def _group_means(groups: Sequence[str], encoded: Floats, prior: Floats) -> Floats:
    """For each test book, its group's mean, with the prior counted as one more training book."""
    members = _one_hot(groups)
    train, test = members[: len(encoded)], members[len(encoded) :]
    return np.asarray((prior + test @ (train.T @ encoded)) / (1 + test @ train.sum(0))[:, None])


def _control(books: Sequence[Record], name: str, training: int) -> Any:
    if (numbers := quantities_in(books, name)) is None:
        return _one_hot(categories_in(books, name))
    return _ranks(np.array(numbers), training)


def _ranks(numbers: Array, training: int) -> Array:
    """A number's rank among the training books, and its square, so that a peak can be fitted."""
    known = np.sort(numbers[:training][np.isfinite(numbers[:training])])
    ranks = sum(np.searchsorted(known, numbers, side) for side in ("left", "right"))
    centred = np.where(np.isfinite(numbers), ranks / max(len(known), 1) - 1, 0) * 3**0.5
    return np.stack([centred, centred**2], axis=1)


def _one_hot(cells: Sequence[str]) -> Any:
    from scipy.sparse import csr_array

    filled = np.array(list(map(bool, cells)), float)
    return csr_array((filled, (np.arange(len(cells)), numbered(cells))))
