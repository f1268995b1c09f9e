"""Dividing books into folds."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]


def stratified_folds(strata: NDArray[Any], folds: int, random: np.random.Generator) -> Rows:
    """Each book's fold. Books are shuffled, ordered by stratum and dealt out like cards."""
    shuffled = random.permutation(len(strata))
    assignment = np.empty(len(strata), np.int64)
    assignment[shuffled[np.argsort(strata[shuffled], kind="stable")]] = (
        np.arange(len(strata)) % folds
    )
    return assignment


def grouped_folds(
    labels: Rows, groups: NDArray[Any], folds: int, random: np.random.Generator
) -> Rows:
    """Each book's fold, with a group never divided and the labels as even as that allows."""
    _, group_of = np.unique(groups, return_inverse=True)
    sizes = np.zeros((group_of.max() + 1, labels.max() + 1))
    np.add.at(sizes, (group_of, labels), 1)
    shares = sizes / np.maximum(sizes.sum(0), 1)
    filled, fold_of = np.zeros((folds, sizes.shape[1])), np.empty(len(sizes), np.int64)
    shuffled = random.permutation(len(sizes))
    for group in shuffled[np.argsort(-sizes[shuffled].sum(1), kind="stable")]:
        fold_of[group] = np.argmin(filled @ shares[group] + 1e-9 * filled.sum(1))
        filled[fold_of[group]] += shares[group]
    return fold_of[group_of]


def evenly(count: int, most: int) -> Rows:
    """At most `most` of `count` rows, evenly spaced."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def splits(assignment: Rows) -> Iterator[tuple[Rows, Rows]]:
    """For each fold, the rows outside it and the rows in it."""
    for fold in np.unique(assignment):
        yield np.flatnonzero(assignment != fold), np.flatnonzero(assignment == fold)
