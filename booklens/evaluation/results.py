"""A method's held-out predictions, and their scores beside the baselines'."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from booklens.arrays import Array, Indices
from booklens.display import Displayed, TextTable
from booklens.errors import counted
from booklens.evaluation.agreement import Agreement
from booklens.evaluation.held_out import HeldOut, as_one_repeat, at, indexed
from booklens.evaluation.tables import Difference, Scores, difference_table, finding, score_table
from booklens.fusion.metadata_names import LEVEL, is_table
from booklens.fusion.pipeline import Pipeline
from booklens.plugin.method import Prediction
from booklens.scoring.intervals import Measured
from booklens.scoring.metrics import Estimate

if TYPE_CHECKING:
    import pandas as pd

_LOWER_IS_BETTER = ("mse", "calibration_error")


@dataclass(frozen=True, repr=False)
class Result(Displayed):
    """One method's predictions for held-out books. A test on one split is one repeat.

    Attributes:
        method, plugins: the names of the method and of its inputs.
        n_train: the number of training books; after a cross-validation, the folds' mean.
        books: the scored books, with their true outcomes.
        probabilities: repeats by books, and by classes if there are more than two. None in a
            regression.
        ratings: the predicted numbers, repeats by books, if the method gives any.
        attention: books by `plugins`, for a method that weighs its inputs.
        folds: repeats by books, after a cross-validation.
        options: the method's, as it was trained; one for each fold if it was tuned in each.
        rating_intervals: the 95% prediction intervals of `ratings`, with their two ends last.
        comparisons: with the other methods of the same evaluation.
        ablation: by input, how far the model is ahead of the same model without it.
        curve: by number of opening sentences, the result from reading only those.
        notes: what was said on the way that bears on the scores, such as books left out.
        design: of a cross-validation, in words, such as "5 folds by author".
        with_metadata: the result of adding its reading of the text to the metadata. None if it
            reads no text.
        new_authors: of a saved model, the result on the books of authors that it never saw.
        agreements: of pooled corpora, how their outcomes agree on the books that two share.
        provenance: the versions, seed, options and corpus digests that gave it.
        citations: the works to cite for what it used.
    """

    method: str
    plugins: Sequence[str]
    n_train: int
    books: HeldOut
    probabilities: Any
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
    with_metadata: Result | None = None
    new_authors: Result | None = None
    agreements: Sequence[Agreement] = ()
    provenance: Mapping[str, Any] = field(default_factory=dict)
    citations: Sequence[str] = ()

    def shown(self) -> list[TextTable | str]:
        return Results([self]).shown()

    @property
    def prediction(self) -> Prediction:
        """`probabilities`, `ratings` and `rating_intervals` together."""
        return Prediction(self.probabilities, None, self.ratings, self.rating_intervals)

    @cached_property
    def _measured(self) -> dict[str, Measured]:
        return self.books.measured(self.prediction)

    @cached_property
    def scores(self) -> Scores:
        """By metric, an `Estimate`. After repeats, their mean."""
        return _estimates(self._measured)

    @cached_property
    def baselines(self) -> dict[str, Scores]:
        """By name, the same scores of each baseline that reads no text."""
        return {name: _estimates(each) for name, each in self.books.measured_baselines.items()}

    @property
    def diagnostics(self) -> dict[str, Any]:
        """Of classes, the `confusion` matrix; of numbers, the `scale` and `interval_coverage`."""
        return self.books.target.diagnostics(self.books.observed, self.prediction)

    def gain(self, metric: str) -> tuple[str, Estimate]:
        """The baseline that is best by this metric, and how far the model is ahead of it."""
        rivals = {
            n: each[metric] for n, each in self.books.measured_baselines.items() if metric in each
        }
        own, sign = self._measured[metric], -1 if metric in _LOWER_IS_BETTER else 1
        best = max(rivals, key=lambda name: np.nan_to_num(sign * rivals[name].value, nan=-np.inf))
        return best, self.books.difference(*(own, rivals[best])[::sign])

    def text_gain(self, metric: str) -> tuple[str, Estimate] | None:
        """What the text adds to the metadata: the `gain` of `with_metadata`."""
        return self.with_metadata.gain(metric) if self.with_metadata else None

    @property
    def verdict(self) -> str:
        """Whether reading the books adds anything to their metadata, in one sentence."""
        if too_few := self.books.sample.too_few:
            return f"No verdict on {self.method}: {too_few}."
        best, gain = self.text_gain(metric := self.books.target.main_metric) or self.gain(metric)
        found = f"{self.method} {finding(gain)} over the best baseline ({best})"
        figure = f"{self.books.target.title(metric)} {gain.signed()}"
        if self.with_metadata:
            return f"With the text added to the metadata, {found}: {figure}."
        return f"On its own, {found}: {figure}."

    def stacked(self, repeats: Prediction) -> Result:
        """The same, with this prediction from the text and the metadata as its `with_metadata`."""
        about = f"text + metadata ({self.method})", self.plugins, self.n_train, self.books
        both = Result(*about, repeats.probability, repeats.rating, folds=self.folds)
        return replace(self, with_metadata=both)

    def against(self, other: Result) -> Difference:
        """The paired difference from another result on the same books."""
        books, target = self.books, self.books.target
        gains: dict[str, Any] = {
            metric: books.difference(self._measured[metric], other._measured[metric])
            for metric in target.compared_metrics
        }
        p = target.mcnemar_p(books.sample, self.prediction, other.prediction)
        return Difference(other.method, mcnemar_p=p, **gains)

    @cached_property
    def by_genre(self) -> dict[str, Result]:
        """The result on each genre's books."""
        return self._by(self.books.genres)

    @cached_property
    def by_corpus(self) -> dict[str, Result]:
        """The result on each pooled corpus's books."""
        return self._by(self.books.corpora)

    def _by(self, names: Sequence[str]) -> dict[str, Result]:
        return {n: self.among(np.flatnonzero(np.array(names) == n)) for n in sorted(set(names))}

    def among(self, rows: Indices) -> Result:
        """The result on some of the books, given by their places in `books.ids`."""
        names = ("probabilities", "ratings", "folds", "rating_intervals")
        own: dict[str, Any] = {name: at(getattr(self, name), rows) for name in names}
        own["attention"] = None if self.attention is None else self.attention[rows]
        about = self.method, self.plugins, self.n_train, self.books.among(rows)
        part, both = Result(*about, options=self.options, **own), self.with_metadata
        return part.stacked(indexed(both.prediction, np.s_[:, rows])) if both else part

    @property
    def mean_attention(self) -> dict[str, float]:
        """By input, its mean share of the attention. Empty for a method that has none."""
        if self.attention is None:
            return {}
        return dict(zip(self.plugins, self.attention.mean(0).tolist(), strict=True))


