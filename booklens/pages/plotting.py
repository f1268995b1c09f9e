"""Plots as SVG inside a page. Each comes with a description for those who cannot see it."""

import base64
import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec

import matplotlib
from matplotlib.figure import Figure

Arguments = ParamSpec("Arguments")

BLUE, ORANGE, GREY = "#2b6a9b", "#d2691e", "#8a8f98"
_STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 10,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "booklens",
    "text.parse_math": False,  # a title with two dollar signs is no formula
}


@dataclass(frozen=True)
class Plot:
    name: str
    description: str
    svg: bytes

    @property
    def url(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"


def plot(draw: Callable[Arguments, tuple[Figure, str]]) -> Callable[Arguments, Plot]:
    @wraps(draw)
    def drawn(*arguments: Arguments.args, **options: Arguments.kwargs) -> Plot:
        # The browser sets the text, so a glyph that matplotlib's own font lacks is no fault.
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
            figure, description = draw(*arguments, **options)
            file = io.BytesIO()
            figure.savefig(
                file, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
            )
        return Plot(draw.__name__.replace("_", "-"), description, file.getvalue())

    return drawn


def new_figure(height: float, width: float = 7.5) -> Figure:
    return Figure((width, height), layout="constrained")


def short(text: str) -> str:
    printable = "".join(character for character in text if character.isprintable())
    return printable if len(printable) <= 38 else f"{printable[:37]}…"
