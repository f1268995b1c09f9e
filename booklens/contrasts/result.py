"""What `contrast` returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from booklens.contrasts.groups import in_words
from booklens.display import Displayed, TextTable
from booklens.errors import counted
from booklens.files import write_csv

if TYPE_CHECKING:
    import pandas as pd

LEVEL = 0.05
"""A finding has a q-value below this."""

_COLUMNS = [
    *("group", "modality", "feature", "effect", "low", "high", "p", "q", "books", "authors"),
    *("mean_in_group", "mean_in_rest", "examples"),
]
_PRINTED = 20  # rows, shared among the groups
_FEWEST_PRINTED = 5


@dataclass(frozen=True)
class Group:
    """The books that are set against the `rest`. Of a number, all of them, and `rest` is ""."""

    name: str
    rest: str
    books: int
    authors: int

    def __str__(self) -> str:
        return f"{self.name}, against {self.rest}" if self.rest else self.name


@dataclass(repr=False, eq=False)
class Contrast(Displayed):
    """What separates an outcome's groups. It prints as a summary, and `to_frame` has every test.

    Attributes:
        outcome: its name.
        unit: "authors" or "books".
        books, authors: how many were compared. Co-authors count as one.
        groups: each with its `name`, and its numbers of `books` and `authors`.
        taken_out: such as length, genre and the controls.
        notes: the warnings that were given on the way.
        provenance: the versions, the options and a digest of the corpus.
    """

    outcome: str
    unit: str
    books: int
    authors: int
    groups: Sequence[Group]
    taken_out: list[str]
    _table: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    provenance: Mapping[str, Any] = field(default_factory=dict)

    @property
    def findings(self) -> int:
        """How many tests have a q-value below 0.05."""
        return int((self._table["q"] < LEVEL).sum())

    def to_frame(self) -> pd.DataFrame:
        """A row for each group and feature, the smallest p first. The CSV file has the same."""
        texts = [" | ".join(map(str, each)) for each in self._table["examples"]]
        return self._table[_COLUMNS].assign(examples=texts)

    def shown(self) -> list[TextTable | str]:
        parts: list[TextTable | str] = [*summary(self)]
        counts = ["books", "authors"] if self.authors else ["books"]
        header = ["feature", "modality", "effect (95% interval)", "q", *counts]
        for group, rows in by_group(self):
            first = rows.head(max(_PRINTED // len(self.groups), _FEWEST_PRINTED))
            cells = [
                [visible(row["feature"]), row["modality"], effect_text(row), q_text(row["q"])]
                + [f"{row[name]:,}" for name in counts]
                for row in first.to_dict("records")
            ]
            parts += [f"A positive effect goes with “{group.name}”:", [header, *cells]]
        return [*parts, scale(self)]


def by_group(contrast: Contrast) -> list[tuple[Group, pd.DataFrame]]:
    table = contrast._table
    return [(group, table[table["group"] == group.name]) for group in contrast.groups]


def summary(contrast: Contrast) -> list[str]:
    """What was compared, and then what was found."""
    books, tests = counted(contrast.books, "book"), counted(len(contrast._table), "test")
    books += f" by {counted(contrast.authors, 'author')}" if contrast.authors else ""
    said = [
        f"Outcome: {contrast.outcome}. {books}, with {contrast.unit} as the unit, and "
        f"{in_words(contrast.taken_out)} taken out.",
        f"{counted(contrast.findings, 'finding')} with q < {LEVEL}, of {tests}. On average, at "
        f"most {LEVEL:.0%} of such findings are chance."
        if contrast.findings
        else f"No finding: of {tests}, none has q < {LEVEL}. Even the strongest could be chance.",
    ]
    if contrast.unit == "books" and 0 < contrast.authors < contrast.books:
        said.append("With books as the unit, one prolific author's habit can be a finding.")
    return said


def scale(contrast: Contrast) -> str:
    if contrast.groups[0].rest:
        return "An effect is the difference between the groups, in standard deviations."
    return "An effect is a standardised slope, which reads like a correlation."


def visible(name: str) -> str:
    """A feature's name, with the spaces at its ends shown."""
    return name.replace(" ", "␣") if name != name.strip() else name


def effect_text(row: Mapping[Any, Any]) -> str:
    return f"{row['effect']:+.2f} ({row['low']:+.2f} to {row['high']:+.2f})"


def q_text(q: float) -> str:
    return "<0.001" if q < 0.001 else f"{int(q * 1000) / 1000:.3f}"  # 0.0499 is still below 0.05


def as_json(contrast: Contrast) -> dict[str, Any]:
    rows = contrast._table[_COLUMNS].to_dict("records")
    about = {name: value for name, value in vars(contrast).items() if name != "_table"}
    return about | {
        "groups": list(map(vars, contrast.groups)),
        "findings": contrast.findings,
        "features": [row | {"examples": list(map(vars, row["examples"]))} for row in rows],
    }


def write_table(path: Path, contrast: Contrast) -> None:
    frame = contrast.to_frame()
    write_csv(path, _COLUMNS, zip(*(frame[name].tolist() for name in _COLUMNS), strict=True))
