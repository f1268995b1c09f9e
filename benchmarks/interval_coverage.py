"""How often the 95% intervals hold the true score, on simulated books.

Cases with folds train a ridge regression in each fold; the others score fixed models on one split.
A model's true score is its score on 200,000 new books, or on 10,000 that the folds' models share.
The control is a baseline with a few features, and the dummy predicts the mean or the largest class.
Where there are authors, an author's books are alike in both outcome and features.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr, softmax, stdtrit

import booklens
from booklens.files import write_csv
from booklens.scoring import classification, measuring, metrics, regression
from booklens.scoring.sample import NumberSample, Sample
from booklens.splits.folds import grouped_folds, splits, stratified_folds

Predictor = Callable[[np.ndarray], np.ndarray]


class Books(NamedTuple):
    """`features` are the model's, and `control` the few of a baseline."""

    labels: np.ndarray
    features: np.ndarray
    control: np.ndarray


@dataclass(frozen=True)
class Case:
    """Books, and how they are scored. A subclass for each kind of outcome draws and scores them.

    Attributes:
        authors: how many books each author wrote.
        signal: the strength of the outcome in the model's features, in standard deviations.
        rival: the same, in the control's.
        alike: the chance that a book has its author's class, and the author's share of a variance.
        folds: 0 for one split, on which the models are fixed.
        features: how many the model has in a cross-validation. Most are noise.
    """

    authors: tuple[int, ...]
    signal: float = 0.0
    rival: float = 0.0
    alike: float = 0.0
    folds: int = 0
    repeats: int = 1
    features: int = 100

    sample = Sample
    verdict, chance, paired = "auc", 0.5, ("auc", "weighted_f1", "macro_f1")

    @property
    def author(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.authors)), self.authors)

    def noise(self, random: np.random.Generator, *shape: int) -> np.ndarray:
        shared = random.normal(size=(len(self.authors), *shape))[self.author]
        return self.alike**0.5 * shared + (1 - self.alike) ** 0.5 * random.normal(size=shared.shape)

    def books(self, labels: np.ndarray, clues: np.ndarray, random: np.random.Generator) -> Books:
        """`clues` is books by the informative features, before noise."""
        width = clues.shape[1]
        features = self.noise(random, self.features if self.folds else width)
        features[:, :width] += self.signal * clues
        return Books(labels, features, self.noise(random, width) + self.rival * clues)

    def strata(self, labels: np.ndarray) -> np.ndarray:
        return labels


def ridge(features: np.ndarray, outcomes: np.ndarray) -> Predictor:
    """Predicts how far an outcome is from the mean."""
    centre = features.mean(0)
    table, penalty = features - centre, len(centre) * np.eye(len(centre))
    weights = np.linalg.solve(table.T @ table + penalty, table.T @ outcomes)
    return lambda x: x @ weights - centre @ weights


@dataclass(frozen=True)
class Classes(Case):
    """Several classes, whose centres are random points in six dimensions.

    Attributes:
        skew: the exponent of the Zipf law of their sizes.
    """

    classes: int = 3
    skew: float = 0.0

    @property
    def shares(self) -> np.ndarray:
        return softmax(-self.skew * np.log1p(np.arange(self.classes)))

    @property
    def centres(self) -> np.ndarray:
        return np.random.default_rng(0).normal(0, 6**-0.5, (self.classes, 6))

    def labels(self, random: np.random.Generator) -> np.ndarray:
        theirs, own = (
            random.choice(len(self.shares), len(self.author), p=self.shares) for _ in "ab"
        )
        return np.where(random.random(len(own)) < self.alike, theirs[self.author], own)

    def draw(self, random: np.random.Generator) -> Books:
        labels = self.labels(random)
        return self.books(labels, self.centres[labels], random)

    def fixed(self, strength: float, new: np.ndarray, labels: np.ndarray) -> Predictor:
        centres = (strength or 0.5) * self.centres
        return lambda x: softmax(x @ centres.T - (centres**2).sum(1) / 2 + np.log(self.shares), 1)

    def fitted(self, features: np.ndarray, labels: np.ndarray) -> Predictor:
        members = np.eye(len(self.shares))[labels]
        prior, linear = np.log(members.sum(0) + 0.5), ridge(features, members)
        return lambda x: softmax(prior + len(prior) * linear(x), 1)

    def dummy(self, labels: np.ndarray) -> np.ndarray:
        return np.eye(len(self.shares))[self.shares.argmax()]

    def measured(self, sample: Sample, tables: np.ndarray, random: np.random.Generator) -> dict:
        return measuring.of_classes(sample, tables)

    def true_scores(self, labels: np.ndarray, table: np.ndarray) -> dict[str, float]:
        predicted = metrics.decide(table)
        return {"auc": classification.auc(labels, table).value} | {
            name: getattr(classification, name)(labels, predicted).value
            for name in ("accuracy", "weighted_f1", "macro_f1")
        }


