"""The labelled books of a corpus with their stored features: what a model is trained on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from booklens.corpus.record import Record
from booklens.errors import TrainingError, counted
from booklens.extraction.recipe import Recipe
from booklens.plugin.encoder import Outcomes
from booklens.plugin.features import Feature
from booklens.scoring.folds import Rows

Values = Mapping[str, Sequence[Feature | None]]

FEWEST_BOOKS = 10
FEWEST_OF_A_CLASS = 2


@dataclass(frozen=True)
class Dataset:
    """Books and their features.

    Attributes:
        inputs: the fusion's inputs, each a modality's name or several joined by "+".
        recipes, values: by modality.
    """

    records: Sequence[Record]
    inputs: Sequence[str]
    recipes: Mapping[str, Recipe]
    values: Values

    def __len__(self) -> int:
        return len(self.records)

    def take(self, rows: Rows) -> Dataset:
        values = {name: [column[row] for row in rows] for name, column in self.values.items()}
        return replace(self, records=[self.records[row] for row in rows], values=values)

    @property
    def ids(self) -> list[str]:
        return [record.id for record in self.records]

    @property
    def labels(self) -> Rows:
        return np.array([record.label for record in self.records], np.int64)

    @property
    def genres(self) -> list[str]:
        return [record.genre for record in self.records]

    def outcomes(self) -> Outcomes:
        """Genres are numbered in alphabetical order."""
        names, genres = np.unique(self.genres, return_inverse=True)
        ratings = np.array([record.rating for record in self.records], np.float64)
        return Outcomes(self.labels, ratings, genres, len(names))

    def check_can_train(self) -> None:
        if len(self) < FEWEST_BOOKS:
            raise TrainingError(
                f"Too few books: {counted(len(self), 'labelled book')} to train on, and at least "
                f"{FEWEST_BOOKS} are needed. Add books, or give more of them a label or a rating."
            )
        liked = int(self.labels.sum())
        if min(liked, len(self) - liked) < FEWEST_OF_A_CLASS:
            raise TrainingError(
                f"Of {len(self)} training books, {liked} are liked (label 1). A model needs both "
                f"classes, at least {FEWEST_OF_A_CLASS} books of each: check the labels or ratings."
            )
