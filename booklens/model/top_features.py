"""Feature importance for any method: the counted features that go most with its score."""

from collections.abc import Mapping

import numpy as np

from booklens.arrays import Floats, Indices, evenly_spaced
from booklens.contrasts.comparison import Comparison, standard_ranks
from booklens.contrasts.confounders import confounders_of
from booklens.contrasts.features import lengths_for_rates, names_of
from booklens.extraction.columns import taken
from booklens.fusion.dataset import Dataset
from booklens.fusion.pipeline import Pipeline
from booklens.model.statistics import TopFeatures
from booklens.plugin.encoder import State
from booklens.plugin.method import Input

_SHOWN = 15
_MOST_TESTED = 10_000
_SAMPLE = 200  # books, by which the most widespread features are chosen


def top_features(
    model: Pipeline,
    fits: Mapping[str, State],
    books: Dataset,
    encoded: Mapping[str, Input],
    score: Floats,
) -> list[TopFeatures]:
    """Of each modality of counts, for a model with a single score."""
    return top_features_by_score(model, fits, books, encoded, {"": score})[""]


def top_features_by_score(
    model: Pipeline,
    fits: Mapping[str, State],
    books: Dataset,
    encoded: Mapping[str, Input],
    scores: Mapping[str, Floats],
) -> dict[str, list[TopFeatures]]:
    """A contrast with each score as the outcome. All of them share one pass over the books."""
    outcomes = {name: standard_ranks(score) for name, score in scores.items()}
    units = np.arange(len(books)) if books.clusters is None else books.clusters
    comparison = Comparison.of(outcomes, confounders_of(books), units)
    found: dict[str, list[TopFeatures]] = {name: [] for name in scores}
    for name, recipe in model.recipes.items():
        part, rows = model.encoding.parts[name], np.flatnonzero(encoded[name].present)
        if part.kind != "counts" or part.keys is None or not len(rows):
            continue
        keys = np.unique(part.keys[_widespread(encoded[name])])
        column, lengths = taken(books.values[name], rows), lengths_for_rates(books, recipe, rows)
        chosen = {}
        for effects in comparison.take(rows).of_counts(column, keys, lengths):
            chosen[effects.outcome] = [
                keys[effects.columns[_highest(sign * effects.t)]].tolist() for sign in (1, -1)
            ]
        if wanted := [key for sides in chosen.values() for side in sides for key in side]:
            texts = names_of(np.array(wanted, np.uint64), books, recipe, fits.get(name, {}).copy)
            text_of = dict(zip(wanted, texts, strict=True))
            for outcome, sides in chosen.items():
                for_it, against_it = ([text_of[key] for key in side] for side in sides)
                found[outcome].append(TopFeatures(name, for_it, against_it))
    return found


def _widespread(encoded: Input) -> Indices:
    """The columns that the most books have."""
    rows = encoded.values[evenly_spaced(encoded.values.shape[0], _SAMPLE)]
    return np.argsort(-np.asarray((rows != 0).sum(0)).ravel(), kind="stable")[:_MOST_TESTED]


def _highest(statistics: Floats) -> Indices:
    order = np.argsort(-statistics, kind="stable")[:_SHOWN]
    return order[statistics[order] > 0]
