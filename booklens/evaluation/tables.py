"""Scores and their differences, as tables and in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from booklens.display import TextTable
from booklens.scoring.metrics import Estimate
from booklens.targets.target import Target

Scores = dict[str, Estimate]


@dataclass(frozen=True)
class Difference:
    """How far one model is ahead of another on the same books. What does not apply is None.

    Attributes:
        against: the other model's method.
        weighted_f1, macro_f1, auc, spearman, r2: the gain in each score, as an `Estimate`.
        mcnemar_p: from the first repeat alone, since repeats are not independent.
    """

    against: str
    weighted_f1: Estimate | None = None
    auc: Estimate | None = None
    mcnemar_p: float | None = None
    macro_f1: Estimate | None = None
    spearman: Estimate | None = None
    r2: Estimate | None = None

    @property
    def scores(self) -> Scores:
        """Those that apply, by name."""
        return {name: each for name, each in vars(self).items() if isinstance(each, Estimate)}


def finding(gain: Estimate) -> str:
    return "gains" if gain.low > 0 else "shows no clear gain" if gain.value > 0 else "gains nothing"


def score_table(
    target: Target, corner: str, rows: Mapping[str, Scores], metrics: Sequence[str]
) -> TextTable:
    body = [[name, *(each.get(metric, "") for metric in metrics)] for name, each in rows.items()]
    return [[corner, *map(target.title, metrics)], *body]


def difference_table(target: Target, corner: str, rows: Mapping[str, Difference]) -> TextTable:
    metrics, has_p = target.compared_metrics, any(d.mcnemar_p is not None for d in rows.values())
    body = [
        [name, *(each.scores[metric].signed() for metric in metrics)]
        + ([f"{each.mcnemar_p:.3f}"] if has_p else [])
        for name, each in rows.items()
    ]
    return [[corner, *map(target.title, metrics), *["McNemar's p"] * has_p], *body]
