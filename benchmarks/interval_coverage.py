"""How often the 95% intervals hold the true score, on simulated books.

A book has features, of which the first few differ between the classes. The true score of a model is
its score on 200,000 new books. After a cross-validation, the folds' models share 20,000 of them.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from scipy.special import expit, logit

import booklens
from booklens.evaluation.results import HeldOut, Result
from booklens.files import write_csv
from booklens.scoring import classification, metrics
from booklens.splits.folds import grouped_folds, splits, stratified_folds

SCORES = {
    "auc": metrics.auc,
    "accuracy": metrics.accuracy,
    "weighted_f1": metrics.weighted_f1,
    "average_precision": lambda labels, said, _: classification.average_precision(
        *((labels == 0, -said) if labels.mean() > 0.5 else (labels == 1, said))
    ),
    "calibration_error": metrics.calibration_error,
}
COLUMNS = [*SCORES, "mse", "baseline", "auc gain", "f1 gain", "gains", "mcnemar", "width"]


@dataclass(frozen=True)
class Case:
    """Books, and how they are scored.

    Attributes:
        authors: how many books each author wrote.
        liked: the share of liked books.
        signal: how many standard deviations part the classes, in the model's features.
        rival: the same, in the one feature of the baseline.
        alike: the chance that a book has its author's label, and the author's share of a feature.
        folds: 0 for one split, on which the models are fixed.
        sureness: what a fixed model's log-odds are multiplied by; 1 leaves it calibrated.
        odd: the share of books whose signal points to the wrong class.
    """

    authors: tuple[int, ...]
    liked: float = 0.5
    signal: float = 0.0
    rival: float = 0.0
    alike: float = 0.0
    folds: int = 0
    repeats: int = 1
    features: int = 100
    sureness: float = 1.0
    odd: float = 0.0


def single(books: int) -> tuple[int, ...]:
    return (1,) * books


UNEVEN = (20, 12, 8, 8, 6, 6, 4, 4, 4, *[2] * 14, *single(20))
CASES = {
    "3 books": Case(single(3), signal=1, rival=1),
    "8 books, well parted": Case(single(8), signal=3, rival=3),
    "20 books, no signal": Case(single(20)),
    "20 books": Case(single(20), signal=1.5, rival=1.5),
    "36 books, a real gain": Case(single(36), signal=2),
    "80 books, 95/5, no signal": Case(single(80), 0.05),
    "200 books, 95/5, no signal": Case(single(200), 0.05),
    "200 books, 95/5": Case(single(200), 0.05, 2, 2),
    "100 books, 95/5, a fifth misleading": Case(single(100), 0.05, 5, 5, odd=0.2),
    "290 books": Case(single(290), 0.35, 1.1, 1.1),
    "290 books, too sure": Case(single(290), 0.35, 1.1, 1.1, sureness=3),
    "2,000 books, too sure": Case(single(2000), 0.35, 2.5, 2.5, sureness=3),
    "4 authors of 20 books": Case((20,) * 4, signal=1, rival=1, alike=0.5),
    "12 authors of 8, no signal": Case((8,) * 12, alike=1),
    "30 authors of 4": Case((4,) * 30, signal=1, rival=1, alike=0.7),
    "uneven authors": Case(UNEVEN, signal=1, rival=1, alike=0.7),
    "one author of 40 in 120": Case((40, *single(80)), signal=1, rival=1, alike=0.7),
    "5 folds, 84 books, no signal": Case(single(84), folds=5),
    "5 folds, 84 books, a real gain": Case(single(84), signal=2, folds=5, features=30),
    "5 folds, 100 books, 95/5, no signal": Case(single(100), 0.05, folds=5),
    "5 folds, 200 books, 95/5, no signal": Case(single(200), 0.05, folds=5),
    "5 folds, 300 books": Case(single(300), 0.35, 1.5, 1.0, folds=5),
    "5 folds 3 times, 200 books, no signal": Case(single(200), folds=5, repeats=3),
    "10 folds, 120 books, no signal": Case(single(120), folds=10),
    "a fold a book, 40 books, no signal": Case(single(40), folds=40),
    "5 folds, 20 authors of 6, no signal": Case((6,) * 20, alike=1, folds=5),
    "5 folds, uneven authors, no signal": Case(UNEVEN, alike=0.7, folds=5),
    "5 folds, uneven authors": Case(UNEVEN, signal=2, rival=1, alike=0.7, folds=5, features=30),
}


def draw(case: Case, random: np.random.Generator) -> SimpleNamespace:
    """Books. Column 0 of the features is the baseline's, and column 1 has the model's signal."""
    author = np.repeat(np.arange(len(case.authors)), case.authors)
    count, columns = len(author), 1 + (case.features if case.folds else 1)

    def noise(*shape: int) -> np.ndarray:
        shared = random.normal(size=(len(case.authors), *shape))[author]
        return case.alike**0.5 * shared + (1 - case.alike) ** 0.5 * random.normal(size=shared.shape)

    theirs, own = (random.random(size) < case.liked for size in (len(case.authors), count))
    labels = np.where(random.random(count) < case.alike, theirs[author], own).astype(np.int64)
    features, signs = noise(columns), np.where(random.random((count, 2)) < case.odd, -1, 1)
    features[:, :2] += (labels - 0.5)[:, None] * signs * [case.rival, case.signal]
    ratings = 3.2 + 0.6 * labels + 0.25 * noise()
    return SimpleNamespace(author=author, labels=labels, features=features, ratings=ratings)


Predictor = Callable[[np.ndarray], np.ndarray]


def fixed(case: Case, column: int, signal: float) -> Predictor:
    slope = signal or 0.5
    return lambda x: expit(case.sureness * (slope * x[:, column] + logit(case.liked)))


def ridge(features: np.ndarray, labels: np.ndarray, columns: slice) -> Predictor:
    centre = features[:, columns].mean(0)
    table, weights = features[:, columns] - centre, np.zeros(features.shape[1])
    penalty = len(centre) * np.eye(len(centre))
    weights[columns] = np.linalg.solve(table.T @ table + penalty, table.T @ labels)
    base = (labels.sum() + 0.5) / (len(labels) + 1)
    return lambda x: expit(logit(base) + 4 * (x @ weights - centre @ weights[columns]))


def rounds(
    case: Case, books: SimpleNamespace, folds: np.ndarray | None
) -> Iterator[tuple[int, np.ndarray, list[Predictor]]]:
    """Each repeat's held-out rows, with the model and the baseline that predict them."""
    if folds is None:
        rows = np.arange(len(books.labels))
        yield 0, rows, [fixed(case, 1, case.signal), fixed(case, 0, case.rival)]
        return
    for repeat, assignment in enumerate(folds):
        for train, test in splits(assignment):
            known = books.features[train], books.labels[train]
            yield repeat, test, [ridge(*known, slice(1, None)), ridge(*known, slice(0, 1))]


