"""Results as JSON and as CSV files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from booklens.evaluation.results import Difference, Result, Scores
from booklens.files import check_table_destination, write_csv

_ENDS = ["rating_low", "rating_high"]


def as_json(result: Result) -> dict[str, Any]:
    gains = {metric: result.gain(metric) for metric in ("weighted_f1", "auc")}
    return {
        "method": result.method,
        "plugins": list(result.plugins),
        "target": str(result.books.target),
        "n_train": result.n_train,
        **_scored(result),
        "gain": {
            **_flat({metric: gain for metric, (_, gain) in gains.items()}),
            "over": {metric: name for metric, (name, _) in gains.items()},
        },
        "attention": result.mean_attention or None,
        "options": list(result.options),
        "by_genre": {genre: _scored(part) for genre, part in result.by_genre.items() if genre},
        "comparisons": list(map(_difference, result.comparisons)),
        "ablation": {name: _difference(each) for name, each in result.ablation.items()},
        "learning_curve": [
            {"sentences": n, **_flat(each.scores)} for n, each in result.curve.items()
        ],
    }


def _scored(result: Result) -> dict[str, Any]:
    baselines = {name: _flat(scores) for name, scores in result.baselines.items()}
    return {"n_test": len(result.books.ids), **_flat(result.scores), "baselines": baselines}


def _difference(difference: Difference) -> dict[str, Any]:
    scores = {"weighted_f1": difference.weighted_f1, "auc": difference.auc}
    return {"against": difference.against, **_flat(scores), "mcnemar_p": difference.mcnemar_p}


def _flat(scores: Scores) -> dict[str, Any]:
    def number(value: float) -> float | None:
        return value if np.isfinite(value) else None

    intervals = {name: [number(each.low), number(each.high)] for name, each in scores.items()}
    return {**{name: number(each.value) for name, each in scores.items()}, "intervals": intervals}


def check_predictions_file(path: Path) -> None:
    check_table_destination(path, "id,probability,")


def write_predictions(path: Path, results: Sequence[Result]) -> None:
    """A row a book; after a cross-validation, a row for each method and repeat as well."""
    header = ["id", "probability", "predicted"]
    header += ["method", "repeat", "fold"] if any(r.folds is not None for r in results) else []
    header += ["rating"] if any(r.ratings is not None for r in results) else []
    header += _ENDS if any(r.rating_intervals is not None for r in results) else []
    write_csv(
        path, header, ([row.get(name) for name in header] for r in results for row in _rows(r))
    )


def _rows(result: Result) -> Iterator[dict[str, Any]]:
    for repeat, probabilities in enumerate(result.probabilities):
        for at, (probability, predicted) in enumerate(result.books.target.answers(probabilities)):
            ends = () if result.rating_intervals is None else result.rating_intervals[repeat, at]
            yield {
                **dict(zip(_ENDS, ends, strict=False)),
                "id": result.books.ids[at],
                "probability": probability,
                "predicted": predicted,
                "method": result.method,
                "repeat": repeat,
                "fold": None if result.folds is None else result.folds[repeat, at],
                "rating": None if result.ratings is None else result.ratings[repeat, at],
            }
