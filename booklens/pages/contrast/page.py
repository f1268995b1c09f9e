"""Putting the page together: for each group a plot, the leading words, and the named features."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from booklens.contrasts import result
from booklens.contrasts.result import LEVEL, Contrast, Group
from booklens.contrasts.table import RATE_OF
from booklens.pages.plotting import BLUE, GREY, ORANGE, new_figure, plot, short
from booklens.pages.rendering import write_page
from booklens.targets.target import number_text

_PLOTTED = 8  # in each direction
_MOST_NAMED = 40


def write_contrast(path: Path, contrast: Contrast) -> None:
    write_page(
        path,
        "contrast/page.html",
        contrast=contrast,
        summary=result.summary(contrast),
        scale=result.scale(contrast),
        sections=[_section(*each) for each in result.by_group(contrast) if len(each[1])],
        level=LEVEL,
        rate_of=RATE_OF,
        visible=result.visible,
        effect_text=result.effect_text,
        q_text=result.q_text,
        number_text=number_text,
    )


def _section(group: Group, rows: pd.DataFrame) -> dict[str, Any]:
    words, named = rows[rows["is_counted"] & rows["is_leading"]], rows[~rows["is_counted"]]
    by_modality = words.groupby("modality", sort=False)
    return {
        "group": group,
        "findings": int((rows["q"] < LEVEL).sum()),
        "plot": strongest(group, rows) if rows["effect"].any() else None,
        "words": [(name, own.to_dict("records")) for name, own in by_modality],
        "named": named.head(_MOST_NAMED).to_dict("records"),
        "named_left_out": max(len(named) - _MOST_NAMED, 0),
    }


@plot
def strongest(group: Group, rows: pd.DataFrame) -> tuple[Figure, str]:
    """A forest plot, narrow enough for a phone."""
    sides = [rows[sign * rows["effect"] > 0].head(_PLOTTED) for sign in (1, -1)]
    shown = pd.concat(sides).sort_values("effect").to_dict("records")
    figure = new_figure(1.0 + 0.24 * len(shown), 4.8)
    axes = figure.subplots()
    axes.axvline(0, color=GREY, linewidth=1)
    for at, row in enumerate(shown):
        colour = BLUE if row["effect"] > 0 else ORANGE
        fill = colour if row["q"] < LEVEL else "white"
        axes.hlines(at, row["low"], row["high"], colour)
        axes.plot(row["effect"], at, "o", color=colour, markerfacecolor=fill)
    names = [result.visible(row["feature"]) for row in shown]
    labels = [
        f"{name} ({row['modality']})" if names.count(name) > 1 or not row["is_counted"] else name
        for name, row in zip(names, shown, strict=True)
    ]
    axes.set_yticks(range(len(shown)), list(map(short, labels)))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.set_xlabel("effect, in standard deviations")
    effects = (f"{name} {row['effect']:+.2f}" for name, row in zip(labels, shown, strict=True))
    return figure, f"The strongest effects for {group}: {', '.join(list(effects)[::-1])}"