def folds_of(case: Case, books: SimpleNamespace, random: np.random.Generator) -> np.ndarray | None:
    def once() -> np.ndarray:
        if max(case.authors) == 1:
            return stratified_folds(books.labels, case.folds, random)
        return grouped_folds(books.labels, books.author, case.folds, random)

    return np.array([once() for _ in range(case.repeats)]) if case.folds else None


def rating(probability: np.ndarray) -> np.ndarray:
    return 3.2 + 0.6 * probability


def simulate(case: Case, random: np.random.Generator) -> tuple[Result, Result, list]:
    """The results of the model and the baseline, and each fold's share of the books and models."""
    books = draw(case, random)
    folds, count = folds_of(case, books, random), len(books.labels)
    said, fitted = np.empty((2, case.repeats, count)), []
    for repeat, rows, models in rounds(case, books, folds):
        said[:, repeat, rows] = [model(books.features[rows]) for model in models]
        fitted.append((len(rows) / count / case.repeats, models))
    baselines = {"majority": np.zeros_like(said[1]), "control": said[1]}
    about = [str(at) for at in range(count)], [""] * count, books.labels, books.ratings, None
    held = HeldOut(*about, baselines, np.full_like(said[1], np.nan), None, folds, books.author)
    model, control = (
        Result("model", [], 0, held, each, rating(each), folds=folds) for each in said
    )
    return model, control, fitted


def true_scores(fitted: list, new: SimpleNamespace, flipped: bool) -> list[dict[str, float]]:
    """Of the model and the baseline. Each fold's models predict their share of the new books."""
    ends = np.cumsum([0, *(share for share, _ in fitted)]) * len(new.labels)
    parts = [slice(round(start), round(end)) for start, end in pairwise(ends)]
    found, once = [], np.ones((1, len(new.labels)))
    for at in range(2):
        said = [
            models[at](new.features[part]) for part, (_, models) in zip(parts, fitted, strict=True)
        ]
        pooled = np.concatenate(said)
        scores = {name: metric(new.labels, pooled, once)[0] for name, metric in SCORES.items()}
        scores["mse"] = np.mean((new.ratings - rating(pooled)) ** 2)
        if flipped:  # the sample's rarer class is the commoner one, so it is another score
            del scores["average_precision"]
        found.append(scores)
    return found


