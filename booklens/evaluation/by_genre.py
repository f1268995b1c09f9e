"""A result as tables with a row for each genre."""

from math import isfinite
from statistics import fmean

from booklens.display import TextTable
from booklens.evaluation.results import Result


def scores_by_genre(result: Result) -> list[TextTable | str]:
    target, parts = result.books.target, result.by_genre
    metrics, plain = target.shown_metrics(result.books.observed), target.plain_metric
    title = target.title(plain)
    rows: list[list[object]] = [
        [result.method, "books", *map(target.title, metrics), f"baseline {title}"]
    ]
    for genre, part in parts.items():
        own = (part.scores.get(metric, "") for metric in metrics)
        baseline = part.baselines.get("genre", part.baselines[target.constant_name])[plain]
        rows.append([genre or "none", len(part.books.ids), *own, f"{baseline.value:.3f}"])
    values = list(filter(isfinite, (part.scores[plain].value for part in parts.values())))
    return [rows, *([f"Mean {title} over the genres: {fmean(values):.3f}"] if values else [])]


def attention_by_genre(result: Result) -> TextTable:
    rows = [
        [genre, *(f"{share:.2f}" for share in part.mean_attention.values())]
        for genre, part in result.by_genre.items()
    ]
    return [["attention", *result.plugins], *rows]
