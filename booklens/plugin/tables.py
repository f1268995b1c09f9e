"""Published results, as a plugin offers them to `booklens reproduce`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Cell:
    """One published score, and the experiment that reproduces it.

    Attributes:
        row, column: its place in the paper's table.
        published: the paper's score, on a scale of 0 to 1, or an MSE.
        method, options, target: the method's name, its options, and the outcome to predict.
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
    """A paper's table of results.

    Attributes:
        title, note: its heading, and a remark on how booklens's experiment differs.
        cells: its scores.
    """

    title: str
    cells: Sequence[Cell]
    note: str = ""