def coverage(case: Case, runs: int, seed: int = 0) -> dict[str, float]:
    """The share of the runs in which each interval held the truth, and the others of COLUMNS."""
    random, seen, truths = np.random.default_rng(seed), defaultdict(list), {}
    new = draw(replace(case, authors=single(20_000 if case.folds else 200_000)), random)
    for _ in range(runs):
        model, control, fitted = simulate(case, random)
        flipped = (model.books.labels.mean() > 0.5) != (new.labels.mean() > 0.5)
        if case.folds or flipped not in truths:
            truths[flipped] = true_scores(fitted, new, flipped)
        truth, rival = (dict(each) for each in truths[flipped])
        if not case.signal:
            truth["auc"] = 0.5
        if not case.rival:
            rival["auc"] = 0.5
        if case.signal and case.sureness == 1 and not (case.folds or case.odd):
            truth["calibration_error"] = 0.0
        difference = model.against(control)
        pairs = {name: (model.scores[name], value) for name, value in truth.items()} | {
            "baseline": (control.scores["auc"], rival["auc"]),
            "auc gain": (difference.auc, truth["auc"] - rival["auc"]),
            "f1 gain": (difference.weighted_f1, truth["weighted_f1"] - rival["weighted_f1"]),
        }
        for name, (estimate, value) in pairs.items():
            if np.isfinite(estimate.value):
                seen[name].append(estimate.low <= value <= estimate.high)
        seen["gains"].append(" gains over" in model.verdict)
        seen["mcnemar"].append(difference.mcnemar_p < 0.05)
        if np.isfinite(model.scores["auc"].value):
            seen["width"].append(model.scores["auc"].high - model.scores["auc"].low)
    return {name: float(np.mean(each)) for name, each in seen.items()}


def write_books(folder: Path, authors: np.ndarray, random: np.random.Generator) -> None:
    """Books of random words, in which each author has favourites."""
    words = ["".join(random.choice(list("abcdefghilmnoprstu"), 6)) for _ in range(400)]
    habits = random.dirichlet(np.ones(len(words)), authors.max() + 1)
    for at, author in enumerate(authors):
        sentences = random.choice(words, (random.integers(40, 80), 10), p=habits[author])
        text = " ".join(f"The {' '.join(each)} and it was so." for each in sentences)
        (folder / f"{at}.txt").write_text(text, encoding="utf-8")


def through_evaluate(authors: np.ndarray, liked: float, runs: int) -> dict[str, float]:
    """The share of `booklens.evaluate`'s runs that go wrong, with labels dealt out by author."""
    random, seen = np.random.default_rng(0), defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        folder, count = Path(name), authors.max() + 1
        write_books(folder, authors, random)
        for run in range(runs):
            labels = random.permutation(np.arange(count) < liked * count)[authors].astype(int)
            rows = [
                (
                    f"{at}.txt",
                    f"Writer {author}",
                    labels[at],
                    "abc"[author % 3],
                    random.normal(),
                    "train",
                )
                for at, author in enumerate(authors)
            ]
            write_csv(
                folder / "books.csv", ("path", "author", "label", "genre", "noise", "split"), rows
            )
            if not run:
                booklens.extract(folder, "unigram", isolate=False)
            (result,) = booklens.evaluate(folder, group_by="author", controls="noise", seed=run)
            for who, scores in {
                "model": result.scores,
                "control": result.baselines["noise"],
            }.items():
                seen[f"{who}'s interval excludes 0.5"].append(
                    not scores["auc"].low <= 0.5 <= scores["auc"].high
                )
                seen[f"{who}'s mean AUC"].append(scores["auc"].value)
            seen["gains"].append(" gains over" in result.verdict)
    return {name: round(float(np.mean(each)), 3) for name, each in seen.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--only", default="", help="only the cases with this in their name")
    parser.add_argument("--evaluate", action="store_true", help="run the default method on texts")
    arguments = parser.parse_args()
    if arguments.evaluate:
        print("120 books, 95/5:", through_evaluate(np.arange(120), 0.05, arguments.runs))
        print("20 authors of 6:", through_evaluate(np.arange(120) // 6, 0.5, arguments.runs))
        return
    print(f"| case | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    for name, case in CASES.items():
        if arguments.only in name:
            found = coverage(case, arguments.runs)
            cells = [f"{100 * found[column]:.1f}" for column in COLUMNS[:-1]]
            print(f"| {name} | {' | '.join(cells)} | {found['width']:.2f} |", flush=True)


if __name__ == "__main__":
    main()
