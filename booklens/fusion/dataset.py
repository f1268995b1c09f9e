"""Books with their features and outcomes: what a model is trained on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from booklens.arrays import Indices
from booklens.corpus.record import Record
from booklens.errors import TrainingError, counted
from booklens.extraction.columns import Column, taken
from booklens.extraction.recipe import Recipe
from booklens.files import json_digest
from booklens.fusion.metadata_names import is_metadata
from booklens.plugin.encoder import Outcomes
from booklens.splits.cross_validation import Folds, drawn_folds
from booklens.splits.groups import BookLinks, Grouping
from booklens.targets.target import Observed, Target

Values = Mapping[str, Column]

FEWEST_BOOKS = 10
_BY_BOOK = "records", "genres", "sides", "lengths", "digests", "groups", "clusters", "corpora"


@dataclass(frozen=True)
class Dataset:
    """All but the first four fields and the last have an entry for each book.

    Attributes:
        inputs: the fusion's inputs, each a modality's name or several joined by "+".
        recipes, values: by modality. Metadata, such as "@year", has values and no recipe.
        grouping: what every split of these books keeps together.
        genres: as an input, so all "" when the genre is the outcome.
        sides: the classes of a multitask model's second task.
        lengths, digests: of the texts; the length is in characters.
        groups: numbers. Books that share one stay on one side of the splits inside training.
        clusters: likewise, for books that are not independent of each other in a score.
        corpora: the name of each book's, if several are pooled.
        controls: the metadata that the baselines get, beside genre, author and length.
    """

    target: Target
    inputs: Sequence[str]
    recipes: Mapping[str, Recipe]
    grouping: Grouping
    values: Values
    records: Sequence[Record]
    observed: Observed
    genres: Sequence[str]
    sides: Sequence[str]
    links: BookLinks
    lengths: Sequence[int] = ()
    digests: Sequence[str] = ()
    groups: Indices | None = None
    clusters: Indices | None = None
    corpora: Sequence[str] = ()
    controls: Sequence[str] = ()

    @classmethod
    def in_memory(
        cls,
        target: Target,
        records: Sequence[Record],
        observed: Observed,
        recipes: Mapping[str, Recipe],
        values: Values,
        inputs: Sequence[str] = (),
        links: BookLinks | None = None,
    ) -> Dataset:
        """For books of no corpus. `loading.dataset` builds a corpus's."""
        genres, links = [r.genre for r in records], links or BookLinks([()] * len(records))
        about = target, inputs or list(values), recipes, Grouping(), values
        groups = links.enough_groups(Grouping())
        return cls(*about, records, observed, genres, genres, links, groups=groups)

    def __len__(self) -> int:
        return len(self.records)

    def take(self, rows: Indices) -> Dataset:
        columns: dict[str, Any] = {
            name: column[rows] if isinstance(column, np.ndarray) else [column[row] for row in rows]
            for name in _BY_BOOK
            if (column := getattr(self, name)) is not None and len(column)
        }
        values = {name: taken(column, rows) for name, column in self.values.items()}
        observed, links = self.observed.take(rows), self.links.take(rows)
        return replace(self, values=values, observed=observed, links=links, **columns)

    def fingerprint(self) -> str:
        """A digest of all that a model could learn or keep from these books."""
        books = [[r.id, r.split, r.is_test, r.source.digests] for r in self.records]
        arrays = self.observed.labels, self.observed.ratings, self.groups, self.clusters
        columns = [self.genres, self.sides, *(str(np.asarray(each).tolist()) for each in arrays)]
        recipes = {name: recipe.digest for name, recipe in self.recipes.items()}
        for name in filter(is_metadata, self.values):
            recipes[name] = json_digest([each and each.to_dict() for each in self.values[name]])
        return json_digest([books, columns, self.inputs, recipes, self.target.as_state()])

    def test_split(self) -> tuple[Indices, Indices]:
        """The training books, and the test books."""
        is_test = np.array([record.is_test for record in self.records])
        return np.flatnonzero(~is_test), np.flatnonzero(is_test)

    def folds(self, count: int | None = None, repeats: int = 1, seed: int = 0) -> Folds:
        strata = self.outcomes().strata
        return drawn_folds(
            strata, self.links, self.grouping, self.can_train_on, count, repeats, seed
        )

    @property
    def ids(self) -> list[str]:
        return [record.id for record in self.records]

    def outcomes(self) -> Outcomes:
        return self.target.outcomes(self.observed, self.genres, self.sides, self.groups)

    def can_train_on(self, rows: Indices) -> bool:
        is_enough = len(rows) >= FEWEST_BOOKS
        return is_enough and not self.target.why_untrainable(self.observed.take(rows))

    def check_can_train(self) -> None:
        if len(self) < FEWEST_BOOKS:
            raise TrainingError(
                f"Too few books: {counted(len(self), 'labelled book')} to train on, and at least "
                f"{FEWEST_BOOKS} are needed. Add books, or give more of them a label or a rating."
            )
        if why := self.target.why_untrainable(self.observed):
            raise TrainingError(why)
