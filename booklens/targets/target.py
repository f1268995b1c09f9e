"""What a model predicts: liking, the genre, or an outcome of the user's own."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from booklens.arrays import Array
from booklens.corpus.cells import is_blank, label_of
from booklens.corpus.columns import Columns, cells_in, values_in
from booklens.corpus.numerals import AmbiguityError, Numeral, read_among
from booklens.corpus.record import LIKED_FROM, Record
from booklens.errors import TrainingError, UsageError, unknown
from booklens.scoring.metrics import decide

_TOP = re.compile(r"top ?: ?(.+%)")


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
        if column in ("label", "genre") and threshold is not None:
            raise UsageError("--threshold cuts a number. Name a numeric column with --target.")
        if column == "label":
            return cls()
        role = Columns.of(train).role(column)
        if threshold is None and column != "genre":
            if all(label_of(cell) is not None for cell in cells_in(train, column)):
                return cls(column)
            threshold = LIKED_FROM if role == "rating" else None
        if threshold is None and role == "genre":
            return cls("genre", genres=sorted({record.genre for record in train}))
        numbers = _numbers(train, column)
        if threshold is None:
            raise UsageError(
                f"The column {column!r} holds numbers. Say where success begins with "
                "--threshold VALUE, --threshold median or --threshold top:20%."
            )
        return cls(column, _cut(numbers, threshold, Columns.of(train).mark(column)))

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
        if self.column == "label" or not records:
            return list(records)
        if self.genres:
            # A genre that training lacks gets a number that no model predicts.
            numbers = {genre: number for number, genre in enumerate(self.genres)}
            return [
                replace(r, label=numbers.get(r.genre, len(numbers)), genre="", rating=None)
                for r in records
            ]
        records = _without_input(records, Columns.of(records).role(self.column))
        if self.cut is None:
            answers = {cell: label_of(cell) for cell in cells_in(records, self.column)}
            known = {cell: answer for cell, answer in answers.items() if answer is not None}
            labels = values_in(records, self.column, known, "yes or no")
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
            + ", or file the books as <genre>/<success or failure>/<book>. Another outcome, "
            "such as ratings on a scale other than 1 to 5, needs --target COLUMN."
        )
    return found


def _cell(record: Record, column: str) -> str:
    return str(
        {"label": record.label, "genre": record.genre}.get(column, record.columns.get(column))
    )


def _without_input(records: Sequence[Record], role: str) -> Sequence[Record]:
    """An outcome whose column is also the genre or the author must not predict itself."""
    if role == "genre":
        return [replace(record, genre="") for record in records]
    if role == "author":
        return [replace(record, source=replace(record.source, author="")) for record in records]
    return records


def _numbers(records: Sequence[Record], column: str) -> list[float]:
    return values_in(records, column, Columns.of(records).numbers(column), "yes or no, or numbers")


def _cut(numbers: Sequence[float], threshold: str | float, mark: str | None) -> float:
    """`mark` is the decimal mark that the numbers were typed with, if they show one."""
    if not isinstance(threshold, str) and np.isfinite(threshold):
        return float(threshold)
    typed = str(threshold).strip()
    top = _TOP.fullmatch("top:50%" if typed.lower() == "median" else typed.lower())
    numeral = Numeral.of(top[1] if top else typed)
    if numeral is None or (top and not 0 < numeral.as_decimal < 1):
        raise UsageError(f"A threshold is a number, 'median' or like 'top:20%', not {typed!r}.")
    if top:
        cut = float(np.quantile(numbers, 1 - float(numeral.as_decimal)))
        # Where most books share the least value, as with prizes, success begins above it.
        least = min(numbers)
        return max(cut, min((n for n in numbers if n > least), default=cut))
    try:
        return read_among(numeral, numbers, mark)
    except AmbiguityError as error:
        raise UsageError(f"The threshold {error}.") from None
