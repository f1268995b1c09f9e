"""Predictions that read no text. A model is worth only what it gains over them."""

from collections.abc import Sequence

import numpy as np

from booklens.fusion.dataset import Dataset
from booklens.scoring.metrics import Array


def baselines(train: Dataset, test: Dataset) -> dict[str, Array]:
    overall = np.full(len(test), train.labels.mean())
    return {
        "majority": overall,
        "genre": _group_means(train.genres, train.labels, test.genres, overall),
    }


def _group_means(
    groups: Sequence[str], labels: Array, wanted: Sequence[str], prior: Array
) -> Array:
    """The share of liked books in each wanted group, with the prior counted as one more book."""
    totals: dict[str, Array] = {}
    for group, label in zip(groups, labels, strict=True):
        totals[group] = totals.get(group, np.zeros(2)) + np.array([label, 1])
    liked, books = np.array([totals.get(group, np.zeros(2)) for group in wanted]).T
    return np.asarray((liked + prior) / (books + 1))
