"""Where the book stands: each measure's percentile rank among the training books."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from booklens.arrays import Floats
from booklens.extraction.extractor import Extractor
from booklens.model.model import Model
from booklens.model.norms import PERCENTILES, measured
from booklens.pages.report.formatting import axis_around
from booklens.pages.report.plugin_sections import left_out_on_error
from booklens.plugin.features import Vector
from booklens.plugin.registry import registry
from booklens.plugin.reporting import Measure
from booklens.targets.wording import Wording
from booklens.text.book import Book


@dataclass(frozen=True)
class RankedMeasure:
    """`percentiles` are those of `genre`'s books in each of the two `Wording.groups`."""

    measure: Measure
    value: float
    genre: str = ""
    percentiles: list[Floats] | None = None

    def percentile_rank(self, group: int) -> float:
        """How many in 100 of that group's books have a lower value, ties counting half."""
        assert self.percentiles is not None
        values = self.percentiles[group]
        tied = PERCENTILES[values == self.value]
        return float(tied.mean() if len(tied) else np.interp(self.value, values, PERCENTILES))

    def in_words(self, wording: Wording) -> str:
        is_above = self.percentile_rank(1) >= 50
        shares = (round(r if is_above else 100 - r) for r in map(self.percentile_rank, (0, 1)))
        outside, inside = (
            f"{ {0: 'none', 100: 'all'}.get(share, f'{share}%') } of the {books}"
            for share, books in zip(shares, wording.groups, strict=True)
        )
        word = self.measure.more if is_above else self.measure.less
        return f"{word.capitalize()} than in {inside}, and {outside}."

    def box_plot(self, earlier: list[RankedMeasure]) -> dict[str, Any]:
        """The places of each group's whiskers and box, and of a mark for each draft."""
        assert self.percentiles is not None
        ends = [np.interp([10, 25, 50, 75, 90], PERCENTILES, each) for each in self.percentiles]
        values = [each.value for each in (self, *earlier) if each.measure == self.measure]
        axis = axis_around(*values, *np.ravel(ends), margin=0.04)
        return {
            "boxes": [list(map(axis, each)) for each in ends],
            "medians": [each[2] for each in ends],
            "marks": list(map(axis, values)),
        }


class RankedMeasures(list[RankedMeasure]):
    """Those that have a value. The page also names the `undefined` ones, to show that none is 0."""

    def __init__(self) -> None:
        self.undefined: list[Measure] = []


def ranked_measures(model: Model, book: Book, genre: str, label: int) -> RankedMeasures:
    value_of = cache(lambda name: Extractor(registry().modalities[name], None)([book])[0])
    found = RankedMeasures()
    for measure in registry().report_parts_of(Measure):
        with left_out_on_error(measure.title):
            if isinstance(value := value_of(measure.modality), BaseException):
                raise value
            if np.isfinite(number := measured(measure, value)):
                measure.shown.format(number)  # so that a faulty format fails here
                norms = model.profile and model.profile.norms.percentiles(measure, genre, label)
                found.append(RankedMeasure(measure, number, *norms or ()))
            elif isinstance(value, Vector) and measure.feature in value.to_dict():
                found.undefined.append(measure)
    return found
