"""How a report words a prediction: a class for each kind of outcome, and `wording_for`."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import Any

import numpy as np

from booklens.arrays import Array, Floats
from booklens.plugin.method import Prediction
from booklens.scoring.metrics import Estimate
from booklens.targets.binary import BinaryTarget
from booklens.targets.multiclass import MulticlassTarget
from booklens.targets.regression import RegressionTarget
from booklens.targets.target import Answer, Target, number_text

_ODDS = {
    0.8: "likely",
    0.6: "more likely than not",
    0.4: "",
    0.2: "less likely than not",
    0: "unlikely",
}
_CLASSES_SHOWN = 5
_SMALL_CHANGE = 0.05  # of a probability, or of the width of a prediction interval


class Wording(ABC):
    """Words for one book's `Target.estimate`. A page rounds that to whole points.

    Attributes:
        label: the class that the book is compared with, by its number.
        groups: the books outside that class, and those in it.
        step: the size of a point.
        estimate_name, unit: as in "the estimate has risen from 40 to 50 in 100".
        row_title: the same in a table.
        path: introduces the contributions.
        expected: what comes before the predicted number.
        passages: completes "Of 50 passages, these ...".
        extremes: the titles of the passages with the highest and the lowest scores.
        curve: what the chart of the passages' scores shows.
        effect: what a genre or a length contributes, with {} for that word.
        promise: what the nearest books do not promise.
        caveat, outcome: a sentence for the verdict, and one that names the outcome; or "".
    """

    label = 1
    groups: tuple[str, str]
    step: float
    estimate_name, unit = "the estimate", ""
    row_title: str
    path: str
    passages: str
    extremes: tuple[str, str]
    curve: str
    effect = "what goes with this {}"
    promise = "the same outcome"
    caveat = ""

    def __init__(self, target: Target, answer: Answer) -> None:
        self.target, self.answer = target, answer
        self.expected = f"The model puts its {target.number_name} at"
        self.outcome = f"The outcome that it predicts is “{target}”."

    @property
    def labels(self) -> list[int]:
        """Every `label` that a book may get."""
        return [1]

    def estimate(self, prediction: Prediction) -> Floats:
        """The same figure for other books, such as an earlier draft."""
        return self.target.estimate(prediction, self.answer["predicted"])

    @abstractmethod
    def headline(self, estimate: float) -> str: ...

    @abstractmethod
    def base_rate(self, rate: float) -> str:
        """Completes "Of the books that it learned from, ..."."""

    @abstractmethod
    def record(self, score: Estimate, baseline: float, errors: list[float]) -> tuple[str, str]:
        """What the model did in its test, and what the best baseline did."""

    @abstractmethod
    def score(self, estimates: Floats) -> Floats:
        """Estimates on a scale without bounds, on which passages are compared."""

    @abstractmethod
    def is_small_change(self, before: float, now: float) -> bool: ...

    def points(self, estimate: float) -> int:
        return round(estimate / self.step)

    def shown(self, points: int) -> str:
        return str(points)

    def number(self, value: float) -> str:
        """A predicted number, or an end of its interval."""
        return f"{value:.1f}" if self.target.number_name == "rating" else number_text(value)

    def median_errors(self, true: Array, predictions: list[Prediction]) -> list[float]:
        """Of numbers, for `record`: the first prediction's, and the least of the others'."""
        return []

    def classes(self, base_rates: list[float] | None) -> list[list[str]]:
        """A table of the likeliest classes, if they have names."""
        return []

    def earlier(self, answer: Answer) -> str:
        """What more there is to say of an earlier draft's prediction."""
        return ""


