"""Scores as tables."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from booklens.cli.output import say, say_table

if TYPE_CHECKING:
    from booklens.evaluation.results import Result
    from booklens.scoring.metrics import Estimate

_METRICS = {"weighted_f1": "weighted F1", "accuracy": "accuracy", "auc": "AUC"}


def _row(name: str, scores: Mapping[str, Estimate]) -> list[str]:
    cells = (scores[metric] for metric in _METRICS)
    return [
        name,
        *(
            "undefined" if math.isnan(e.value) else f"{e.value:.3f} ({e.low:.3f}-{e.high:.3f})"
            for e in cells
        ),
    ]


def say_scores(results: Sequence[Result]) -> None:
    models = [_row(result.method, result.scores) for result in results]
    baselines = [_row(f"{name} baseline", scores) for name, scores in results[0].baselines.items()]
    say_table([["", *_METRICS.values()], *models, *baselines])
    say("In brackets: 95% intervals. The baselines read no text.")
    for result in results:
        if attention := result.mean_attention():
            shares = ", ".join(f"{name} {share:.2f}" for name, share in attention.items())
            say(f"\nMean attention of {result.method}: {shares}")


def say_attention_by_genre(result: Result) -> None:
    rows = [
        [genre, *(f"{share:.2f}" for share in result.mean_attention(genre).values())]
        for genre in sorted(set(result.genres))
    ]
    say_table([["attention", *result.plugins], *rows])
