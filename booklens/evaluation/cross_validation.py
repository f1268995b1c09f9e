"""Cross-validation, in which everything is learned anew inside each fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from booklens.arrays import Array, Indices
from booklens.errors import TrainingError
from booklens.evaluation.authorship import Authorship
from booklens.evaluation.baselines import baselines
from booklens.evaluation.design import Folds
from booklens.evaluation.holdout import mean_rating
from booklens.evaluation.results import HeldOut, Result
from booklens.extraction.cluster import Cluster
from booklens.fusion.dataset import Dataset
from booklens.fusion.fitting import EncoderOptions, Fitter
from booklens.fusion.tuning import tuned
from booklens.plugin.method import Method
from booklens.progress import bar, notes

Trial = tuple[Method, Sequence[str]]


@dataclass(frozen=True)
class Protocol:
    """How to cross-validate."""

    folds: Folds
    options: EncoderOptions
    seed: int
    controls: Sequence[str] = ()
    per_genre: bool = False
    tune: bool = False


class _Collected:
    """Arrays of repeats by books, filled in a fold at a time."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self.arrays: dict[str, Array] = {}

    def put(self, repeat: int, rows: Indices, /, **parts: Array | None) -> None:
        for name, part in parts.items():
            if part is not None:
                if name not in self.arrays:
                    self.arrays[name] = np.full((*self._shape, *part.shape[1:]), np.nan)
                self.arrays[name][repeat, rows] = part


@dataclass(frozen=True)
class _Answer:
    """One trial on some held-out books. Without `parts`, their genre was too small for a model."""

    trial: int
    rows: Indices
    parts: dict[str, Array | None] | None = None
    options: dict[str, Any] | None = None


def _fold(
    data: Dataset, trials: Sequence[Trial], protocol: Protocol, *split: Indices
) -> list[_Answer]:
    answers = []
    for train, test in _by_genre(data, *split) if protocol.per_genre else [split]:
        fitter = _fitter(data, train, test, protocol)
        for at, (method, inputs) in enumerate(trials):
            if fitter is None:
                answers.append(_Answer(at, test))
                continue
            model = fitter.fit(tuned(method, fitter, inputs) if protocol.tune else method, inputs)
            parts = dict(vars(fitter.predict(model)))
            if parts["attention"] is not None:  # a fold may have left an input out
                parts["attention"] = parts["attention"] @ np.equal.outer(model.plugins, inputs)
            answers.append(_Answer(at, test, parts, model.method.options))
    return answers


def cross_validate(
    data: Dataset, trials: Sequence[Trial], protocol: Protocol, cluster: Cluster | None = None
) -> list[Result]:
    """The held-out predictions of each method over its inputs. They share each fold's encodings."""
    rounds, assignment = list(protocol.folds.rounds(data)), protocol.folds.assignment
    collected = [_Collected(assignment.shape) for _ in trials]
    options: list[list[dict[str, Any]]] = [[] for _ in trials]
    books = with_baselines(data, rounds, assignment, protocol.controls)
    data = replace(data, surveys=())  # a cluster's workers have no use for them
    with bar("Cross-validating", len(rounds)) as advance:
        tasks = [partial(_fold, data, trials, protocol, *split) for _, *split in rounds]
        folds = cluster.answers(tasks) if cluster else (task() for task in tasks)
        for (repeat, *_), answers in zip(rounds, folds, strict=True):
            for each in answers:
                parts = each.parts or {"probability": books.baselines["genre"][repeat, each.rows]}
                collected[each.trial].put(repeat, each.rows, **parts)
                options[each.trial] += [] if each.options is None else [each.options]
            advance(1)
    n_train = round(float(np.mean([len(train) for _, train, _ in rounds])))
    return [
        Result(
            method.name,
            inputs,
            n_train,
            books,
            found.arrays["probability"],
            _ratings(found, books),
            np.nan_to_num(found.arrays["attention"]).mean(0)
            if "attention" in found.arrays
            else None,
            assignment,
            used if protocol.tune else [method.options],
            found.arrays.get("rating_interval"),
            design=str(protocol.folds),
        )
        for (method, inputs), found, used in zip(trials, collected, options, strict=True)
    ]


def _ratings(found: _Collected, books: HeldOut) -> Array | None:
    """Predicted ratings, with the training mean where a genre was too small for a model."""
    if "rating" not in found.arrays:
        return None
    return np.where(np.isnan(found.arrays["rating"]), books.mean_rating, found.arrays["rating"])


def with_baselines(
    data: Dataset,
    rounds: Sequence[tuple[int, Indices, Indices]],
    assignment: Indices,
    controls: Sequence[str] = (),
) -> HeldOut:
    """The books, with what the baselines say of each when it is held out."""
    collected, means = _Collected(assignment.shape), np.full(assignment.shape, np.nan)
    authors = []
    for repeat, train_rows, test_rows in rounds:
        train, test = data.take(train_rows), data.take(test_rows)
        train.check_can_train()
        collected.put(repeat, test_rows, **baselines(train, test, controls))
        means[repeat, test_rows] = mean_rating(train)
        authors += [] if repeat else [(train.author_keys, test.author_keys)]
    return HeldOut.of(data, collected.arrays, means, Authorship.of(authors), assignment)


def _by_genre(data: Dataset, train: Indices, test: Indices) -> Iterator[tuple[Indices, Indices]]:
    genres = np.array(data.genres)
    for genre in np.unique(genres[test]):
        yield train[genres[train] == genre], test[genres[test] == genre]


def _fitter(data: Dataset, train: Indices, test: Indices, protocol: Protocol) -> Fitter | None:
    try:
        return Fitter(data.take(train), data.take(test), protocol.options, protocol.seed)
    except TrainingError:  # only for one genre: the baselines have checked the whole fold
        genre = data.genres[test[0]]
        notes.warning(
            f"{genre!r} has too few books for a model of its own, and gets its base rate."
        )
        return None
