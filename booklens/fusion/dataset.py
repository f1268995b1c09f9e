"""The labelled books of a corpus with their stored features: what a model is trained on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from booklens.arrays import Indices
from booklens.corpus.authors import author_keys
from booklens.corpus.groups import Grouping, Kinship
from booklens.corpus.record import Record
from booklens.corpus.survey import Survey
from booklens.errors import TrainingError, counted, some
from booklens.extraction.columns import Column, taken
from booklens.extraction.recipe import Recipe
from booklens.files import json_digest
from booklens.plugin.encoder import Outcomes
from booklens.targets.ratings import against_the_cut
from booklens.targets.target import Target
from booklens.text.overlap import Sketch

Values = Mapping[str, Column]

FEWEST_BOOKS = 10
FEWEST_OF_A_CLASS = 2


@dataclass(frozen=True)
class Dataset:
    """Books and their features.

    Attributes:
        inputs: the fusion's inputs, each a modality's name or several joined by "+".
        recipes, values: by modality.
        sides: each book's class in a multitask model's second task.
        lengths: of each book's text, in characters.
        digests, surveys: of each book's text, if the books are a corpus's.
        groups: a number for each book. Those that share one stay on one side of any split.
        clusters: likewise, for books that are not independent of each other.
    """

    records: Sequence[Record]
    inputs: Sequence[str]
    recipes: Mapping[str, Recipe]
    values: Values
    target: Target
    sides: Sequence[str]
    lengths: Sequence[int]
    digests: Sequence[str] = ()
    surveys: Sequence[Survey] = ()
    groups: Indices | None = None
    clusters: Indices | None = None

    def __len__(self) -> int:
        return len(self.records)

    def take(self, rows: Indices) -> Dataset:
        values = {name: taken(column, rows) for name, column in self.values.items()}
        columns: dict[str, Any] = {
            name: column[rows] if isinstance(column, np.ndarray) else [column[row] for row in rows]
            for name in ("records", "sides", "lengths", "digests", "surveys", "groups", "clusters")
            if (column := getattr(self, name)) is not None and len(column)
        }
        return replace(self, values=values, **columns)

    def grouped(self, grouping: Grouping) -> Dataset:
        """With its groups and clusters. An author's books are alike however they are split."""
        kinship = self.kinship
        groups, clusters = kinship.enough_groups(grouping), kinship.enough_groups(Grouping())
        return replace(self, groups=groups, clusters=clusters)

    def fingerprint(self) -> str:
        """A digest of all that a model could learn or keep from these books."""
        books = [
            [r.id, r.label, r.rating, r.genre, r.split, r.is_test, r.source.digests]
            for r in self.records
        ]
        recipes = {name: recipe.digest for name, recipe in self.recipes.items()}
        groups = [each if each is None else each.tolist() for each in (self.groups, self.clusters)]
        return json_digest([books, self.sides, groups, self.inputs, recipes, asdict(self.target)])

    def split(self) -> tuple[Dataset, Dataset]:
        """The training books, and the test books."""
        is_test = np.array([record.is_test for record in self.records])
        return self.take(np.flatnonzero(~is_test)), self.take(np.flatnonzero(is_test))

    @property
    def ids(self) -> list[str]:
        return [record.id for record in self.records]

    @property
    def labels(self) -> Indices:
        return np.array([record.label for record in self.records], np.int64)

    @property
    def genres(self) -> list[str]:
        return [record.genre for record in self.records]

    @property
    def kinship(self) -> Kinship:
        return Kinship(self.records, self.surveys)

    @property
    def sketches(self) -> list[Sketch]:
        return [survey.sketch for survey in self.surveys]

    @property
    def author_keys(self) -> list[tuple[str, ...]]:
        return [author_keys(survey.author) for survey in self.surveys] or [()] * len(self)

    @property
    def authors(self) -> list[str]:
        """One spelling of each book's first author, or ""."""
        return [keys[0] if keys else "" for keys in self.author_keys]

    @property
    def ratings(self) -> NDArray[np.float64]:
        return np.array([record.rating for record in self.records], np.float64)

    @property
    def class_count(self) -> int:
        return len(self.target.class_names)

    def outcomes(self) -> Outcomes:
        """Genres are numbered alphabetically. A rating counts only if the label is a cut of it."""
        names, genres = np.unique(self.genres, return_inverse=True)
        labels, ratings = self.labels, self.ratings
        ratings[against_the_cut(labels, ratings)] = np.nan
        sides = np.unique(self.sides, return_inverse=True)[1]
        return Outcomes(labels, ratings, genres, sides, len(names), self.class_count, self.groups)

    def can_train_on(self, rows: Indices) -> bool:
        return len(rows) >= FEWEST_BOOKS and _has_two_classes(self.labels[rows])

    def check_can_train(self) -> None:
        if len(self) < FEWEST_BOOKS:
            raise TrainingError(
                f"Too few books: {counted(len(self), 'labelled book')} to train on, and at least "
                f"{FEWEST_BOOKS} are needed. Add books, or give more of them a label or a rating."
            )
        if not _has_two_classes(self.labels):
            sizes = np.bincount(self.labels, minlength=self.class_count)
            found = some(
                (f"{n} {name!r}" for name, n in zip(self.target.class_names, sizes, strict=True)), 8
            )
            raise TrainingError(
                f"The training books are {found}. A model needs two classes, with at least "
                f"{FEWEST_OF_A_CLASS} books in each: check the labels, or the threshold."
            )


def _has_two_classes(labels: Indices) -> bool:
    return bool((np.bincount(labels) >= FEWEST_OF_A_CLASS).sum() >= 2)