@dataclass(frozen=True)
class TwoClasses(Classes):
    """Two classes, and a rating.

    Attributes:
        liked: the share of class 1, which is at most a half.
        sureness: what a fixed model's log-odds are multiplied by; 1 leaves it calibrated.
        misleading: the share of books whose features point to the wrong class.
    """

    liked: float = 0.5
    sureness: float = 1.0
    misleading: float = 0.0

    @property
    def shares(self) -> np.ndarray:
        return np.array([1 - self.liked, self.liked])

    def draw(self, random: np.random.Generator) -> Books:
        labels = self.labels(random)
        signs = np.where(random.random(len(labels)) < self.misleading, -1, 1)
        return self.books(labels, (signs * (labels - 0.5))[:, None], random)

    def fixed(self, strength: float, new: np.ndarray, labels: np.ndarray) -> Predictor:
        slope, prior = strength or 0.5, logit(self.liked)
        return lambda x: metrics.as_table(expit(self.sureness * (slope * x[:, 0] + prior)))

    def measured(self, sample: Sample, tables: np.ndarray, random: np.random.Generator) -> dict:
        found = measuring.of_two_classes(sample, tables)
        ratings = sample.labels + 0.4 * self.noise(random)
        found["rating's mse"] = measuring.of_ratings(sample, ratings, tables[..., 1])
        if sample.labels.mean() > 0.5:  # it is then of the other class, and so another score
            del found["average_precision"]
        return found

    def true_scores(self, labels: np.ndarray, table: np.ndarray) -> dict[str, float]:
        pair = labels == 1, table[:, 1]
        calibrated = self.signal and self.sureness == 1 and not (self.folds or self.misleading)
        return super().true_scores(labels, table) | {
            "average_precision": classification.average_precision(*pair).value,
            "calibration_error": 0 if calibrated else classification.calibration_error(*pair).value,
            "rating's mse": regression.mse(*pair).value + 0.4**2,
        }


# From a standard normal variable to the outcome.
SHAPES = {
    "normal": lambda z: z,
    "five values": lambda z: np.clip(np.round(z + 3.5), 1, 5),
    "80% zeros": lambda z: np.maximum(np.round(10 * z - 8), 0),
    "Student's t(5)": lambda z: stdtrit(5, ndtr(z)),
    "log-normal": np.exp,
    "1% gross outliers": lambda z: np.where(z * 1000 % 1 < 0.01, -560, 1860 + 30 * z),
}


