"""Held-out predictions as a CSV file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from booklens.evaluation.held_out import indexed
from booklens.evaluation.results import Result
from booklens.files import write_csv

_FIRST = ("id", "probability", "predicted", "method", "repeat", "fold")


def write_predictions(path: Path, results: Sequence[Result]) -> None:
    """A row a book; after a cross-validation, a row for each method and repeat as well."""
    rows = [row for result in results for row in _rows(result)]
    names = dict.fromkeys([*_FIRST, *rows[0], "true_rating"])
    header = [name for name in names if any(row.get(name) is not None for row in rows)]
    write_csv(path, header, ([row.get(name) for name in header] for row in rows))


def _rows(result: Result) -> Iterator[dict[str, Any]]:
    books = result.books
    truths = zip(books.observed.values.tolist(), books.ratings.tolist(), strict=True)
    observed = [(value, None if np.isnan(rating) else rating) for value, rating in truths]
    for repeat in range(1 if result.folds is None else len(result.folds)):
        prediction = indexed(result.prediction, repeat)
        for at, answer in enumerate(books.target.answers(prediction)):
            row = {"id": books.ids[at], **books.target.columns(answer), "true": observed[at][0]}
            if "rating" in row:
                row["true_rating"] = observed[at][1]
            if result.design:
                row["method"] = result.method
            if result.folds is not None:
                row |= {"repeat": repeat, "fold": result.folds[repeat, at]}
            yield row