def result_of(model: Pipeline, books: HeldOut, prediction: Prediction) -> Result:
    """On one split."""
    said, about = as_one_repeat(prediction), (model.method.name, model.plugins)
    return Result(
        *about,
        len(model.trained_on),
        books,
        said.probability,
        said.rating,
        prediction.attention,
        options=[model.method.options],
        rating_intervals=said.rating_interval,
    )


def score_rows(results: Sequence[Result]) -> dict[str, Scores]:
    """The scores of methods on the same books, and then the baselines'."""
    baselines = {f"{name} baseline": each for name, each in results[0].baselines.items()}
    models = [*results, *(each.with_metadata for each in results if each.with_metadata)]
    return {result.method: result.scores for result in models} | baselines


class Results(Displayed, list[Result]):
    """A list of results, one for each method."""

    @property
    def heading(self) -> str:
        """Two lines on the design, the inputs and the outcome."""
        first = self[0]
        about = [first.design, counted(len(first.books.ids), "book")]
        if first.folds is not None:
            about.insert(1, counted(len(first.folds), "repeat"))
        inputs = ", ".join(name for name in first.plugins if name != LEVEL)
        inputs += ", with a level for each corpus" * (LEVEL in first.plugins)
        return f"{', '.join(filter(None, about))}, over {inputs}.\nOutcome: {first.books.target}"

    def shown(self) -> list[TextTable | str]:
        books, target = self[0].books, self[0].books.target
        metrics = target.shown_metrics(books.observed)
        parts: list[TextTable | str] = ["In brackets: 95% intervals. The baselines read no text."]
        parts += target.shown_scale()
        if "mse" not in metrics and any("mse" in result.scores for result in self):
            metrics.append("mse")
            parts.append("The majority baseline's MSE is that of predicting the mean.")
        parts += [str(books.authorship)] if books.authorship else []
        parts += _on_metadata(self[0])
        parts += [result.verdict for result in self]
        pairs = {f"{a.method} over {b.method}": a.against(b) for a, b in combinations(self, 2)}
        parts += [line for result in self for line in _about(result)]
        parts += [difference_table(target, "paired difference", pairs)] if pairs else []
        parts += [part for result in self for part in _ablation_and_curve(result)]
        groups = {name: [each.by_corpus[name] for each in self] for name in self[0].by_corpus}
        if new := [each.new_authors for each in self if each.new_authors]:
            groups["new authors"] = new
        for name, group in groups.items():
            corner = f"{name}: {counted(len(group[0].books.ids), 'book')}"
            parts.append(score_table(target, corner, score_rows(group), metrics))
            parts += [f"{name}: {result.verdict}" for result in group]
        parts += [part for each in self[0].agreements for part in each.shown()]
        return [score_table(target, "", score_rows(self), metrics), *parts]

    def to_frame(self) -> pd.DataFrame:
        """A row for each model or baseline, and metric: its value and 95% interval."""
        import pandas as pd

        rows = [
            {"model": name, "metric": metric, **vars(estimate)}
            for name, scores in score_rows(self).items()
            for metric, estimate in scores.items()
        ]
        return pd.DataFrame(rows).set_index(["model", "metric"])


