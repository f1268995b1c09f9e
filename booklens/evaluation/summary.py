"""Scores as tables, and what they mean in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from booklens.display import TextTable
from booklens.scoring.metrics import Estimate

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


def finding(gain: Estimate) -> str:
    return "gains" if gain.low > 0 else "shows no clear gain" if gain.value > 0 else "gains nothing"


def _rows(corner: str, rows: Mapping[str, Scores], metrics: Sequence[str]) -> TextTable:
    body = [
        [name, *(scores.get(metric, "") for metric in metrics)] for name, scores in rows.items()
    ]
    return [[corner, *(_TITLES[metric] for metric in metrics)], *body]


def scores(results: Sequence[Result]) -> list[TextTable | str]:
    first, labels = results[0], results[0].books.labels
    metrics = ["weighted_f1", "accuracy", "auc"]
    sentences = ["In brackets: 95% intervals. The baselines read no text."]
    if "average_precision" in first.scores and not _RARE < labels.mean() < 1 - _RARE:
        metrics.append("average_precision")
    if any("mse" in result.scores for result in results):
        metrics.append("mse")
        sentences.append("The majority baseline's MSE is that of predicting the mean.")
    sentences += [str(first.books.authorship)] if first.books.authorship else []
    sentences += [result.verdict for result in results]
    for result in results:
        if len(attention := result.mean_attention) > 1:
            shares = ", ".join(f"{name} {share:.2f}" for name, share in attention.items())
            sentences.append(f"Mean attention of {result.method}: {shares}")
    rows = {result.method: result.scores for result in results}
    rows |= {f"{name} baseline": each for name, each in first.baselines.items()}
    return [_rows("", rows, metrics), *sentences]


def _differences(corner: str, differences: Mapping[str, Difference]) -> TextTable:
    rows = [
        [name, each.weighted_f1.signed(), each.auc.signed(), f"{each.mcnemar_p:.3f}"]
        for name, each in differences.items()
    ]
    return [[corner, "weighted F1", "AUC", "McNemar's p"], *rows]


def details(results: Sequence[Result]) -> list[TextTable | str]:
    """Paired differences, ablations and learning curves, where there are any."""
    pairs = {f"{a.method} over {b.method}": a.against(b) for a, b in combinations(results, 2)}
    tables: list[TextTable | str] = [_differences("paired difference", pairs)]
    for result in results:
        tables.append(_differences(f"what each adds to {result.method}", result.ablation))
        too_few = result.books.sample.too_few
        tables += [
            f"No verdict on what {name} adds to {result.method}: {too_few}."
            if too_few
            else f"With {name}, {result.method} {finding(each.auc)}."
            for name, each in result.ablation.items()
        ]
        if result.curve:
            rows = {str(n): each.scores for n, each in [*result.curve.items(), ("all", result)]}
            tables.append(_rows(f"sentences read by {result.method}", rows, ["weighted_f1", "auc"]))
    return [table for table in tables if len(table) > 1]


def by_genre(result: Result) -> list[TextTable | str]:
    parts = result.by_genre
    rows: list[list[object]] = [
        [result.method, "books", "weighted F1", "accuracy", "AUC", "baseline accuracy"]
    ]
    for genre, part in parts.items():
        own = (part.scores[metric] for metric in ("weighted_f1", "accuracy", "auc"))
        baseline = part.baselines.get("genre", part.baselines["majority"])["accuracy"]
        rows.append([genre or "none", len(part.books.ids), *own, f"{baseline.value:.3f}"])
    mean = sum(part.scores["accuracy"].value for part in parts.values()) / len(parts)
    return [rows, f"Mean accuracy over the genres: {mean:.3f}"]


def attention_by_genre(result: Result) -> TextTable:
    rows = [
        [genre, *(f"{share:.2f}" for share in part.mean_attention.values())]
        for genre, part in result.by_genre.items()
    ]
    return [["attention", *result.plugins], *rows]
