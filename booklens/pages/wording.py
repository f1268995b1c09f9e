"""A book's figures in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from booklens.assessment.assessment import Curve, Standing
from booklens.assessment.course import Sections
from booklens.model.verdict import Verdict
from booklens.targets.target import Target

_ODDS = {
    0.8: "likely",
    0.6: "more likely than not",
    0.4: "",
    0.2: "less likely than not",
    0: "unlikely",
}


@dataclass(frozen=True)
class Outcome:
    """How to speak of what a model predicts.

    Attributes:
        happens: completes "The book is likely to ...".
        happened: completes "Of these books, 60 in 100 ...".
        groups: the books of class 0 and of class 1.
        number: the quantity that the model estimates besides.
    """

    happens: str
    happened: str
    groups: tuple[str, str]
    number: str

    @classmethod
    def of(cls, target: Target, verdict: Verdict) -> "Outcome":
        if getattr(target, "is_liking", False):
            return cls("be liked", "were liked", ("less liked books", "liked books"), "rating")
        if isinstance(verdict.predicted, str):
            return cls(f"be “{verdict.predicted}”", f"were “{verdict.predicted}”", ("", ""), "")
        no, yes = (f"“{name}”" for name in getattr(target, "class_names", "ab"))
        return cls(
            f"have {yes}", f"had {yes}", (f"books with {no}", f"books with {yes}"), target.column
        )

    def headline(self, probability: float) -> str:
        odds = next(words for least, words in _ODDS.items() if probability >= least)
        return f"It is {odds} to {self.happens}." if odds else f"It may or may not {self.happens}."


def in_100(probability: float) -> int:
    """Never 0 or 100: no model is sure."""
    return min(max(round(100 * probability), 1), 99)


def whole_points(sizes: Sequence[float], total: int) -> list[int]:
    """Hundredths, rounded so that they still add up to `total`."""
    exact = 100 * np.array(sizes)
    points = np.round(exact).astype(int)
    while gap := int(np.sign(total - points.sum())):
        points[np.argmax(gap * (exact - points) - (exact == 0))] += gap
    return [int(each) for each in points]


def signed(number: float, shown: str = "{:.0f}") -> str:
    text = shown.format(abs(number)).lstrip("+")
    is_zero = not any(digit in text for digit in "123456789")
    return text if is_zero else ("+" if number > 0 else "\N{MINUS SIGN}") + text


def standing_in_words(standing: Standing, outcome: Outcome) -> str:
    is_above = standing.percentile(1) >= 50
    shares = (
        round(share if is_above else 100 - share) for share in map(standing.percentile, (1, 0))
    )
    liked, others = ({0: "none", 100: "all"}.get(share, f"{share}%") for share in shares)
    word = (standing.measure.more if is_above else standing.measure.less).capitalize()
    without, having = outcome.groups
    return f"{word} than in {liked} of the {having}, and {others} of the {without}."


def curve_in_words(curve: Curve, sections: Sections) -> str:
    sentences = []
    for name, line in curve.lines.items():
        high, low = (curve.shown.format(each) for each in (line.max(), line.min()))
        top, bottom = (_place(sections, at) for at in (int(line.argmax()), int(line.argmin())))
        said = f"highest {top} ({high}), lowest {bottom} ({low})"
        said = f"level throughout, at {high}" if high == low else said
        sentences.append(f"{name}: {said}" if len(curve.lines) > 1 else said)
    return " ".join(f"{each[0].upper()}{each[1:]}." for each in sentences)


def _place(sections: Sections, at: int) -> str:
    title = sections.titles[at]
    return f"in “{shortened(title, 50)}”" if sections.are_chapters else f"from {title} of the way"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def author_name(listed: str) -> str:
    """ "Jane Austen" from a catalogue's "Austen, Jane, 1775-1817". Any other form stays."""
    parts = [part.partition(" (")[0].strip() for part in listed.partition("|")[0].split(",")]
    names = [part for part in parts if not any(map(str.isdigit, part))]
    if not names or len(names) == len(parts):
        return listed
    return " ".join([*(name.removesuffix(f" {names[0]}") for name in names[1:2]), names[0]])
