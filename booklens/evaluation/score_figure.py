"""The scores as a figure: a row of plots for each section, and a plot for each metric."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from booklens.evaluation.results import Results
from booklens.evaluation.score_sections import ScoreRow, ScoreSection, sections
from booklens.progress import notes
from booklens.scoring.metrics import Estimate

_WIDTH = 6.8  # inches: two columns of text
_ROW, _CURVE, _ABOVE, _BELOW = 0.2, 1.3, 0.32, 0.42
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's
_MARKERS = "os^Dv<"  # so that print in grey loses nothing
_GREY = "#6b6f76"
_STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 8,
    "legend.frameon": False,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "booklens",
    "text.parse_math": False,
}


def draw_scores(path: Path, form: str, results: Results, caption: str, about: str) -> None:
    """`caption` and `about` go into the file's metadata, as a paper sets its own caption."""
    caption = _printable(caption)
    metadata: dict[str, dict[str, Any]] = {
        "svg": {"Title": caption, "Description": about, "Date": None},
        "pdf": {"Title": caption, "Subject": about, "CreationDate": None},
        "png": {"Title": caption, "Description": about},
    }
    with (
        matplotlib.style.context(["default", _STYLE]),
        warnings.catch_warnings(record=True) as said,
    ):
        warnings.simplefilter("always")
        _figure(results).savefig(path, format=form, dpi=300, metadata=metadata[form])
    if form != "svg" and any("missing from font" in str(each.message) for each in said):
        notes.warning("The figure's font lacks some letters of its labels. An .svg keeps them.")


def _figure(results: Results) -> Figure:
    """Laid out in inches, so that rows are evenly spaced and the bytes never vary."""
    books, target, parts = results[0].books, results[0].books.target, sections(results)
    labels = (_label(row.label) for section in parts for row in section.rows)
    measure = text_to_path.get_text_width_height_descent
    left = 0.2 + max(measure(each, FontProperties(), ismath=False)[0] for each in labels) / 72
    top = height = sum(_ABOVE + _height(section) + _BELOW for section in parts) + 0.2
    figure, scales = Figure((_WIDTH, height)), dict[str, Axes]()
    for at, section in enumerate(parts):
        letter = f"({chr(ord('a') + at)}) " if 1 < len(parts) <= 26 else ""
        title = _label(letter + section.title, 80)
        figure.text(0.05 / _WIDTH, (top - 0.16) / height, title, size=9, weight="bold")
        is_curve = section.name == "learning_curve"
        is_whole = not (is_curve or section.is_difference)
        metrics = target.shown_metrics(books.observed) if is_whole else target.compared_metrics
        bottom, gap = top - _ABOVE - _height(section), 0.55 if is_curve else 0.25
        step = (_WIDTH - 0.15 - left + gap) / len(metrics)
        for column, metric in enumerate(metrics):
            across = (left + column * step) / _WIDTH, (step - gap) / _WIDTH
            axes = figure.add_axes(
                (across[0], bottom / height, across[1], _height(section) / height)
            )
            if is_whole and scales.setdefault(metric, axes) is not axes:
                axes.sharex(scales[metric])
            draw = _curve if is_curve else _forest
            draw(axes, section, metric, target.title(metric), column == 0)
        top = bottom - _BELOW
    note = "Bars are 95% intervals. Baselines, in grey, read no text."
    figure.text(0.05 / _WIDTH, 0.07 / height, note, size=7, color=_GREY)
    return figure


def _height(section: ScoreSection) -> float:
    if section.name == "learning_curve":
        return _CURVE
    return _ROW * (len({row.label for row in section.rows}) + 0.2)


def _forest(axes: Axes, section: ScoreSection, metric: str, title: str, is_first: bool) -> None:
    labels = list(dict.fromkeys(row.label for row in section.rows))
    for row in (row for row in section.rows if metric in row.scores):
        estimate, place = row.scores[metric], labels.index(row.label)
        colour = _GREY if row.is_baseline else _COLOURS[0]
        axes.plot([estimate.low, estimate.high], [place] * 2, color=colour, linewidth=1.2)
        axes.plot(estimate.value, place, "o", color=colour, mfc="w" if row.is_baseline else colour)
    if section.is_difference:
        axes.axvline(0, color="black", linewidth=0.7, linestyle=":")
    axes.set_yticks(range(len(labels)), [_label(name) * is_first for name in labels])
    axes.set(
        ylim=(len(labels) - 0.4, -0.6), xlabel=f"gain in {title}" * section.is_difference or title
    )
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.grid(axis="x", color="#e6e6e6", linewidth=0.6)


def _curve(axes: Axes, section: ScoreSection, metric: str, title: str, is_first: bool) -> None:
    methods: dict[object, list[ScoreRow]] = {}
    for row in section.rows:
        methods.setdefault(row.keys["model"], []).append(row)
    for at, (method, rows) in enumerate(methods.items()):
        shift = 0.2 * (at - (len(methods) - 1) / 2) / len(methods)  # or the bars would overlap
        places = [place + shift for place in range(len(rows))]
        points: Sequence[Estimate] = [row.scores[metric] for row in rows]
        colour, marker = _COLOURS[at % len(_COLOURS)], _MARKERS[at % len(_MARKERS)]
        values = [point.value for point in points]
        axes.plot(places, values, marker=marker, color=colour, linewidth=1, label=str(method))
        axes.vlines(places, [p.low for p in points], [p.high for p in points], colour, linewidth=1)
        axes.set_xticks(range(len(rows)), [row.label for row in rows])
    axes.set(xlabel="opening sentences read", ylabel=title)
    axes.grid(axis="y", color="#e6e6e6", linewidth=0.6)
    if is_first and len(methods) > 1:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=len(methods), borderaxespad=0)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _label(text: str, most: int = 40) -> str:
    text = _printable(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
