"""Regression and multi-class scores: a book's year as a number, and as three periods.

The corpus needs a `year` column. Folds are by author, and the periods are the year's tertiles,
unless --cuts names the first years of the later two.
docs/results.md uses the classics corpus: 546 Project Gutenberg books, with Goodreads' years.
"""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import booklens

METHODS = "genre-kernel,svm-st,genre-attention"
METRICS = {
    "year": {"spearman": "Spearman", "r2": "R²", "mse": "MSE"},
    "period": {"accuracy": "accuracy", "macro_f1": "macro F1"},
}


def write_manifest(corpus: Path, folder: Path, since: float, cuts: list[float] | None) -> str:
    """List the books of `since` or later, with their periods. Gives a sentence on both."""
    books = pd.read_csv(corpus / "books.csv", dtype={"id": str})
    books = books[books.year >= since].copy()
    books["path"] = [(corpus / path).resolve() for path in books.path]
    names, edges = ["early", "middle", "late"], [-math.inf, *(cuts or ()), math.inf]
    books["period"] = (
        pd.cut(books.year, edges, right=False, labels=names)
        if cuts
        else pd.qcut(books.year, 3, names)
    )
    books.to_csv(folder / "books.csv", index=False)
    periods = "; ".join(
        f"{name}, {len(years)} from {years.min():.0f} to {years.max():.0f}"
        for name, years in books.groupby("period", observed=True).year
    )
    return f"{len(books)} books: {periods}."


def cell(metric: str, score) -> str:  # noqa: ANN001
    digits = 0 if metric == "mse" else 3
    return f"{score.value:.{digits}f} ({score.low:.{digits}f} to {score.high:.{digits}f})"


def table(results: booklens.Results, metrics: dict[str, str]) -> Iterator[str]:
    yield f"| model | {' | '.join(metrics.values())} |"
    yield "|---" * (len(metrics) + 1) + "|"
    rows = {f"`{result.method}`": result.scores for result in results}
    # Each metric has its own best baseline, and often they are the same.
    for best, _ in map(results[0].gain, metrics):
        rows[f"baseline: {best}"] = results[0].baselines[best]
    for name, scores in rows.items():
        yield f"| {name} | {' | '.join(cell(metric, scores[metric]) for metric in metrics)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder whose books.csv has a year column")
    parser.add_argument("--methods", default=METHODS)
    parser.add_argument(
        "--since", type=float, default=-math.inf, help="leave out older books, which are outliers"
    )
    parser.add_argument("--cuts", type=float, nargs=2, metavar="YEAR")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        print(write_manifest(given.corpus, Path(scratch), given.since, given.cuts), flush=True)
        booklens.extract(scratch).check()
        for target, metrics in METRICS.items():
            results = booklens.evaluate(scratch, given.methods, target=target, all_books=True)
            title = f"\nThe {target}, in {results[0].design}:\n"
            print(title, *table(results, metrics), sep="\n", flush=True)