def _on_metadata(result: Result) -> list[str]:
    names = result.books.metadata
    inputs = [name for key in result.plugins for name in key.split("+")]
    tables = [name[1:] for name in inputs if is_table(name) and name[1:] not in names]
    return [
        *([f"The metadata: {', '.join(names)}."] if names else []),
        *(f"{name} counts as text. With --control {name} it is metadata." for name in tables),
    ]


def _about(result: Result) -> list[TextTable | str]:
    shares = ", ".join(f"{name} {share:.2f}" for name, share in result.mean_attention.items())
    attention = [f"Mean attention of {result.method}: {shares}"] * (len(result.mean_attention) > 1)
    books = result.books
    return [
        *attention,
        *books.target.shown_diagnostics(result.method, books.observed, result.prediction),
    ]


def _ablation_and_curve(result: Result) -> list[TextTable | str]:
    target, method, too_few = result.books.target, result.method, result.books.sample.too_few
    parts: list[TextTable | str] = [
        f"No verdict on what {name} adds to {method}: {too_few}."
        if too_few
        else f"With {name}, {method} {finding(each.scores[target.main_metric])}."
        for name, each in result.ablation.items()
    ]
    if parts:
        parts.insert(0, difference_table(target, f"what each adds to {method}", result.ablation))
    if result.curve:
        rows = {str(n): each.scores for n, each in [*result.curve.items(), ("all", result)]}
        parts.append(
            score_table(target, f"sentences read by {method}", rows, target.compared_metrics)
        )
    return parts


def _estimates(measured: Mapping[str, Measured]) -> Scores:
    return {name: each.estimate for name, each in measured.items()}