class _ProbabilityWording(Wording):
    """`happened` completes "Of these books, 60 in 100 ..."."""

    happened: str
    step, unit = 0.01, " in 100"
    row_title = "Chances in 100"
    path = "From an average book to this one, in chances out of 100."
    extremes = "Most like them", "Least like them"

    def _compare_with(self, happened: str, others: str, books: str) -> None:
        self.happened, self.groups = happened, (others, books)
        self.passages = f"read most and least like the books that {happened}"
        self.curve = f"How much the passages there read like the books that {happened}."

    def base_rate(self, rate: float) -> str:
        return f"{round(100 * rate) or 'under 1'} in 100 {self.happened}"

    def record(self, score: Estimate, baseline: float, errors: list[float]) -> tuple[str, str]:
        could_be = (
            f"with other such books, it could be {100 * score.low:.0f} to {100 * score.high:.0f}"
        )
        own = f"was right {100 * score.value:.0f} times in 100 ({could_be})"
        return own, f"was right {100 * baseline:.0f} times"

    def score(self, estimates: Floats) -> Floats:
        clipped = estimates.clip(1e-6, 1 - 1e-6)
        return np.asarray(np.log(clipped / (1 - clipped)))

    def is_small_change(self, before: float, now: float) -> bool:
        return abs(self.points(now) - self.points(before)) < round(_SMALL_CHANGE / self.step)

    def points(self, estimate: float) -> int:
        """Never 0 or 100: no model is sure."""
        return min(max(round(100 * estimate), 1), 99)


class BinaryWording(_ProbabilityWording):
    """`happens` completes "It is likely to ..."."""

    def __init__(self, target: BinaryTarget, answer: Answer) -> None:
        super().__init__(target, answer)
        if target.cut is not None:
            under, over = _either_side(target.column, target.cut)
            self.happens = f"have {over}"
            self._compare_with(f"had {over}", f"books with {under}", f"books with {over}")
        elif not target.is_liking:
            name = f"“{target.header or target.column}”"
            self.happens = f"count as {name}"
            self._compare_with(f"counted as {name}", "other books", f"{name} books")
        else:
            self.happens, self.outcome = "be liked", ""
            self._compare_with("were liked", "less liked books", "liked books")
            self.expected, self.promise = "Its expected rating is", "like success"
            self.extremes = "Rated highest", "Rated lowest"
            self.curve = "How the model rates the passages there."
            self.effect = "how books of this {} tend to do"

    def headline(self, estimate: float) -> str:
        odds = _odds(estimate)
        return f"It is {odds} to {self.happens}." if odds else f"It may or may not {self.happens}."


class MulticlassWording(_ProbabilityWording):
    """It speaks of the likeliest class, against all the others."""

    def __init__(self, target: MulticlassTarget, answer: Answer) -> None:
        super().__init__(target, answer)
        predicted = answer.get("predicted", target.classes[0])
        self.label, self.name = target.classes.index(predicted), f"“{predicted}”"
        self._compare_with(f"had the {target} {self.name}", "other books", f"{self.name} books")
        self.estimate_name = f"the chance of {self.name}"
        self.path = f"{self.path[:-1]} that its {target} is {self.name}."
        self.caveat = (
            f"The model knows {len(target.classes):,} answers, and picks one of them even for a "
            "book that none fits."
        )

    @property
    def labels(self) -> list[int]:
        return list(range(len(self.target.class_names)))

    def headline(self, estimate: float) -> str:
        if estimate < 0.6:
            return f"Its {self.target} is uncertain: the best guess is {self.name}."
        return f"Its {self.target} is {_odds(estimate)} to be {self.name}."

    def classes(self, base_rates: list[float] | None) -> list[list[str]]:
        names, chances = self.target.class_names, self.answer["probabilities"]
        columns = {"chances in 100": chances}
        if base_rates:
            columns["of 100 books it learned from"] = dict(zip(names, base_rates, strict=True))
        likeliest = [name for name, _ in Counter[str](chances).most_common()]
        rows = {name: [name] for name in likeliest[:_CLASSES_SHOWN]}
        if rest := likeliest[_CLASSES_SHOWN:]:
            rows[f"the other {len(rest):,}" if rest[1:] else rest[0]] = rest
        table = [[str(self.target), *columns]]
        for title, joined in rows.items():
            shares = [sum(column[name] for name in joined) for column in columns.values()]
            table.append(
                [title, *(str(self.points(s)) if s > 0.005 else "under 1" for s in shares)]
            )
        return table

    def earlier(self, answer: Answer) -> str:
        if answer["predicted"] == self.answer["predicted"]:
            return ""
        return f"For the earlier draft, the best guess was “{answer['predicted']}”."


