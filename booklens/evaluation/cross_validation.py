"""Cross-validation, in which everything is learned anew inside each fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from booklens.arrays import Indices
from booklens.errors import TrainingError
from booklens.evaluation.held_out import HeldOut, held_out_in_turn, pooled
from booklens.evaluation.results import Result
from booklens.evaluation.stacking import with_metadata
from booklens.extraction.cluster import Cluster
from booklens.fusion.fitting import Fitter
from booklens.fusion.tuning import tuned
from booklens.loading.experiment import Experiment
from booklens.loading.pool import Pool
from booklens.plugin.method import Method, Prediction
from booklens.progress import bar, notes
from booklens.splits.cross_validation import Folds
from booklens.splits.groups import BookLinks


class Trial(NamedTuple):
    """A method, the inputs to give it, and whether a verdict on it is wanted."""

    method: Method
    inputs: Sequence[str]
    is_judged: bool = False


@dataclass(frozen=True)
class _FoldResult:
    trial: int
    rows: Indices
    prediction: Prediction
    options: dict[str, Any]
    with_metadata: Prediction | None


def cross_validate(
    experiment: Experiment,
    trials: Sequence[Trial],
    folds: Folds,
    per_genre: bool = False,
    cluster: Cluster | None = None,
) -> list[Result]:
    """The held-out predictions of each trial. They share each fold's encodings."""
    data, assignment = experiment.data, folds.assignment
    rounds = list(folds.rounds(data.ids, data.links))
    books = held_out_in_turn(data, rounds, assignment)
    # A cluster's workers have no use for the sketches, or for the corpora.
    light = replace(data, links=BookLinks(data.links.authors))
    light_experiment = replace(experiment, pool=Pool([]), data=light)
    found: list[list[tuple[int, _FoldResult]]] = [[] for _ in trials]
    with bar("Cross-validating", len(rounds)) as advance:
        tasks = [
            partial(_fold, light_experiment, trials, per_genre, *split) for _, *split in rounds
        ]
        done = cluster.answers(tasks) if cluster else (task() for task in tasks)
        for (repeat, *_), fold_results in zip(rounds, done, strict=True):
            for each in fold_results:
                found[each.trial].append((repeat, each))
            advance(1)
    n_train, results = round(float(np.mean([len(train) for _, train, _ in rounds]))), []
    for (method, inputs, _), own in zip(trials, found, strict=True):
        said = pooled(assignment.shape, ((at, each.rows, each.prediction) for at, each in own))
        said = _with_base_rates(said, books) if per_genre else said
        attention = None if said.attention is None else np.nan_to_num(said.attention).mean(0)
        options = [each.options for _, each in own] if experiment.tune else [method.options]
        about = method.name, inputs, n_train, books, said.probability, said.rating, attention
        result = Result(*about, assignment, options, said.rating_interval, design=str(folds))
        if stacked := [(at, f.rows, f.with_metadata) for at, f in own if f.with_metadata]:
            both = pooled(assignment.shape, stacked)
            result = result.stacked(_filled(both, books.baselines["all together"]))
        results.append(result if len(folds.scored) == len(data) else _scored(result, folds))
    return results


def _scored(result: Result, folds: Folds) -> Result:
    """On one split, without the books that were only trained on."""
    part = result.among(folds.scored)
    books = replace(part.books, authorship=result.books.authorship, folds=None)
    single = replace(part, books=books, folds=None, design=result.design)
    return single.stacked(part.with_metadata.prediction) if part.with_metadata else single


def _fold(
    experiment: Experiment, trials: Sequence[Trial], per_genre: bool, *split: Indices
) -> list[_FoldResult]:
    data, found = experiment.data, []
    for train, test in _by_genre(data.genres, *split) if per_genre else [split]:
        try:
            options, seed = experiment.encoder_options, experiment.seed
            fitter = Fitter(data.take(train), data.take(test), options, seed)
        except TrainingError:  # only for one genre: the baselines have checked the whole fold
            genre = data.genres[test[0]]
            notes.warning(f"{genre!r} has too few books for its own model, and gets its base rate.")
            continue
        for at, (method, inputs, is_judged) in enumerate(trials):
            model = fitter.fit(tuned(method, fitter, inputs) if experiment.tune else method, inputs)
            said = fitter.predict(model)
            both = with_metadata(fitter, model, said) if is_judged else None
            if said.attention is not None:  # a fold may have left an input out
                said = replace(
                    said, attention=said.attention @ np.equal.outer(model.plugins, inputs)
                )
            found.append(_FoldResult(at, test, said, model.method.options, both))
    return found


def _by_genre(genres: Sequence[str], train: Indices, test: Indices) -> Iterator[list[Indices]]:
    names = np.array(genres)
    for genre in np.unique(names[test]):
        yield [rows[names[rows] == genre] for rows in (train, test)]


def _with_base_rates(said: Prediction, books: HeldOut) -> Prediction:
    """The genre baseline stands in for a genre that was too small for a model of its own."""
    constant = books.baselines[books.target.constant_name]
    by_genre = books.baselines.get("genre", constant)
    if by_genre.rating is None and said.rating is not None:
        by_genre = replace(by_genre, rating=constant.rating)
    return _filled(said, by_genre)


def _filled(said: Prediction, fallback: Prediction) -> Prediction:
    """Where a fold has given nothing."""
    filled = {}
    for name in ("probability", "rating"):
        own, other = getattr(said, name), getattr(fallback, name)
        filled[name] = other if own is None else np.where(np.isnan(own), other, own)
    return replace(said, **filled)
