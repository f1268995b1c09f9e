"""Aligning the rows of an encoder's cross-fitted copies.

Copies may differ in the order, the signs and even the number of their columns, as two networks'
hidden states do. A linear readout of the outcome from each copy's rows is comparable all the same.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from booklens.arrays import Floats, Indices, evenly_spaced
from booklens.fusion.solvers.gram import centred, gram, mapped_back, mean_row
from booklens.plugin.encoder import Matrix, Outcomes, State
from booklens.plugin.method import Input
from booklens.targets.heads import head_for

TrainingRows = tuple[Matrix, Indices]  # a copy's rows of its training books, and their indices

_BOOKS_COMPARED = 200
_LEAST_AGREEMENT = 0.9
_SIDE_WEIGHT = 0.1  # the genre is easier to predict, and its scores would dominate the outcome's


def columns_agree(fits: Sequence[TrainingRows]) -> bool:
    """Whether the rows of books that two copies share match nearly as well as any rotation's."""
    (first, books), *others = fits
    for other, its_books in others:
        shared, here, there = np.intersect1d(books, its_books, return_indices=True)
        if other.shape[1] != first.shape[1] or len(shared) < 2:
            return False
        some = evenly_spaced(len(shared), _BOOKS_COMPARED)
        ours, theirs = first[here[some]], other[there[some]]
        # Procrustes's optimum, by way of the books, since there may be millions of columns.
        squares = np.linalg.eigvals(_products(ours, ours) @ _products(theirs, theirs)).real
        best = np.sqrt(squares.clip(0)).sum()
        if _products(ours, theirs).trace() < _LEAST_AGREEMENT * best - 1e-9:
            return False
    return True


def _products(rows: Matrix, others: Matrix) -> Floats:
    products = rows.astype(float) @ others.astype(float).T
    return centred(products.toarray() if sparse.issparse(products) else products)


def readouts(fits: Sequence[TrainingRows], outcomes: Outcomes, keep_columns: bool) -> list[State]:
    """For each copy, a ridge regression from its training books' rows to their outcomes' scores.

    With `keep_columns`, the scores are regressed back onto the first copy's columns. To map the
    other copies straight onto the first would leak the labels that it saw.
    """
    scores = _scores(outcomes)
    (first, books), width = fits[0], scores.shape[1]
    back, middle = np.eye(width), np.zeros(width)
    if keep_columns and not sparse.issparse(first):
        own = scores[books] - scores[books].mean(0)
        back, middle = np.linalg.lstsq(own, first, rcond=1e-6)[0], first.mean(0)
    maps = []
    for rows, books in fits:
        products = centred(gram(Input(rows, np.ones(len(books), bool))))
        penalty = max(products.diagonal().mean(), 1e-6) * np.eye(len(books))
        dual = np.linalg.solve(products + penalty, scores[books] - scores[books].mean(0))
        weights = mapped_back(rows, dual - dual.mean(0))
        offset = middle - mean_row(rows) @ weights @ back
        maps.append({"weights": weights, "back": back, "offset": offset})
    return maps


def read_out(rows: Matrix, readout: State | None) -> Matrix:
    if readout is None:
        return rows
    return np.asarray(rows @ readout["weights"] @ readout["back"] + readout["offset"], np.float32)


def _scores(outcomes: Outcomes) -> Floats:
    """The outcome, and the side task's class if there are several."""
    main, side = (
        head_for(outcomes).training_targets,
        outcomes.side[:, None] == np.unique(outcomes.side),
    )
    scores = main / (np.sqrt(main.var(0).sum()) or 1.0)
    if side.shape[1] == 1:
        return np.asarray(scores)
    return np.hstack([scores, side * _SIDE_WEIGHT / np.sqrt(side.var(0).sum())])
