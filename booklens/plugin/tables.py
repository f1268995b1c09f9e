"""Published results, as a plugin offers them to `booklens reproduce`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Cell:
    """One published figure, and the experiment that answers to it.

    Attributes:
        published: on a scale of 0 to 1, or an MSE.
        plugins: the inputs, or none if booklens cannot run the experiment.
        metric: "weighted_f1", "accuracy" or "mse".
    """

    row: str
    column: str
    published: float
    method: str
    plugins: Sequence[str]
    options: Mapping[str, object] = field(default_factory=dict)
    metric: str = "weighted_f1"
    target: str = "label"


@dataclass(frozen=True)
class Table:
    title: str
    cells: Sequence[Cell]
    note: str = ""
