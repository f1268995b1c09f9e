"""Predictions that read no text. A model is worth only what it gains over them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from booklens.arrays import Array
from booklens.corpus.columns import categories_in, quantities_in
from booklens.corpus.record import Record
from booklens.fusion.dataset import Dataset


def baselines(train: Dataset, test: Dataset, controls: Sequence[str] = ()) -> dict[str, Array]:
    return _group_baselines(train, test) | _fitted_baselines(train, test, controls)


def _group_baselines(train: Dataset, test: Dataset) -> dict[str, Array]:
    """The commonest class, the classes' shares in the book's genre, and those of its author."""
    classes = np.eye(train.class_count)[train.labels]
    overall = np.tile(classes.mean(0), (len(test), 1))
    # A vote and not a share: shares that differ by fold would pull the pooled AUC below chance.
    shares = {"majority": np.eye(train.class_count)[overall.argmax(1)]}
    by_genre = _group_means(train.genres, classes, test.genres, overall)
    if not train.target.genres:
        shares["genre"] = by_genre
    if any(authors := train.authors):
        name = "author" if train.target.genres else "author and genre"
        shares[name] = _group_means(authors, classes, test.authors, by_genre)
    return {name: _probability(table) for name, table in shares.items()}


def _fitted_baselines(train: Dataset, test: Dataset, controls: Sequence[str]) -> dict[str, Array]:
    """Logistic regressions on the length, on each control column, and on all of it together."""
    books = [*train.records, *test.records]
    columns = {"length": _number_column(np.array([*train.lengths, *test.lengths]), len(train))}
    for name in controls:
        columns[name] = _control_column(books, name, len(train))
    known = [
        _categories([*train.genres, *test.genres]),
        _categories(train.authors + test.authors),
    ]
    tables = {
        **{name: [column] for name, column in columns.items()},
        "all together": [*known, *columns.values()],
    }
    return {name: _regressed(parts, train) for name, parts in tables.items()}


def _probability(table: Array) -> Array:
    return table[:, 1] if table.shape[1] == 2 else table


def _group_means(
    groups: Sequence[str], classes: Array, wanted: Sequence[str], prior: Array
) -> Array:
    """The classes' shares in each wanted group, with the prior counted as one more book."""
    totals: dict[str, Array] = {}
    for group, row in zip(groups, classes, strict=True):
        if group:
            totals[group] = totals.get(group, 0) + row
    counts = prior + np.array([totals.get(group, np.zeros(classes.shape[1])) for group in wanted])
    return np.asarray(counts / counts.sum(1, keepdims=True))


def _control_column(books: Sequence[Record], name: str, training: int) -> Any:
    if (numbers := quantities_in(books, name)) is None:
        return _categories(categories_in(books, name))
    return _number_column(np.array(numbers), training)


def _number_column(numbers: Array, training: int) -> Array:
    """A number's rank among the training books, and its square, so that a peak can be fitted."""
    known = np.sort(numbers[:training][np.isfinite(numbers[:training])])
    ranks = sum(np.searchsorted(known, numbers, side) for side in ("left", "right"))
    centred = np.where(np.isfinite(numbers), ranks / max(len(known), 1) - 1, 0) * 3**0.5
    return np.stack([centred, centred**2], axis=1)


def _categories(cells: Sequence[str]) -> Any:
    from scipy.sparse import csr_array

    filled = np.array(list(map(bool, cells)), float)
    return csr_array((filled, (np.arange(len(cells)), np.unique(cells, return_inverse=True)[1])))


def _regressed(parts: Sequence[Any], train: Dataset) -> Array:
    from scipy import sparse
    from sklearn.linear_model import LogisticRegression

    table = sparse.hstack(list(map(sparse.csr_array, parts)), "csr")
    model = LogisticRegression(max_iter=1000).fit(table[: len(train)], train.labels)
    shares = np.zeros((table.shape[0] - len(train), train.class_count))
    shares[:, model.classes_] = model.predict_proba(table[len(train) :])
    return _probability(shares)
