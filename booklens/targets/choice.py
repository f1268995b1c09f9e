"""Telling a column's kind of outcome from its cells."""

from collections import Counter
from collections.abc import Sequence

from booklens.corpus.cells import is_blank, label_of
from booklens.corpus.columns import Columns, are_numbers, cells_in, quantities_in
from booklens.corpus.record import LIKED_FROM, Record
from booklens.errors import TrainingError, UsageError, counted, unknown
from booklens.plugin.encoder import State
from booklens.progress import notes
from booklens.targets.binary import BinaryTarget
from booklens.targets.multiclass import MulticlassTarget, class_keys
from booklens.targets.numbers import cut_at, numbers_in
from booklens.targets.regression import RegressionTarget
from booklens.targets.target import Target

_NO_THRESHOLD = "none"
_MOST_TYPOS = 2  # of one spelling in a column of yes and no; more books make it a class
_LIKING = ("label", "labels", "liked", "is liked")


def labelled(records: Sequence[Record], column: str) -> list[Record]:
    """The books whose cell in this column is filled."""
    if column not in ("label", "genre") and column not in records[0].columns:
        names = {"label", "genre", *filter(None, records[0].columns)}
        raise unknown("target column", column, names)
    found = [record for record in records if has_outcome(record, column)]
    if not found:
        raise TrainingError(
            f"No book has a {column}. Give books.csv a {column!r} column"
            + (" or a 'rating' column" if column == "label" else "")
            + ", or file the books as <genre>/<success or failure>/<book>. Another outcome, "
            "such as ratings on a scale other than 1 to 5, needs --target COLUMN."
        )
    if unlabelled := len(records) - len(found):
        notes.warning(f"Leaving out {counted(unlabelled, 'book')} without a {column}.")
    return found


def has_outcome(record: Record, column: str) -> bool:
    if column == "label":
        return record.label is not None
    cell, role = record.columns.get(column, record.genre), Columns.of([record]).role(column)
    return not is_blank(cell) and (role != "author" or any(class_keys([cell], role)))


def target_for(
    column: str, threshold: str | float | None, records: Sequence[Record], train: Sequence[Record]
) -> Target:
    """Its kind is told from all the books; its classes, cut or scale from the training books."""
    if not train:
        raise TrainingError("Every labelled book is a test book. Mark some as 'train'.")
    table = Columns.of(train)
    is_uncut = threshold is None or str(threshold).strip().lower() == _NO_THRESHOLD
    if not is_uncut and column in ("label", "genre"):
        raise UsageError("--threshold cuts a number. Name a numeric column with --target.")
    if column == "label":
        header = table.header(column)
        return BinaryTarget(header="" if header in _LIKING else header)
    if threshold is not None and not is_uncut:
        cut = cut_at(threshold, numbers_in(train, column), table.mark(column))
        return BinaryTarget(column, cut)
    if table.role(column) == "rating" and threshold is None:
        return BinaryTarget(column, LIKED_FROM)
    if column != "genre" and _are_yes_or_no(cells_in(records, column)):
        return BinaryTarget(column)
    if table.role(column) in ("genre", "author") or quantities_in(records, column) is None:
        return MulticlassTarget.learned(column, records, train)
    return RegressionTarget.learned(column, numbers_in(train, column))


def _are_yes_or_no(cells: Sequence[str]) -> bool:
    """A few other words are taken for typing errors, which reading the column then names."""
    others = Counter(cell for cell in cells if label_of(cell) is None)
    if are_numbers(cells):  # counts, such as of prizes, may be mostly 0 and 1
        return not others
    return others.total() < len(cells) / 4 and max(others.values(), default=0) <= _MOST_TYPOS


def target_from_state(state: State) -> Target:
    """In a saved model, the key "genres" holds the names of any outcome's classes."""
    if state.get("kind") == "regression":
        return RegressionTarget(state["column"], state["cut"], state["log_unit"])
    if state["genres"]:
        return MulticlassTarget(state["column"], state["genres"])
    return BinaryTarget(state["column"], state["cut"], state.get("header", ""))
