"""The books that were scored, and the ways in which they are not independent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from booklens.arrays import Array, numbered
from booklens.errors import counted

FEWEST_BOOKS = 15
FEWEST_AUTHORS = 5


@dataclass(frozen=True)
class Sample:
    """Scored books whose outcome is a class.

    Attributes:
        labels: each book's true outcome.
        clusters, genres: each book's, numbered from 0. Only clusters are independent.
        folds: repeats by books, numbered from 0; None on one split.
    """

    labels: Array
    clusters: Array
    folds: Array | None
    genres: Array

    @classmethod
    def of(
        cls, labels: Array, clusters: Array, folds: Array | None = None, genres: Sequence[str] = ()
    ) -> Self:
        kinds = numbered(genres) if len(genres) else np.zeros(len(labels), np.int64)
        folds = None if folds is None else np.array(list(map(numbered, folds)))
        return cls(labels, numbered(clusters), folds, kinds)

    def totals(self, values: Array) -> Array:
        """The sum of each cluster's values."""
        return np.bincount(self.clusters, values)

    def design(self, *groups: Array) -> tuple[float, float]:
        """The greatest design effect (Kish), and its degrees of freedom (Satterthwaite).

        The greatest is when a cluster's books all act as one. `groups` are masks of the books
        whose means make up the score: by default, one of all the books.
        """
        groups = groups or (np.ones(len(self.labels), bool),)
        parts = sum((self.totals(group) / group.sum()) ** 2 for group in groups)
        worst = np.sum(parts) / sum(1 / group.sum() for group in groups)
        # An author's books are only partly alike, so large clusters dominate less than at worst.
        return float(worst), max(effective_count(np.power(parts, 0.75)) - 1, 0.0)

    @cached_property
    def too_few(self) -> str:
        """Why these books can give no verdict, or "" if they can."""
        if (books := len(self.labels)) < FEWEST_BOOKS:
            return f"too few books were scored ({books}, and it takes {FEWEST_BOOKS})"
        if reason := self._too_uniform():
            return reason
        if effective_count(sizes := np.bincount(self.clusters)) < FEWEST_AUTHORS:
            return f"too few authors ({sizes.max()} of the {books} books share an author or text)"
        return ""

    def _too_uniform(self) -> str:
        # Many small classes count together, as the AUC weights each by its size.
        labels, sizes = np.unique(self.labels, return_counts=True)
        is_largest = self.labels == labels[sizes.argmax()]
        if (rarer := int((~is_largest).sum())) < FEWEST_AUTHORS:
            return f"too few books are in the rarer class ({rarer}, and it takes {FEWEST_AUTHORS})"
        sides = [~is_largest, is_largest] if 2 * rarer <= len(is_largest) else [~is_largest]
        authors = min(len(set(self.clusters[side])) for side in sides)
        return _too_few_authors("the books of one class", authors)


class NumberSample(Sample):
    """Scored books whose outcome is a number. `labels` holds the numbers, which are all finite."""

    def _too_uniform(self) -> str:
        values, counts = np.unique(self.labels, return_counts=True)
        others = self.clusters[self.labels != (mode := values[counts.argmax()])]
        if len(others) < FEWEST_AUTHORS:
            return (
                f"too few books have a value other than {mode:.10g} "
                f"({len(others)}, and it takes {FEWEST_AUTHORS})"
            )
        if 2 * len(others) > len(self.labels):
            return _too_few_authors("the books", self.clusters.max() + 1)
        return _too_few_authors(f"the books with a value other than {mode:.10g}", len(set(others)))


def effective_count(sizes: Array) -> float:
    """How many equal parts these unequal ones are worth (Kish)."""
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def _too_few_authors(books: str, authors: int) -> str:
    if authors >= FEWEST_AUTHORS:
        return ""
    return (
        f"too few authors ({books} are by {counted(authors, 'author')}, or share as few texts, "
        f"and it takes {FEWEST_AUTHORS})"
    )
