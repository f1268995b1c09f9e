"""A method's held-out predictions, and their scores beside the baselines'."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from booklens.arrays import Array
from booklens.display import Displayed, TextTable
from booklens.evaluation import summary
from booklens.evaluation.authorship import Authorship
from booklens.fusion.dataset import Dataset
from booklens.scoring import measuring
from booklens.scoring.intervals import Measured
from booklens.scoring.metrics import Estimate
from booklens.scoring.sample import Sample
from booklens.targets.target import Target

if TYPE_CHECKING:
    import pandas as pd

Scores = dict[str, Estimate]


@dataclass(frozen=True)
class HeldOut:
    """The books that were scored, and what the baselines said of them.

    Predictions are arrays of repeats by books. A test on one split is one repeat. Books with
    the same number in `clusters` are not independent of each other.
    """

    ids: Sequence[str]
    genres: Sequence[str]
    labels: Array
    ratings: Array
    target: Target
    baselines: Mapping[str, Array]
    mean_rating: Array
    authorship: Authorship | None = None
    folds: Array | None = None
    clusters: Array | None = None

    @classmethod
    def of(
        cls,
        books: Dataset,
        baselines: Mapping[str, Array],
        mean_rating: Array,
        authorship: Authorship | None = None,
        folds: Array | None = None,
    ) -> HeldOut:
        return cls(
            books.ids,
            books.genres,
            books.labels,
            books.ratings,
            books.target,
            baselines,
            mean_rating,
            authorship,
            folds,
            books.clusters,
        )

    @cached_property
    def sample(self) -> Sample:
        clusters = np.arange(len(self.ids)) if self.clusters is None else self.clusters
        return Sample.of(self.labels, clusters, self.folds, self.genres)

    def measured(self, probabilities: Array, ratings: Array | None = None) -> dict[str, Measured]:
        found = measuring.of_probabilities(self.sample, probabilities)
        if ratings is not None:
            found["mse"] = measuring.of_ratings(self.sample, self.ratings, ratings)
        return found

    @cached_property
    def measured_baselines(self) -> dict[str, dict[str, Measured]]:
        means = {"majority": self.mean_rating} if np.isfinite(self.mean_rating).all() else {}
        return {name: self.measured(each, means.get(name)) for name, each in self.baselines.items()}

    @cached_property
    def baseline_scores(self) -> dict[str, Scores]:
        return {name: _estimates(each) for name, each in self.measured_baselines.items()}

    def difference(self, first: Measured, second: Measured) -> Estimate:
        """Where there are too few books for a verdict, the interval gives none either."""
        gain = first.minus(second)
        if not self.sample.too_few:
            return gain
        return Estimate(gain.value, min(gain.low, 0.0), max(gain.high, 0.0))

    def among(self, rows: Array) -> HeldOut:
        ids, genres = ([column[row] for row in rows] for column in (self.ids, self.genres))
        baselines = {name: each[:, rows] for name, each in self.baselines.items()}
        truth = self.labels[rows], self.ratings[rows], self.target
        folds = None if self.folds is None else self.folds[:, rows]
        clusters = None if self.clusters is None else self.clusters[rows]
        means = self.mean_rating[:, rows]
        return HeldOut(ids, genres, *truth, baselines, means, None, folds, clusters)


@dataclass(frozen=True)
class Difference:
    """How far one model is ahead of another on the same books.

    `mcnemar_p` is from the first repeat alone, since repeats are not independent.
    """

    against: str
    weighted_f1: Estimate
    auc: Estimate
    mcnemar_p: float


@dataclass(frozen=True, repr=False)
class Result(Displayed):
    """One method's predictions for held-out books.

    Attributes:
        attention: books by `plugins`, for a method that weighs its inputs.
        folds: repeats by books, after a cross-validation.
        options: the method's, as it was trained; one for each fold if it was tuned in each.
        comparisons: with the other methods of the same evaluation.
        ablation: by input, how far the model is ahead of the same model without it.
        curve: by number of opening sentences, the result from reading only those.
        notes: what was said on the way that bears on the scores, such as books left out.
        design: of a cross-validation, in words, such as "5 folds by author".
    """

    method: str
    plugins: Sequence[str]
    n_train: int
    books: HeldOut
    probabilities: Array
    ratings: Array | None = None
    attention: Array | None = None
    folds: Array | None = None
    options: Sequence[Mapping[str, Any]] = ()
    rating_intervals: Array | None = None
    comparisons: list[Difference] = field(default_factory=list)
    ablation: dict[str, Difference] = field(default_factory=dict)
    curve: dict[int, Result] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    design: str = ""

    def shown(self) -> list[TextTable | str]:
        return Results([self]).shown()

    @cached_property
    def _measured(self) -> dict[str, Measured]:
        return self.books.measured(self.probabilities, self.ratings)

    @cached_property
    def scores(self) -> Scores:
        return _estimates(self._measured)

    @cached_property
    def baselines(self) -> dict[str, Scores]:
        return self.books.baseline_scores

    def gain(self, metric: str) -> tuple[str, Estimate]:
        """The baseline that is best by this metric, and how far the model is ahead of it."""
        rivals = self.books.measured_baselines
        best = max(rivals, key=lambda name: rivals[name][metric].value)
        return best, self.books.difference(self._measured[metric], rivals[best][metric])

    @property
    def verdict(self) -> str:
        """Whether the model gains anything by reading the books, in one sentence."""
        if too_few := self.books.sample.too_few:
            return f"No verdict on {self.method}: {too_few}."
        best, gain = self.gain("auc")
        finding = summary.finding(gain)
        return f"{self.method} {finding} over the best baseline ({best}): AUC {gain.signed()}."

    def against(self, other: Result) -> Difference:
        f1, auc = (
            self.books.difference(self._measured[metric], other._measured[metric])
            for metric in ("weighted_f1", "auc")
        )
        p = measuring.mcnemar(self.books.sample, self.probabilities[0], other.probabilities[0])
        return Difference(other.method, f1, auc, p)

    @cached_property
    def by_genre(self) -> dict[str, Result]:
        genres = np.array(self.books.genres)
        return {
            genre: self.among(np.flatnonzero(genres == genre))
            for genre in sorted(set(self.books.genres))
        }

    def among(self, rows: Array) -> Result:
        """The result on some of the books, given by their places in `books.ids`."""
        ratings = None if self.ratings is None else self.ratings[:, rows]
        attention = None if self.attention is None else self.attention[rows]
        about = self.method, self.plugins, self.n_train, self.books.among(rows)
        folds = None if self.folds is None else self.folds[:, rows]
        ends = None if self.rating_intervals is None else self.rating_intervals[:, rows]
        probabilities = self.probabilities[:, rows]
        return Result(*about, probabilities, ratings, attention, folds, self.options, ends)

    @property
    def mean_attention(self) -> dict[str, float]:
        if self.attention is None:
            return {}
        return dict(zip(self.plugins, self.attention.mean(0).tolist(), strict=True))


class Results(Displayed, list[Result]):
    """A list of results, one for each method."""

    def shown(self) -> list[TextTable | str]:
        return [*summary.scores(self), *summary.details(self)]

    def to_frame(self) -> pd.DataFrame:
        """A row for each model or baseline, and metric: its value and 95% interval."""
        import pandas as pd

        scored = {result.method: result.scores for result in self}
        scored |= {f"{name} baseline": each for name, each in self[0].baselines.items()}
        rows = [
            {"model": name, "metric": metric, **vars(estimate)}
            for name, scores in scored.items()
            for metric, estimate in scores.items()
        ]
        return pd.DataFrame(rows).set_index(["model", "metric"])


def _estimates(measured: Mapping[str, Measured]) -> Scores:
    return {name: each.estimate for name, each in measured.items()}
