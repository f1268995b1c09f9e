"""The plots of the explanation page."""

import textwrap
from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from booklens.arrays import Array
from booklens.pages.plotting import BLUE, GREY, ORANGE, new_figure, plot, short
from booklens.scoring.measuring import of_share
from booklens.targets.target import Target, number_text

_PALETTE = [*matplotlib.color_sequences["tab10"], *matplotlib.color_sequences["tab20b"]]


@plot
def attention_by_modality(attention: Array, inputs: Sequence[str]) -> tuple[Figure, str]:
    order, means = np.argsort(attention.mean(0)), attention.mean(0)
    figure = new_figure(0.9 + 0.32 * len(inputs))
    axes = figure.subplots()
    axes.barh([inputs[at] for at in order], means[order], color=BLUE, height=0.6)
    axes.hlines(
        range(len(inputs)), *np.percentile(attention[:, order], [10, 90], axis=0), color="black"
    )
    axes.set_xlabel("mean attention; the line spans the middle 80% of books")
    return figure, "Mean attention: " + ", ".join(
        f"{inputs[at]} {means[at]:.2f}" for at in order[::-1]
    )


@plot
def attention_by_genre(
    attention: Array, inputs: Sequence[str], genres: Sequence[str]
) -> tuple[Figure, str]:
    names = sorted(set(genres))
    table = np.array([attention[np.array(genres) == name].mean(0) for name in names])
    figure = new_figure(1.6 + 0.32 * len(inputs))
    axes = figure.subplots()
    axes.pcolormesh(table.T, cmap="Blues", vmin=0, vmax=table.max() * 1.7, edgecolor="white")
    labels = [textwrap.fill(short(name or "none"), 10) for name in names]
    axes.set_xticks(
        np.arange(len(names)) + 0.5, labels, fontsize=8.5, rotation=90 * (len(names) > 9)
    )
    axes.set_yticks(np.arange(len(inputs)) + 0.5, inputs)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    for (column, row), share in np.ndenumerate(table):
        axes.text(column + 0.5, row + 0.5, f"{share:.2f}", ha="center", va="center", fontsize=9)
    leaders = (f"{name} {inputs[row.argmax()]}" for name, row in zip(names, table, strict=True))
    return figure, f"The input with most attention in each genre: {', '.join(leaders)}"


@plot
def attention_by_book(
    attention: Array, inputs: Sequence[str], titles: Sequence[str]
) -> tuple[Figure, str]:
    """The books with the least and the most attention on each of the leading inputs."""
    leading = attention[:, np.argsort(-attention.mean(0))[:4]]
    rows = list(dict.fromkeys([*leading.argmax(0), *leading.argmin(0)]))
    figure = new_figure(max(1.2 + 0.34 * len(rows), 0.22 * len(inputs)))
    axes = figure.subplots()
    for at, name in enumerate(inputs):
        left, colour = attention[rows, :at].sum(1), _PALETTE[at % len(_PALETTE)]
        axes.barh(range(len(rows)), attention[rows, at], 0.6, left, label=name, color=colour)
    axes.set_yticks(range(len(rows)), [short(titles[row]) for row in rows])
    axes.set_xlabel("attention")
    figure.legend(loc="outside right upper", fontsize=8.5)
    leaders = (f"{titles[row]}: {inputs[attention[row].argmax()]}" for row in rows)
    return figure, f"The input with most attention for single books. {'; '.join(leaders)}"


@plot
def map_of_books(places: Array, groups: dict[str, Sequence[str]]) -> tuple[Figure, str]:
    figure = new_figure(5.2 if len(groups) > 1 else 5.6)
    for axes, (title, names) in zip(
        figure.subplots(1, len(groups), squeeze=False)[0], groups.items(), strict=True
    ):
        distinct = sorted(set(names))
        colours = [BLUE, ORANGE] if len(distinct) == 2 else _PALETTE
        for at, name in enumerate(distinct):
            own = places[np.array(names) == name]
            colour = colours[at % len(colours)]
            axes.scatter(
                own[:, 0],
                own[:, 1],
                s=9,
                color=colour,
                alpha=0.8,
                linewidths=0,
                label=short(name or "none"),
            )
        axes.set_title(title)
        axes.set_axis_off()
        axes.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            ncols=1 if max(map(len, distinct)) > 30 else 2,
            fontsize=8,
            markerscale=2,
            columnspacing=0.4,
            handletextpad=0,
        )
    return (
        figure,
        f"A map of {len(places)} books, similar ones close, coloured {' and '.join(groups)}",
    )


@plot
def calibration(
    probability: Array, happened: Array, outcome: str, clusters: Array | None = None
) -> tuple[Figure, str]:
    clusters = np.arange(len(happened)) if clusters is None else clusters
    groups = np.array_split(
        np.argsort(probability), min(len(probability), np.clip(len(probability) // 25, 3, 10))
    )
    said = [probability[g].mean() for g in groups]
    seen, low, high = np.array([astuple(of_share(happened[g], clusters[g])) for g in groups]).T
    figure = new_figure(4, 4.6)
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1)
    axes.vlines(said, low, high, color=BLUE, alpha=0.5)
    axes.plot(said, seen, "o-", color=BLUE)
    axes.set(
        xlabel="predicted probability",
        ylabel=f"share {short(outcome)}",
        xlim=(0, 1),
        ylim=(0, 1.02),
    )
    pairs = (f"{a:.2f} against {b:.2f}" for a, b in zip(said, seen, strict=True))
    return figure, f"Predicted against observed shares: {', '.join(pairs)}"


@plot
def predicted_against_true(predicted: Any, true: Array, target: Target) -> tuple[Figure, str]:
    """On the scale of the scores. Outliers are drawn at the edge, or they would crowd the rest."""
    x, y = target.scaled(predicted), target.scaled(true)
    low, high = np.quantile(y, [0.05, 0.95])
    ends = np.clip([y.min(), y.max()], low - (high - low) / 2, high + (high - low) / 2)
    low, high = min(ends[0], x.min()), max(ends[1], x.max())
    is_far = (y < low) | (y > high)
    figure = new_figure(4.4, 4.8)
    axes = figure.subplots()
    axes.plot([low, high], [low, high], color=GREY, linestyle="--", linewidth=1)
    axes.scatter(x[~is_far], y[~is_far], s=12, color=BLUE, alpha=0.7, linewidths=0)
    if is_far.any():
        axes.scatter(
            x[is_far], y[is_far].clip(low, high), 16, ORANGE, marker="x", label="beyond the edge"
        )
        figure.legend(loc="outside upper right", fontsize=8.5)
    if not np.array_equal(y, true):  # a log scale
        powers = np.array([0, *10.0 ** np.arange(-12, 16)])
        ticks = powers[(powers >= true[true != 0].min() / 10) | (powers == 0)]
        ticks = ticks[(target.scaled(ticks) >= low) & (target.scaled(ticks) <= high)]
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(target.scaled(ticks), [f"{tick:,.12g}" for tick in ticks], fontsize=8)
    name = short(target.number_name)
    axes.set(xlabel=f"predicted {name}", ylabel=f"true {name}")
    spans = (
        f"{number_text(each.min())} to {number_text(each.max())}" for each in (predicted, true)
    )
    return figure, f"Predicted against true {name}: from {', and from '.join(spans)}"
