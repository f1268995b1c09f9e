"""From the first page to the last: the passages' scores and the plugins' charts, by segment."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from booklens.arrays import Floats
from booklens.pages.report.formatting import axis_around
from booklens.pages.report.passages import ScoredPassages
from booklens.pages.report.plugin_sections import left_out_on_error
from booklens.pages.report.segments import Segments
from booklens.plugin.registry import registry
from booklens.plugin.reporting import Chart
from booklens.targets.wording import Wording
from booklens.text.book import Book


@dataclass(frozen=True)
class Curve:
    """A chart's lines, with a value for each segment."""

    title: str
    about: str
    lines: dict[str, Floats]
    shown: str
    segments: Segments

    def in_words(self) -> str:
        sentences = []
        for name, line in self.lines.items():
            high, low = map(self.shown.format, (line.max(), line.min()))
            top, bottom = map(self.segments.in_words, (int(line.argmax()), int(line.argmin())))
            said = f"highest {top} ({high}), lowest {bottom} ({low})"
            said = f"level throughout, at {high}" if high == low else said
            sentences.append(f"{name}: {said}" if len(self.lines) > 1 else said)
        return " ".join(f"{each[0].upper()}{each[1:]}." for each in sentences)

    def drawn(self, earlier: Curve | None) -> dict[str, Any]:
        """Each line's SVG points, and the earlier draft's; where segments begin; the levels."""
        drafts = [self, earlier] if earlier else [self]
        values = np.concatenate([line for each in drafts for line in each.lines.values()])
        low, high = float(values.min()), float(values.max())
        axis, bounds = axis_around(low, high, margin=0.1), self.segments.bounds

        def points(curve: Curve) -> list[str]:
            ends = curve.segments.bounds
            middles = 50 * (ends[1:] + ends[:-1]) / ends[-1]
            lines = (zip(middles, line, strict=True) for line in curve.lines.values())
            return [" ".join(f"{x:.2f},{100 - axis(y):.2f}" for x, y in line) for line in lines]

        levels = [low, 0.0, high] if low < 0 < high and 25 < axis(0) < 75 else [low, high]
        return {
            "points": points(self),
            "earlier": points(earlier) if earlier else [],
            "starts": np.round(100 * bounds[1:-1] / bounds[-1], 2).tolist(),
            "levels": {100 - axis(at): self.shown.format(at) if at else "0" for at in levels},
        }


def curves(
    book: Book, segments: Segments, passages: ScoredPassages | None, wording: Wording
) -> list[Curve]:
    found = []
    if passages:
        about = f"{wording.curve} 0 is this book's own average."
        line = {"score": segments.means(passages.scores, passages.middles)}
        found.append(Curve("The model's score", about, line, "{:+.1f}", segments))
    for chart in registry().report_parts_of(Chart):
        with left_out_on_error(chart.title):
            chart.shown.format(0.0)  # so that a faulty format fails here
            lines = {name: segments.means(line) for name, line in chart.lines(book).items()}
            if lines := {name: line for name, line in lines.items() if np.isfinite(line).all()}:
                found.append(Curve(chart.title, chart.about, lines, chart.shown, segments))
    return found
