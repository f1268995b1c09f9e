"""The books that were scored, and the ways in which they are not independent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from booklens.arrays import Array
from booklens.errors import counted

FEWEST_BOOKS = 15
FEWEST_AUTHORS = 5


@dataclass(frozen=True)
class Sample:
    """Clusters and genres are numbered from 0. `folds` is repeats by books; None on one split."""

    labels: Array
    clusters: Array
    folds: Array | None
    genres: Array

    @classmethod
    def of(
        cls, labels: Array, clusters: Array, folds: Array | None = None, genres: Sequence[str] = ()
    ) -> Sample:
        kinds = _numbered(np.array(genres)) if len(genres) else np.zeros(len(labels), np.int64)
        folds = None if folds is None else np.array(list(map(_numbered, folds)))
        return cls(labels, _numbered(clusters), folds, kinds)

    def totals(self, values: Array) -> Array:
        """The sum of each cluster's values."""
        return np.bincount(self.clusters, values)

    def design(self, groups: Sequence[Array]) -> tuple[float, float]:
        """For a score made of the means of these groups of books, each given as a mask.

        How many times its variance grows if a cluster's books all act as one (Kish), and the
        degrees of freedom that the clusters leave for measuring that (Satterthwaite).
        """
        parts = np.sum([(self.totals(group) / group.sum()) ** 2 for group in groups], 0)
        worst = parts.sum() / sum(1 / group.sum() for group in groups)
        # An author's books are only partly alike, so large clusters dominate less than at worst.
        parts **= 0.75
        return float(worst), max(float(parts.sum() ** 2 / (parts @ parts)) - 1, 0.0)

    @cached_property
    def too_few(self) -> str:
        """Why these books can give no verdict, or "" if they can."""
        if (books := len(self.labels)) < FEWEST_BOOKS:
            return f"too few books were scored ({books}, and it takes {FEWEST_BOOKS})"
        classes = [self.labels == label for label in np.unique(self.labels)]
        # Of many classes, two will do: the AUC weights each by its size.
        rarer = _second([int(each.sum()) for each in classes])
        if rarer < FEWEST_AUTHORS:
            return f"too few books are in the rarer class ({rarer}, and it takes {FEWEST_AUTHORS})"
        authors = _second([len(np.unique(self.clusters[each])) for each in classes])
        if authors < FEWEST_AUTHORS:
            return (
                f"too few authors (the books of one class are by {counted(authors, 'author')}, or "
                f"share as few texts, and it takes {FEWEST_AUTHORS})"
            )
        sizes = np.bincount(self.clusters)
        if books**2 < FEWEST_AUTHORS * (sizes @ sizes):
            return f"too few authors ({sizes.max()} of the {books} books share an author or text)"
        return ""


def _numbered(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1]


def _second(counts: Sequence[int]) -> int:
    return sorted([0, *counts])[-2]
