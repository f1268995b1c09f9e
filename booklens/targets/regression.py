"""An outcome that is a number, such as the year or the sales."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from booklens.arrays import Array, Floats, Indices, numbered
from booklens.corpus.record import Record
from booklens.display import TextTable
from booklens.errors import PluginError
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.method import Prediction
from booklens.scoring import measuring
from booklens.scoring.intervals import Measured
from booklens.scoring.sample import NumberSample, Sample
from booklens.targets.numbers import log_unit_for, numbers_in, signed_log, top_cut
from booklens.targets.target import (
    Answer,
    Observed,
    Target,
    number_answers,
    number_cell,
    number_columns,
    number_text,
)


@dataclass(frozen=True)
class RegressionTarget(Target):
    """A skewed number is learned and scored on a log scale, and predicted in its own units.

    Attributes:
        cut: where the upper half of the training books begins. Splits are stratified by it.
        log_unit: the scale is `signed_log` with this unit; None for the number itself.
    """

    cut: float
    log_unit: float | None = None

    metrics = ("spearman", "r2", "mse")
    main_metric = plain_metric = "spearman"
    compared_metrics = ("spearman", "r2")
    constant_name = "mean"

    @classmethod
    def learned(cls, column: str, numbers: Floats) -> Self:
        return cls(column, top_cut(numbers, 0.5), log_unit_for(numbers))

    @property
    def kind(self) -> str:
        return "regression"

    @property
    def class_names(self) -> list[str]:
        return [f"{self.column} {side} {number_text(self.cut)}" for side in ("below", "at least")]

    def __str__(self) -> str:
        return self.column

    def as_state(self) -> State:
        return {**vars(self), "genres": [], "kind": self.kind}

    def scaled(self, numbers: Any) -> Array:
        return signed_log(numbers, self.log_unit) if self.log_unit else np.asarray(numbers)

    def unscaled(self, scaled: Any) -> Any:
        if scaled is None or not self.log_unit:
            return scaled
        return np.sign(scaled) * np.expm1(np.abs(scaled)) * self.log_unit

    def read(self, records: Sequence[Record]) -> Observed:
        return self.observed(numbers_in(records, self.column))

    def observed(self, numbers: Floats) -> Observed:
        return Observed((numbers >= self.cut).astype(np.int64), numbers, numbers)

    def outcomes(
        self, observed: Observed, genres: Sequence[str], sides: Sequence[str], groups: Array | None
    ) -> Outcomes:
        columns = observed.labels, self.scaled(observed.ratings), numbered(genres), numbered(sides)
        return Outcomes(*columns, len(set(genres)), groups=groups, is_regression=True)

    def why_untrainable(self, observed: Observed) -> str:
        values, counts = np.unique(observed.ratings, return_counts=True)
        if counts.max() < counts.sum() - 1:
            return ""
        return (
            f"{counts.max()} of the {counts.sum()} training books have the same {self.column}, "
            f"{values[counts.argmax()]:g}, so there is nothing to learn."
        )

    def checked(self, prediction: Prediction, books: int) -> Prediction:
        rating = np.asarray(prediction.rating, float)
        if rating.shape != (books,) or not np.isfinite(rating).all():
            raise PluginError("In a regression it must give each book a finite `rating`.")
        return replace(prediction, probability=None, rating=rating)

    def restored(self, prediction: Prediction) -> Prediction:
        rating, ends = map(self.unscaled, (prediction.rating, prediction.rating_interval))
        return replace(prediction, rating=rating, rating_interval=ends)

    def loss(self, observed: Observed, prediction: Prediction) -> float:
        return float(np.mean((self.scaled(prediction.rating) - self.scaled(observed.ratings)) ** 2))

    def encoded(self, observed: Observed) -> Floats:
        return self.scaled(observed.ratings)[:, None]

    def decoded(self, means: Floats) -> Prediction:
        return Prediction(rating=self.unscaled(means[:, 0]))

    def constant_baseline(self, train: Observed, books: int) -> Prediction:
        return self.decoded(np.full((books, 1), self.encoded(train).mean()))

    def linear_baseline(self, train_rows: Any, train: Observed, rows: Any) -> Prediction:
        from sklearn.linear_model import Ridge

        # An outlier would bend the fit, and leave a baseline that is too easy to beat.
        scaled = self.scaled(train.ratings)
        trimmed = scaled.clip(*np.quantile(scaled, [0.02, 0.98], method="nearest"))
        return self.decoded(Ridge().fit(train_rows, trimmed).predict(rows)[:, None])

    def sample(
        self, observed: Observed, clusters: Indices, folds: Indices | None, genres: Sequence[str]
    ) -> Sample:
        return NumberSample.of(self.scaled(observed.ratings), clusters, folds, genres)

    def measured(
        self, sample: Sample, observed: Observed, repeats: Prediction
    ) -> dict[str, Measured]:
        return measuring.of_numbers(sample, self.scaled(repeats.rating))

    def title(self, metric: str) -> str:
        is_logged = self.log_unit and metric != "spearman"
        return super().title(metric) + (" (log scale)" if is_logged else "")

    def diagnostics(self, observed: Observed, repeats: Prediction) -> dict[str, Any]:
        coverage = None
        if (ends := repeats.rating_interval) is not None and np.isfinite(ends).all():
            gaps = self.scaled(ends) - self.scaled(observed.ratings)[:, None]
            coverage = float(np.mean((gaps[..., 0] < 1e-6) & (gaps[..., 1] > -1e-6)))
        return {"scale": "log" if self.log_unit else "linear", "interval_coverage": coverage}

    def shown_diagnostics(
        self, method: str, observed: Observed, repeats: Prediction
    ) -> list[TextTable | str]:
        share = self.diagnostics(observed, repeats)["interval_coverage"]
        if share is None:
            return []
        return [f"The 95% prediction intervals of {method} hold {share:.0%} of the true values."]

    def shown_scale(self) -> list[str]:
        if not self.log_unit:
            return []
        scale = "log(1 + x)" if self.log_unit == 1 else f"log(1 + x / {self.log_unit:g})"
        return [f"As {self.column} is skewed, it is learned and scored as {scale}."]

    def answers(self, prediction: Prediction) -> list[Answer]:
        numbers = number_answers(prediction, len(self.estimate(prediction)))
        return [{"predicted": each["rating"], **each} for each in numbers]

    def columns(self, answer: Answer) -> dict[str, Any]:
        return number_columns("predicted", answer)

    def cells(self, answer: Answer) -> dict[str, str]:
        typical = "" if answer.get("base_rate") is None else number_text(answer["base_rate"])
        return {f"predicted {self.column}": number_cell(answer), "typical in training": typical}

    def estimate(self, prediction: Prediction, predicted: Any = None) -> Floats:
        return np.asarray(prediction.rating)

    def misses(self, observed: Observed, prediction: Prediction) -> list[tuple[int, str, str]]:
        errors = np.abs(self.scaled(prediction.rating) - self.scaled(observed.ratings))
        said = list(map(number_cell, self.answers(prediction)))
        worst_first = np.argsort(-errors).tolist()
        return [(at, said[at], number_text(observed.ratings[at])) for at in worst_first]

    def rank_key(self, answer: Answer) -> float:
        return float(answer["predicted"])

    def scores(self, prediction: Prediction) -> dict[str, Floats]:
        return {f"higher {self.column}": self.scaled(prediction.rating)}
