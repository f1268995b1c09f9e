"""The books that were scored, and what the baselines said of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from booklens.arrays import Array, Floats, Indices
from booklens.errors import counted, some
from booklens.evaluation.authorship import Authorship
from booklens.evaluation.baselines import Baselines, metadata_names
from booklens.fusion.dataset import Dataset
from booklens.loading.pool import CORPUS_COLUMN
from booklens.plugin.method import Prediction
from booklens.progress import notes
from booklens.scoring.intervals import Measured
from booklens.scoring.metrics import Estimate
from booklens.scoring.sample import Sample
from booklens.splits.cross_validation import Round
from booklens.targets.target import Observed, Target


@dataclass(frozen=True)
class HeldOut:
    """The books that were scored.

    Attributes:
        ids, genres: of each book.
        observed: their true outcomes.
        target: the outcome. `str()` names it.
        baselines: by name, a `Prediction` whose arrays are repeats by books.
        authorship: how many are by authors that training knew.
        folds: repeats by books, after a cross-validation.
        clusters: books with the same number are not independent of each other.
        corpora: the name of each book's, if several were pooled.
        metadata: the names of all that the baselines know.
    """

    ids: Sequence[str]
    genres: Sequence[str]
    observed: Observed
    target: Target
    baselines: Mapping[str, Prediction]
    authorship: Authorship | None = None
    folds: Indices | None = None
    clusters: Indices | None = None
    corpora: Sequence[str] = ()
    metadata: Sequence[str] = ()

    @property
    def labels(self) -> Indices:
        """Each book's true class, by its number."""
        return self.observed.labels

    @property
    def ratings(self) -> Floats:
        """Each book's true number, or NaN."""
        return self.observed.ratings

    @cached_property
    def sample(self) -> Sample:
        """The same books, as intervals need them."""
        clusters = np.arange(len(self.ids)) if self.clusters is None else self.clusters
        return self.target.sample(self.observed, clusters, self.folds, self.genres)

    def measured(self, repeats: Prediction) -> dict[str, Measured]:
        """The scores of a prediction, in the form from which paired differences are made."""
        return self.target.measured(self.sample, self.observed, repeats)

    @cached_property
    def measured_baselines(self) -> dict[str, dict[str, Measured]]:
        """The same for each baseline."""
        return {name: self.measured(each) for name, each in self.baselines.items()}

    def difference(self, first: Measured, second: Measured) -> Estimate:
        """Where there are too few books for a verdict, the interval gives none either."""
        gain = first.minus(second)
        if not self.sample.too_few:
            return gain
        return Estimate(gain.value, min(gain.low, 0.0), max(gain.high, 0.0))

    def among(self, rows: Indices) -> HeldOut:
        """Some of the books, by their places in `ids`."""
        ids, genres = ([column[row] for row in rows] for column in (self.ids, self.genres))
        said = {name: indexed(each, np.s_[:, rows]) for name, each in self.baselines.items()}
        clusters = None if self.clusters is None else self.clusters[rows]
        observed, folds = self.observed.take(rows), at(self.folds, rows)
        corpora = [self.corpora[row] for row in rows] if self.corpora else ()
        if len(set(corpora)) == 1:
            said.pop(CORPUS_COLUMN, None)
        about = observed, self.target, said, None, folds, clusters
        return HeldOut(ids, genres, *about, corpora, self.metadata)


def at(repeats: Array | None, rows: Indices) -> Array | None:
    return None if repeats is None else repeats[:, rows]


def pooled(shape: tuple[int, ...], parts: Iterable[tuple[int, Indices, Prediction]]) -> Prediction:
    """Each repeat's and fold's predictions in arrays of repeats by books; NaN where none is."""
    arrays: dict[str, Array] = {}
    for repeat, rows, prediction in parts:
        for name, part in vars(prediction).items():
            if part is not None:
                if name not in arrays:
                    arrays[name] = np.full((*shape, *part.shape[1:]), np.nan)
                arrays[name][repeat, rows] = part
    return Prediction(**arrays)


def indexed(prediction: Prediction, index: Any) -> Prediction:
    """With the same index applied to each array that it has."""
    arrays = vars(prediction).values()
    return Prediction(*(None if each is None else each[index] for each in arrays))


def as_one_repeat(prediction: Prediction) -> Prediction:
    return indexed(prediction, np.newaxis)


def held_out(train: Dataset, test: Dataset) -> HeldOut:
    """For one split."""
    known = set(train.genres)
    if unseen := [genre or "none" for genre in test.genres if genre not in known]:
        notes.warning(
            f"Training saw no book of the genre {some(sorted(set(unseen)))}, so the prediction for "
            f"{counted(len(unseen), 'test book')} is a mean over the known genres."
        )
    said = {n: as_one_repeat(each) for n, each in Baselines(train, test).predictions().items()}
    authorship = Authorship.of([(train.links.authors, test.links.authors)])
    about = test.observed, test.target, said, authorship
    return HeldOut(
        test.ids, test.genres, *about, None, test.clusters, test.corpora, metadata_names(train)
    )


def held_out_in_turn(data: Dataset, rounds: Sequence[Round], folds: Indices) -> HeldOut:
    """For a cross-validation."""
    parts, authors = [], []
    for repeat, train_rows, rows in rounds:
        train, test = data.take(train_rows), data.take(rows)
        train.check_can_train()
        parts.append((repeat, rows, Baselines(train, test).predictions()))
        authors += [] if repeat else [(train.links.authors, test.links.authors)]
    # A baseline is kept only if every fold has it: one fold may hold all the books with a genre.
    names = [name for name in parts[0][2] if all(name in said for *_, said in parts)]
    said = {
        name: pooled(folds.shape, ((repeat, rows, each[name]) for repeat, rows, each in parts))
        for name in names
    }
    about = data.observed, data.target, said, Authorship.of(authors)
    return HeldOut(
        data.ids, data.genres, *about, folds, data.clusters, data.corpora, metadata_names(data)
    )