@dataclass(frozen=True)
class Numbers(Case):
    """A number, of a distribution that `SHAPES` names."""

    shape: str = "normal"

    sample = NumberSample
    verdict, chance, paired = "spearman", 0.0, ("spearman", "r2", "mse")

    def draw(self, random: np.random.Generator) -> Books:
        latent = self.noise(random)
        return self.books(SHAPES[self.shape](latent), latent[:, None], random)

    def strata(self, labels: np.ndarray) -> np.ndarray:
        return np.zeros(len(labels), int)  # without strata, pooling costs the most

    def fixed(self, strength: float, new: np.ndarray, labels: np.ndarray) -> Predictor:
        if strength:
            return self.fitted(new, labels)
        mean, slope = labels.mean(), labels.std() / 4
        return lambda x: mean + slope * x[:, 0]

    def fitted(self, features: np.ndarray, labels: np.ndarray) -> Predictor:
        mean, linear = labels.mean(), ridge(features, labels)
        return lambda x: mean + linear(x)

    def dummy(self, labels: np.ndarray) -> np.ndarray:
        return labels.mean()

    def measured(self, sample: Sample, predicted: np.ndarray, random: np.random.Generator) -> dict:
        return measuring.of_numbers(sample, predicted)

    def true_scores(self, labels: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
        names = "spearman", "r2", "mse"
        return {name: getattr(regression, name)(labels, predicted).value for name in names}


def single(books: int) -> tuple[int, ...]:
    return (1,) * books


UNEVEN = (20, 12, 8, 8, 6, 6, 4, 4, 4, *[2] * 14, *single(20))
TWO_CLASSES = {
    "3 books": TwoClasses(single(3), 1, 1),
    "8 books, well parted": TwoClasses(single(8), 3, 3),
    "20 books, no signal": TwoClasses(single(20)),
    "20 books": TwoClasses(single(20), 1.5, 1.5),
    "36 books †": TwoClasses(single(36), 2),
    "80 books, 95/5, no signal": TwoClasses(single(80), liked=0.05),
    "200 books, 95/5, no signal": TwoClasses(single(200), liked=0.05),
    "200 books, 95/5": TwoClasses(single(200), 2, 2, liked=0.05),
    "100 books, 95/5, a fifth misleading": TwoClasses(
        single(100), 5, 5, liked=0.05, misleading=0.2
    ),
    "290 books": TwoClasses(single(290), 1.1, 1.1, liked=0.35),
    "290 books, overconfident": TwoClasses(single(290), 1.1, 1.1, liked=0.35, sureness=3),
    "2,000 books, overconfident": TwoClasses(single(2000), 2.5, 2.5, liked=0.35, sureness=3),
    "4 authors of 20 books": TwoClasses((20,) * 4, 1, 1, alike=0.5),
    "12 authors of 8, no signal": TwoClasses((8,) * 12, alike=1),
    "30 authors of 4": TwoClasses((4,) * 30, 1, 1, alike=0.7),
    "uneven authors": TwoClasses(UNEVEN, 1, 1, alike=0.7),
    "one author of 40 in 120": TwoClasses((40, *single(80)), 1, 1, alike=0.7),
    "5 folds, 84 books, no signal": TwoClasses(single(84), folds=5),
    "5 folds, 84 books †": TwoClasses(single(84), 2, folds=5, features=30),
    "5 folds, 100 books, 95/5, no signal": TwoClasses(single(100), folds=5, liked=0.05),
    "5 folds, 200 books, 95/5, no signal": TwoClasses(single(200), folds=5, liked=0.05),
    "5 folds, 300 books ‡": TwoClasses(single(300), 1.5, 1, folds=5, liked=0.35),
    "5 folds 3 times, 200 books, no signal": TwoClasses(single(200), folds=5, repeats=3),
    "10 folds, 120 books, no signal": TwoClasses(single(120), folds=10),
    "leave-one-out, 40 books, no signal": TwoClasses(single(40), folds=40),
    "5 folds, 20 authors of 6, no signal": TwoClasses((6,) * 20, alike=1, folds=5),
    "5 folds, uneven authors, no signal": TwoClasses(UNEVEN, alike=0.7, folds=5),
    "5 folds, uneven authors ‡": TwoClasses(UNEVEN, 2, 1, alike=0.7, folds=5, features=30),
}
CLASSES = {
    "3 classes, 20 books": Classes(single(20), 2, 2),
    "3 classes, 60 books, no signal": Classes(single(60)),
    "3 classes, 300 books": Classes(single(300), 1.5, 1.5),
    "3 classes, 86/11/3, 100 books": Classes(single(100), 2.5, 2.5, skew=3),
    "3 classes, 30 authors of 4": Classes((4,) * 30, 1.5, 1.5, alike=0.7),
    "10 classes, Zipf, uneven authors": Classes(UNEVEN, 3, 3, alike=0.7, classes=10, skew=1),
    "20 classes, Zipf, 200 books": Classes(single(200), 3, 3, classes=20, skew=1),
    "70 classes, 100 books": Classes(single(100), 4, 4, classes=70),
    "70 classes, 280 books": Classes(single(280), 4, 4, classes=70),
    "70 classes, 280 books, no signal": Classes(single(280), classes=70),
    "70 classes, Zipf, 1,000 books": Classes(single(1000), 4, 4, classes=70, skew=1),
    "3 classes, 5 folds, 90 books, no signal": Classes(single(90), folds=5, features=30),
    "3 classes, 5 folds, 90 books †": Classes(single(90), 2, folds=5, features=30),
    "3 classes, 5 folds, 20 authors of 6, no signal": Classes(
        (6,) * 20, alike=1, folds=5, features=30
    ),
    "3 classes, 5 folds, uneven authors ‡": Classes(UNEVEN, 2, 1, alike=0.7, folds=5, features=30),
    "12 classes, 5 folds, 60 books, no signal": Classes(
        single(60), folds=5, features=30, classes=12
    ),
    "12 classes, Zipf, 5 folds, 200 books ‡": Classes(
        single(200), 4, 3, folds=5, features=30, classes=12, skew=1
    ),
}
DESIGNS = {
    "20 books": Numbers(single(20), 1, 1),
    "40 books, no signal": Numbers(single(40)),
    "100 books, strong signal": Numbers(single(100), 3, 3),
    "1,000 books": Numbers(single(1000), 1, 1),
    "uneven authors": Numbers(UNEVEN, 1, 1, alike=0.7),
    "5 folds, 84 books, no signal": Numbers(single(84), folds=5, features=30),
    "5 folds, 20 authors of 6, no signal": Numbers((6,) * 20, alike=0.9, folds=5, features=30),
    "5 folds, 90 authors of 3 †": Numbers((3,) * 90, 1.2, alike=0.7, folds=5, features=30),
}
NUMBERS = {
    f"{shape}, {name}": replace(case, shape=shape)
    for shape in SHAPES
    for name, case in DESIGNS.items()
} | {
    "normal, 8 authors of 10": Numbers((10,) * 8, 1, 1, alike=0.7),
    "normal, 5 folds, 40 books †": Numbers(single(40), 1.5, folds=5, features=10),
    "normal, 5 folds 3 times, 200 books, no signal": Numbers(single(200), folds=5, repeats=3),
    "normal, leave-one-out, 30 books, no signal": Numbers(single(30), folds=30, features=30),
    "normal, 5 folds, uneven authors ‡": Numbers(UNEVEN, 1, 0.7, alike=0.7, folds=5, features=30),
}
TABLES = {"Two classes": TWO_CLASSES, "More classes": CLASSES, "Numbers": NUMBERS}


def folds_of(case: Case, labels: np.ndarray, random: np.random.Generator) -> np.ndarray:
    if max(case.authors) == 1:
        return stratified_folds(case.strata(labels), case.folds, random)
    return grouped_folds(case.strata(labels), case.author, case.folds, random)


def cross_validated(
    case: Case, labels: np.ndarray, features: np.ndarray, folds: np.ndarray, new: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Predictions for the held-out books, and for the new ones, which the folds' models share."""
    rounds = [(repeat, *each) for repeat, row in enumerate(folds) for each in splits(row)]
    ends = np.cumsum([0, *(len(test) for *_, test in rounds)]) * len(new) // folds.size
    held, later = np.empty(folds.shape + case.dummy(labels).shape), []
    for (repeat, train, test), (start, end) in zip(rounds, pairwise(ends), strict=True):
        model = case.fitted(features[train], labels[train])
        held[repeat, test] = model(features[test])
        later.append(model(new[start:end]))
    return held, np.concatenate(later)


def simulated(case: Case, runs: int, random: np.random.Generator) -> Iterator[tuple]:
    """Each run's books; the predictions of the model, the control and the dummy; true scores."""
    strengths = case.signal, case.rival
    new = replace(case, authors=single(10_000 if case.folds else 200_000)).draw(random)
    if not case.folds:
        models = [case.fixed(*each, new.labels) for each in zip(strengths, new[1:], strict=True)]
        truths = [
            case.true_scores(new.labels, model(x)) for model, x in zip(models, new[1:], strict=True)
        ]
    for _ in range(runs):
        labels, *inputs = case.draw(random)
        folds = None
        if case.folds:
            folds = np.array([folds_of(case, labels, random) for _ in range(case.repeats)])
            pairs = zip(inputs, new[1:], strict=True)
            predictions, later = zip(
                *(cross_validated(case, labels, x, folds, other) for x, other in pairs), strict=True
            )
            truths = [case.true_scores(new.labels, each) for each in later]
            dummy = [[case.dummy(labels[row != fold]) for fold in row] for row in folds]
        else:
            predictions = [model(x)[None] for model, x in zip(models, inputs, strict=True)]
            dummy = [[case.dummy(new.labels[:1000])] * len(labels)]
        for strength, truth in zip(strengths, truths, strict=True):
            if not strength:
                truth[case.verdict] = case.chance
        yield case.sample.of(labels, case.author, folds), [*predictions, np.array(dummy)], truths


def checks(case: Case, sample: Sample, measured: list, truths: list) -> dict[str, float]:
    """Whether each interval of one run held the truth, whether a gain was claimed, and a width."""
    model, *baselines = measured
    (truth, rival), control, main = truths, baselines[0], case.verdict
    pairs = {name: (each.estimate, truth[name]) for name, each in model.items()}
    pairs[f"control's {main}"] = control[main].estimate, rival[main]
    for name in case.paired:
        pairs[f"{name} gain"] = model[name].minus(control[name]), truth[name] - rival[name]
    found = {
        name: estimate.low - 1e-12 <= value <= estimate.high + 1e-12
        for name, (estimate, value) in pairs.items()
        if np.isfinite(estimate.value)
    }
    best = max((each[main] for each in baselines), key=lambda each: each.value)
    found["gains"] = not sample.too_few and model[main].minus(best).low > 0
    if np.isfinite(model[main].value):
        found["width"] = model[main].estimate.high - model[main].estimate.low
    return found


def coverage(case: Case, runs: int, seed: int = 0) -> dict[str, float]:
    """The means of `checks`, and how often McNemar's test tells the model from the control."""
    random, found = np.random.default_rng(seed), defaultdict(list)
    for sample, predictions, truths in simulated(case, runs, random):
        measured = [case.measured(sample, each, random) for each in predictions]
        if isinstance(case, Classes):
            first, second = (metrics.decide(each[0]) for each in predictions[:2])
            found["mcnemar"].append(measuring.mcnemar(sample, first, second) < 0.05)
        for name, value in checks(case, sample, measured, truths).items():
            found[name].append(value)
    return {name: float(np.mean(each)) for name, each in found.items()}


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
                (f"{at}.txt", f"Writer {by}", labels[at], "abc"[by % 3], random.normal(), "train")
                for at, by in enumerate(authors)
            ]
            header = "path", "author", "label", "genre", "noise", "split"
            write_csv(folder / "books.csv", header, rows)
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


LEGEND = """\
Written by `python benchmarks/interval_coverage.py --runs {runs}`.
[Intervals](../docs/intervals.md) says how they are made.

A column named for a score gives the percentage of its intervals that held the true score, with a
standard error of {error:.1f}. A "gain" is the model's score minus the control's. "Gains" is how
often the model gained over the better baseline, by AUC or Spearman, and "mcnemar" how often p was
under 0.05 against the control. Both are false positives, except where the model is truly ahead (†)
or the two need not be level (‡). "Width" is the mean width of the AUC's or Spearman's interval."""


def print_table(cases: dict[str, Case], runs: int) -> None:
    rows = {name: coverage(case, runs) for name, case in cases.items()}
    last = "gains", "mcnemar", "width"
    columns = sorted(max(rows.values(), key=len), key=lambda name: (name in last, name == "width"))
    print(f"| case | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, found in rows.items():
        cells = [f"{100 * found[column]:.1f}" for column in columns[:-1]]
        print(f"| {name} | {' | '.join(cells)} | {found['width']:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    parser.add_argument("--only", default="", help="only the cases with this in their name")
    parser.add_argument("--evaluate", action="store_true", help="run the default method on texts")
    arguments = parser.parse_args()
    runs = arguments.runs
    if arguments.evaluate:
        print("120 books, 95/5:", through_evaluate(np.arange(120), 0.05, runs))
        print("20 authors of 6:", through_evaluate(np.arange(120) // 6, 0.5, runs))
        return
    legend = LEGEND.format(runs=runs, error=100 * (0.95 * 0.05 / runs) ** 0.5)
    print(f"# Coverage of the intervals\n\n{__doc__}\n{legend}")
    for title, cases in TABLES.items():
        if chosen := {name: case for name, case in cases.items() if arguments.only in name}:
            print(f"\n## {title}\n")
            print_table(chosen, runs)


if __name__ == "__main__":
    main()
