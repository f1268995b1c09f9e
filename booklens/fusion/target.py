"""What a model predicts: liking, the genre, or an outcome of the user's own."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from booklens.corpus.manifest import LABELS, is_blank, parse_number
from booklens.corpus.record import LIKED_FROM, Record, plain_name
from booklens.errors import CorpusError, TrainingError, UsageError, some, unknown
from booklens.scoring.metrics import Array, decide

_TOP = re.compile(r"top: ?(\d+(?:\.\d+)?) ?%")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


@dataclass(frozen=True)
class Target:
    """An outcome's column, and how its cells become classes.

    Attributes:
        cut: for a numeric column, the least value of class 1.
        genres: for the genre as target, the classes in order.
    """

    column: str = "label"
    cut: float | None = None
    genres: Sequence[str] = ()

    @classmethod
    def learned(cls, column: str, threshold: str | float | None, train: Sequence[Record]) -> Target:
        """The target, with its classes or its cut worked out on the training books."""
        cells = [_cell(record, column) for record in train]
        if column in ("label", "genre") and threshold is not None:
            raise UsageError("--threshold cuts a number. Name a numeric column with --target.")
        if column == "genre":
            return cls(column, genres=sorted(set(cells)))
        if threshold is None and all(plain_name(cell) in LABELS for cell in cells):
            return cls(column)
        numbers = _numbers(train, column)
        if threshold is None and column != "rating":
            raise UsageError(
                f"The column {column!r} holds numbers. Say where success begins with "
                "--threshold VALUE, --threshold median or --threshold top:20%."
            )
        return cls(column, _cut(numbers, str(LIKED_FROM if threshold is None else threshold)))

    @property
    def class_names(self) -> list[str]:
        if self.genres:
            return list(self.genres)
        if self.column == "label":
            return ["not liked", "liked"]
        if self.cut is None:
            return [f"{self.column}: no", f"{self.column}: yes"]
        return [f"{self.column} below {self.cut:g}", f"{self.column} at least {self.cut:g}"]

    def __str__(self) -> str:
        return "genre" if self.genres else self.class_names[1]

    def answers(self, probability: Array) -> list[tuple[float, int | str]]:
        """Each book's probability and predicted class, a genre by its name and with its own."""
        predicted = decide(probability).tolist()
        if not self.genres:
            return list(zip(probability.tolist(), predicted, strict=True))
        best = (
            probability.max(1)
            if probability.ndim == 2
            else np.maximum(probability, 1 - probability)
        )
        return list(zip(best.tolist(), (self.genres[number] for number in predicted), strict=True))

    def shown_class(self, predicted: int | str | None) -> int:
        """The class whose probability `answers` gives."""
        return list(self.genres).index(predicted) if isinstance(predicted, str) else 1

    def chance_of(self, probability: Array, shown: int) -> Array:
        if probability.ndim == 2:
            return probability[:, shown]
        return probability if shown else 1 - probability

    def relabelled(self, records: Sequence[Record]) -> list[Record]:
        """The books with this outcome as their label, and its number, if any, as their rating."""
        if self.column == "label":
            return list(records)
        if self.genres:
            # A genre that training lacks gets a number that no model predicts.
            numbers = {genre: number for number, genre in enumerate(self.genres)}
            return [
                replace(r, label=numbers.get(r.genre, len(numbers)), genre="", rating=None)
                for r in records
            ]
        if self.cut is None:
            labels = _parsed(
                records, self.column, lambda cell: LABELS[plain_name(cell)], "yes or no"
            )
            return [
                replace(r, label=int(y), rating=None) for r, y in zip(records, labels, strict=True)
            ]
        pairs = zip(records, _numbers(records, self.column), strict=True)
        return [replace(r, label=int(number >= self.cut), rating=number) for r, number in pairs]


def with_outcome(records: Sequence[Record], column: str) -> list[Record]:
    """The books whose cell in this column is filled."""
    if column not in ("label", "genre") and column not in records[0].columns:
        raise unknown(
            "target column", column, {"label", "genre", *filter(None, records[0].columns)}
        )
    found = [record for record in records if not is_blank(_cell(record, column))]
    if not found:
        raise TrainingError(
            f"No book has a {column}. Give books.csv a {column!r} column"
            + (" or a 'rating' column" if column == "label" else "")
            + ", or file the books as <genre>/<success or failure>/<book>."
        )
    return found


def _cell(record: Record, column: str) -> str:
    return str(
        {"label": record.label, "genre": record.genre}.get(column, record.columns.get(column))
    )


def _parsed(
    records: Sequence[Record], column: str, parse: Callable[[str], float], what: str
) -> list[float]:
    values, faults = [], []
    for record in records:
        try:
            values.append(parse(_cell(record, column)))
        except (KeyError, ValueError):
            faults.append(f"{record.id} has {_cell(record, column)!r}")
    if faults:
        raise CorpusError(f"The column {column!r} should hold {what}, but {some(faults, 10)}.")
    return values


def _numbers(records: Sequence[Record], column: str) -> list[float]:
    def parse(cell: str) -> float:
        # 1,250 copies and a mean of 1,250 stars cannot be told apart.
        if (column != "rating" and _THOUSANDS.fullmatch(cell)) or not np.isfinite(
            parse_number(cell)
        ):
            raise ValueError(cell)
        return parse_number(cell)

    return _parsed(records, column, parse, "yes or no, or numbers without thousands separators")


def _cut(numbers: Sequence[float], threshold: str) -> float:
    top = _TOP.fullmatch(
        "top:50%" if threshold.strip().lower() == "median" else threshold.strip().lower()
    )
    if top and 0 < float(top[1]) < 100:
        cut = float(np.quantile(numbers, 1 - float(top[1]) / 100))
        # Where most books share the least value, as with prizes, success begins above it.
        return max(cut, min((n for n in numbers if n > min(numbers)), default=cut))
    try:
        return parse_number(threshold)
    except ValueError:
        raise UsageError(
            f"A threshold is a number, 'median' or like 'top:20%', not {threshold!r}."
        ) from None
