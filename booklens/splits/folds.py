"""Dividing books into folds."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from booklens.arrays import Indices, numbered

_LARGEST_GROUP = 0.8  # as a share of the books
_REDRAWS = 20


def stratified_folds(strata: NDArray[Any], folds: int, random: np.random.Generator) -> Indices:
    """Each book's fold. Books are shuffled, ordered by stratum and dealt out like cards."""
    shuffled = random.permutation(len(strata))
    assignment = np.empty(len(strata), np.int64)
    assignment[shuffled[np.argsort(strata[shuffled], kind="stable")]] = (
        np.arange(len(strata)) % folds
    )
    return assignment


def grouped_folds(
    labels: Indices, groups: NDArray[Any], folds: int, random: np.random.Generator
) -> Indices:
    """Each book's fold, with a group never divided and the labels as even as that allows.

    No fold is empty unless there are fewer groups than folds. Fold 0 is the nearest to its share
    of the books, for those who hold out only one.
    """
    group_of = numbered(groups)
    sizes = _class_sizes(labels, group_of)
    # A fold's cost is the rise in chi-square. Among equals, the smallest fold takes the group.
    costs = sizes / np.maximum(sizes.sum(0), 1) + 1e-9
    filled, fold_of = np.zeros((folds, sizes.shape[1])), np.empty(len(sizes), np.int64)
    # Large groups tend to come first, for balance. Strictly by size, every repeat would be alike.
    for group in np.argsort(random.exponential(1 / sizes.sum(1) ** 2)).tolist():
        fold_of[group] = fold = filled.dot(costs[group]).argmin()
        filled[fold] += sizes[group]
    books = filled.sum(1)[: len(sizes)]
    misfits = np.abs(books - len(labels) / folds) + random.random(len(books)) / 100
    return np.argsort(np.argsort(misfits))[fold_of[group_of]]


def separable(labels: Indices, groups: Indices | None) -> Indices:
    """Each book's group, numbered from 0. One that training cannot do without is broken up."""
    alone = np.arange(len(labels))
    if groups is None:
        return alone
    group_of = numbered(groups)
    leaves_enough = np.bincount(group_of) <= _LARGEST_GROUP * len(labels)
    can_go = (leaves_enough & _leaves_two_classes(labels, group_of))[group_of]
    return numbered(np.where(can_go, group_of, -1 - alone))


def training_folds(
    labels: Indices,
    strata: Indices,
    groups: Indices | None,
    folds: int,
    random: np.random.Generator,
) -> Indices:
    """Each book's fold, by group as far as every fold leaves enough to learn from."""
    groups = separable(labels, groups)
    if groups.max() + 1 < len(groups):
        # Where a draw leaves some fold a whole class, the next ones ask for less balance.
        for even_in in (strata, labels, *[np.zeros_like(labels)] * _REDRAWS):
            assignment = grouped_folds(even_in, groups, folds, random)
            if _leaves_two_classes(labels, assignment).all():
                return assignment
    return stratified_folds(strata, folds, random)


def _leaves_two_classes(labels: Indices, parts: Indices) -> NDArray[np.bool_]:
    """For each part, whether the other books are of two classes, if two have several books."""
    sizes = _class_sizes(labels, parts)
    left = np.count_nonzero(sizes.sum(0) - sizes, axis=1)
    return np.asarray(left >= (2 if np.count_nonzero(sizes.sum(0) > 1) > 1 else 1))


def _class_sizes(labels: Indices, parts: Indices) -> NDArray[np.float64]:
    """Parts by classes: how many books."""
    sizes = np.zeros((parts.max() + 1, labels.max() + 1))
    np.add.at(sizes, (parts, labels), 1)
    return sizes


def splits(assignment: Indices) -> Iterator[tuple[Indices, Indices]]:
    """For each fold, the rows outside it and the rows in it."""
    for fold in np.unique(assignment):
        yield np.flatnonzero(assignment != fold), np.flatnonzero(assignment == fold)
