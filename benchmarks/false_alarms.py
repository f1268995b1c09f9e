"""How often the verdict says "gains", on simulated corpora where the truth is known.

    python benchmarks/false_alarms.py [--runs 100] [--books 300]

A book's "text" is 30 numbers. In the first cases it adds nothing to the metadata, though it may
reveal them, so every "gains" is a false alarm. In the last ones it has a signal of its own.
"""

import argparse
import logging
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import booklens
from booklens.corpus.record import Record
from booklens.evaluation.cross_validation import Trial, cross_validate
from booklens.evaluation.results import Result
from booklens.extraction.recipe import Recipe
from booklens.fusion.dataset import Dataset
from booklens.loading.experiment import Experiment
from booklens.loading.metadata import column_values
from booklens.loading.pool import Pool
from booklens.plugin.registry import registry
from booklens.reading.source import Source
from booklens.splits.groups import BookLinks, Grouping
from booklens.targets.choice import target_for

WIDTH = 30


@dataclass(frozen=True)
class Case:
    """`cause` moves the outcome by as much as its noise does, and the text by `signal`."""

    cause: str
    reveals: bool = True
    signal: float = 0.0
    level: float = 0.0
    target: str = "label"
    known_authors: bool = False
    inputs: tuple[str, ...] = ("text",)


CASES = {
    "the text is noise": Case("year", reveals=False),
    "it reveals the year": Case("year"),
    "it reveals the year, whose effect has two peaks": Case("waves"),
    "it reveals the publisher": Case("publisher"),
    "it reveals the author, who is on both sides": Case("author", known_authors=True),
    "the same, and five books in six are liked": Case("author", known_authors=True, level=1.4),
    "it reveals the year, whose effect differs by genre": Case("year by genre"),
    "the same, with `@year` as an input": Case("year by genre", inputs=("text", "@year")),
    "it reveals the pooled corpus, in which the genres differ": Case(
        "genre by corpus", inputs=("text", "@corpus")
    ),
    "it reveals the year; skewed sales": Case("year", target="sales"),
    "it reveals the publisher; three classes": Case("publisher", target="tier"),
    "a signal as strong as the year's": Case("year", reveals=False, signal=1.0),
    "the same, and it reveals the year": Case("year", signal=1.0),
    "the same, and it reveals the author, on both sides": Case(
        "author", signal=1.0, known_authors=True
    ),
    "a signal half as strong": Case("year", reveals=False, signal=0.5),
    "half as strong; skewed sales": Case("year", reveals=False, signal=0.5, target="sales"),
    "half as strong, and the metadata are noise": Case("", reveals=False, signal=0.5),
}


def simulated(case: Case, books: int, seed: int) -> Dataset:
    random = np.random.default_rng(seed)
    author, genre = random.integers(books // 3, size=books), random.integers(3, size=books)
    publisher, year = random.integers(12, size=books), random.uniform(-1, 1, books)
    corpus = author % 2
    cause = {
        "genre by corpus": (2 * corpus - 1) * np.array([-1.2, 0, 1.2])[genre],
        "": np.zeros(books),
        "year": year * 3**0.5,
        "waves": np.cos(2 * np.pi * year) * 2**0.5,
        "year by genre": year * 3**0.5 * np.array([-1.2, 0, 1.2])[genre],
        "publisher": random.normal(size=12)[publisher],
        "author": random.normal(size=books)[author],
    }[case.cause]
    text, own = random.normal(size=(books, WIDTH)), random.normal(size=books)
    text[:, 10:15] += 2 * own[:, None]
    if case.reveals:
        group = {"publisher": publisher, "author": author, "genre by corpus": corpus}.get(
            case.cause
        )
        marks = year[:, None] * 2 if group is None else random.normal(size=(books, 10))[group]
        text[:, :10] += 3 * marks
    latent = case.level + cause + case.signal * own + 0.3 * genre + random.normal(size=books)
    ratings = np.clip(3.4 + 0.3 * latent, 1, 5)
    records = []
    for at in range(books):
        cells = {
            "year": f"{1900 + 50 * year[at]:.0f}",
            "publisher": f"house {publisher[at]}",
            "corpus": f"corpus {corpus[at]}",
            "sales": f"{1000 * np.exp(latent[at]):.0f}",
            "tier": ["low", "middle", "high"][np.digitize(latent[at], [-0.3, 0.9])],
        }
        about = f"genre {genre[at]}", ratings[at], int(ratings[at] >= 3.5)
        records.append(Record(str(at), Source(Path(str(at))), *about, "train", cells))
    target, controls = target_for(case.target, None, records, records), ["@year", "@publisher"]
    corpora = [record.columns["corpus"] for record in records] if "corpus" in case.cause else []
    controls += ["@corpus"] if corpora else []
    values = {name: column_values(records, name[1:]) for name in controls}
    values["text"] = list(map(booklens.Vector, text))
    links, recipes = BookLinks([(str(a),) for a in author]), {"text": Recipe("text", Text())}
    about = target.read(records), recipes, values, case.inputs, links
    grouping = Grouping(authors=not case.known_authors)
    return replace(
        Dataset.in_memory(target, records, *about),
        controls=controls,
        corpora=corpora,
        lengths=random.integers(1_000, 9_000, books).tolist(),
        grouping=grouping,
        groups=links.groups(grouping),
        clusters=author,
    )


class Text(booklens.Modality):
    name = "text"


def evaluated(data: Dataset, seed: int, method: str = "genre-kernel") -> Result:
    trial = Trial(registry().methods[method], data.inputs, is_judged=True)
    experiment = Experiment(Pool([]), data, [trial.method], {}, seed)
    return cross_validate(experiment, [trial], data.folds(seed=seed))[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--books", type=int, default=300)
    parser.add_argument("--rows", type=int, nargs=2, default=(0, None), metavar=("FROM", "TO"))
    asked = parser.parse_args()
    logging.disable(logging.WARNING)
    print('| case | "gains" | mean gain | "gains", for the model alone |\n|---|---|---|---|')
    for name, case in list(CASES.items())[slice(*asked.rows)]:
        found = []
        for seed in range(asked.runs):
            result = evaluated(simulated(case, asked.books, seed), seed)
            metric = result.books.target.main_metric
            added, alone = result.text_gain(metric)[1], result.gain(metric)[1]
            found.append([added.low > 0, added.value, alone.low > 0])
        share, gain, alone = np.mean(found, 0)
        print(f"| {name} | {share:.1%} | {gain:+.3f} | {alone:.1%} |", flush=True)


if __name__ == "__main__":
    main()