class RegressionWording(Wording):
    """Points are in the outcome's own units, whatever the scale on which it was learned."""

    extremes = "Read as higher", "Read as lower"

    def __init__(self, target: RegressionTarget, answer: Answer) -> None:
        super().__init__(target, answer)
        under, over = _either_side(target.column, target.cut)
        self.groups = f"books with {under}", f"books with {over}"
        self.row_title = f"Estimated {target}"
        self.path = f"From the estimated {target} of an average book to that of this one."
        self.passages = f"point most to a high and to a low figure for {target}"
        self.curve = (
            f"How far the passages there point to a high figure for {target}, on no set scale."
        )
        if answer.get("rating_interval"):
            self.caveat = "The range is a 95% interval, meant to hold the truth for 19 books in 20."
        self.is_skewed = bool(target.log_unit)
        # The logarithm is of 1 + x / unit, so its differences are ratios only well above the unit.
        self.has_ratios = self.is_skewed and target.cut >= 10 * (target.log_unit or 0)
        # Three significant digits, or up to six of a whole number; more for a narrow interval.
        size = max(abs(target.cut), abs(answer.get("predicted", 0))) or 1
        self.interval = answer.get("rating_interval") or [0]
        step = max(min(size / 100, 1), size / 1e5)
        power = int(np.floor(np.log10(min(step, np.ptp(self.interval) / 20 or step))))
        self.step = 10.0**power
        self.format = f"{',' * (self.is_skewed or size >= 10_000)}.{max(-power, 0)}f"

    def headline(self, estimate: float) -> str:
        return f"{self.row_title}: about {self.number(estimate)}."

    def base_rate(self, rate: float) -> str:
        return f"the {'typical figure' if self.is_skewed else 'average'} is {self.number(rate)}"

    def median_errors(self, true: Array, predictions: list[Prediction]) -> list[float]:
        scaled: Any = self.target.scaled if self.has_ratios else np.asarray
        own, *rivals = (np.median(abs(scaled(each.rating) - scaled(true))) for each in predictions)
        return [float(np.exp(e) if self.has_ratios else e) for e in (own, min(rivals))]

    def record(self, score: Estimate, baseline: float, errors: list[float]) -> tuple[str, str]:
        shown = (
            "a factor of {:.1f}" if self.has_ratios else "{:.2g}" if max(errors) < 99 else "{:,.0f}"
        )
        own, rival = (f"came within {shown.format(error)}" for error in errors)
        return f"{own} of the truth half of the time", rival

    def score(self, estimates: Floats) -> Floats:
        return self.target.scaled(estimates)

    def is_small_change(self, before: float, now: float) -> bool:
        width = np.ptp(self.target.scaled(self.interval))
        return bool(np.ptp(self.target.scaled([before, now])) < _SMALL_CHANGE * width)

    def shown(self, points: int) -> str:
        return format(points * self.step, self.format)

    def number(self, value: float) -> str:
        return self.shown(self.points(value))


_WORDINGS: dict[type[Target], Any] = {
    BinaryTarget: BinaryWording,
    MulticlassTarget: MulticlassWording,
    RegressionTarget: RegressionWording,
}


def wording_for(target: Target, answer: Answer | None = None) -> Wording:
    """For one book's prediction. Without one, only what holds for any book is of use."""
    wording: Wording = _WORDINGS[type(target)](target, answer or {})
    return wording


def _odds(probability: float) -> str:
    return next(words for least, words in _ODDS.items() if probability >= least)


def _either_side(column: str, cut: float) -> tuple[str, str]:
    """Such as "a rating under 4" and "a rating of 4 or more". A plural gets no article."""
    is_plural = any(word.endswith("s") for word in column.split())
    name = column if is_plural else f"{'an' if column[0] in 'aeiou' else 'a'} {column}"
    least = f"{cut:g}" if abs(cut) < 10_000 else number_text(cut)
    return f"{name} under {least}", f"{name} of {least} or more"
