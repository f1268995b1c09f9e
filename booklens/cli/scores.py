"""Scores as tables, and what they mean in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from booklens.cli.output import say, say_table

if TYPE_CHECKING:
    from booklens.evaluation.results import Difference, Result, Scores

_TITLES = {
    "weighted_f1": "weighted F1",
    "accuracy": "accuracy",
    "auc": "AUC",
    "average_precision": "average precision",
    "mse": "MSE",
}
_RARE = 0.25


def _say_rows(corner: str, rows: Mapping[str, Scores], metrics: Sequence[str]) -> None:
    body = [
        [name, *(scores.get(metric, "") for metric in metrics)] for name, scores in rows.items()
    ]
    say_table([[corner, *(_TITLES[metric] for metric in metrics)], *body])


def say_scores(results: Sequence[Result]) -> None:
    first, labels = results[0], results[0].books.labels
    metrics = ["weighted_f1", "accuracy", "auc"]
    if "average_precision" in first.scores and not _RARE < labels.mean() < 1 - _RARE:
        metrics.append("average_precision")
    if any("mse" in result.scores for result in results):
        metrics.append("mse")
    rows = {result.method: result.scores for result in results}
    _say_rows(
        "", rows | {f"{name} baseline": each for name, each in first.baselines.items()}, metrics
    )
    say("In brackets: 95% intervals. The baselines read no text.")
    if "mse" in metrics:
        say("The majority baseline's MSE is that of predicting the mean.")
    say()
    for result in results:
        say(result.verdict)
    for result in results:
        if attention := result.mean_attention:
            shares = ", ".join(f"{name} {share:.2f}" for name, share in attention.items())
            say(f"Mean attention of {result.method}: {shares}")


def _say_differences(corner: str, differences: Mapping[str, Difference]) -> None:
    rows = [
        [name, each.weighted_f1.signed(), each.auc.signed(), f"{each.mcnemar_p:.3f}"]
        for name, each in differences.items()
    ]
    if rows:
        say()
        say_table([[corner, "weighted F1", "AUC", "McNemar's p"], *rows])


def say_comparisons(results: Sequence[Result]) -> None:
    pairs = {f"{a.method} over {b.method}": a.against(b) for a, b in combinations(results, 2)}
    _say_differences("paired difference", pairs)


def say_ablation(result: Result) -> None:
    _say_differences(f"what each adds to {result.method}", result.ablation)


def say_curve(result: Result) -> None:
    if result.curve:
        say()
        rows = {str(sentences): each.scores for sentences, each in result.curve.items()}
        _say_rows(
            f"sentences read by {result.method}",
            rows | {"all": result.scores},
            ["weighted_f1", "auc"],
        )


def say_by_genre(result: Result) -> None:
    parts = result.by_genre
    rows = []
    for genre, part in parts.items():
        scores = (part.scores[metric] for metric in ("weighted_f1", "accuracy", "auc"))
        baseline = part.baselines.get("genre", part.baselines["majority"])["accuracy"]
        rows.append([genre or "none", len(part.books.ids), *scores, f"{baseline.value:.3f}"])
    say()
    say_table(
        [[result.method, "books", "weighted F1", "accuracy", "AUC", "baseline accuracy"], *rows]
    )
    mean = sum(part.scores["accuracy"].value for part in parts.values()) / len(parts)
    say(f"Mean accuracy over the genres: {mean:.3f}")


def say_attention_by_genre(result: Result) -> None:
    rows = [
        [genre, *(f"{share:.2f}" for share in part.mean_attention.values())]
        for genre, part in result.by_genre.items()
    ]
    say_table([["attention", *result.plugins], *rows])
