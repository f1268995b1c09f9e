"""Where things go in a report's charts, in percent. The page draws them, so its text stays text."""

from dataclasses import dataclass

import numpy as np

from booklens.arrays import Floats
from booklens.assessment.assessment import Curve, Standing
from booklens.assessment.course import Sections
from booklens.model.norms import PERCENTILES


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def around(cls, *values: float, margin: float = 0.08) -> "Scale":
        low, high = min(values), max(values)
        room = margin * (high - low) or 1.0
        return cls(low - room, high + room)

    def __call__(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)


@dataclass(frozen=True)
class Strips:
    """For each class, the 10th, 25th, 50th, 75th and 90th percentile; and the drafts' marks."""

    classes: list[list[float]]
    medians: list[float]
    marks: list[float]


def strips(standing: Standing, earlier: Standing | None) -> Strips:
    assert standing.spreads is not None
    ends = [np.interp([10, 25, 50, 75, 90], PERCENTILES, each) for each in standing.spreads]
    values = [each.value for each in (standing, earlier) if each]
    scale = Scale.around(*values, *np.ravel(ends), margin=0.04)
    places = [list(map(scale, each)) for each in ends]
    return Strips(places, [each[2] for each in ends], list(map(scale, values)))


@dataclass(frozen=True)
class Lines:
    """SVG `points` by name, the earlier draft's too; where sections begin; and labelled levels."""

    points: dict[str, str]
    earlier: dict[str, str]
    starts: list[float]
    levels: dict[float, str]


def lines(curve: Curve, sections: Sections, earlier: tuple[Curve, Sections] | None) -> Lines:
    drafts = [(curve, sections), *([earlier] if earlier else [])]
    values = np.concatenate([line for each, _ in drafts for line in each.lines.values()])
    low, high = float(values.min()), float(values.max())
    scale = Scale.around(low, high, margin=0.1)
    now, *before = (
        {name: _points(line, parts, scale) for name, line in each.lines.items()}
        for each, parts in drafts
    )
    zero = [0.0] if low < 0 < high and 25 < scale(0) < 75 else []
    levels = {100 - scale(at): curve.shown.format(at) if at else "0" for at in (low, *zero, high)}
    starts = np.round(100 * sections.bounds[1:-1] / sections.bounds[-1], 2).tolist()
    return Lines(now, before[0] if before else {}, starts, levels)


def _points(line: Floats, sections: Sections, scale: Scale) -> str:
    middles = 50 * (sections.bounds[1:] + sections.bounds[:-1]) / sections.bounds[-1]
    return " ".join(f"{x:.2f},{100 - scale(y):.2f}" for x, y in zip(middles, line, strict=True))
