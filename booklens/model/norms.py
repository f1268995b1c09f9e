"""What is usual among the training books of a genre: measures' percentiles, words' rates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from booklens.arrays import Array, Floats
from booklens.plugin.encoder import State
from booklens.plugin.features import Counts, Feature, Vector
from booklens.plugin.registry import registry
from booklens.plugin.reporting import Measure, WordCounts
from booklens.targets.wording import wording_for
from booklens.text.ngrams import Vocabulary, count_keys

if TYPE_CHECKING:
    from booklens.fusion.dataset import Dataset

PERCENTILES = np.linspace(0, 100, 51)
_FEWEST_FOR_PERCENTILES = 5
_COMMON_WORDS = 4_000
_FEWEST_FOR_WORDS = 20


def measured(measure: Measure, value: Feature | None) -> float:
    return value.to_dict().get(measure.feature, np.nan) if isinstance(value, Vector) else np.nan


def _stored_as(books: Dataset, modality: str) -> str | None:
    """Its name among the books' values, if it read their whole text with its usual options."""
    for name, recipe in books.recipes.items():
        is_whole = recipe.modality.name == modality and not recipe.max_sentences
        if is_whole and recipe.modality.options == registry().modalities[modality].options:
            return name
    return None


@dataclass(frozen=True)
class Norms:
    """Both go by genre, with "" for all the books together.

    Attributes:
        measures: by measure and class, then by genre: the percentiles of the books outside that
            class, and of those in it.
        words: the common words' `keys`, and by genre their `rates`: the mean and the 95th
            percentile of each one's share of a book's tokens.
    """

    measures: dict[str, dict[str, list[Floats]]]
    words: State

    @classmethod
    def learned(cls, books: Dataset) -> Norms:
        genres = np.array(books.genres)
        groups = {genre: genres == genre for genre in books.genres} | {"": genres == genres}
        measures, words, values = {}, {}, cache(lambda name: list(books.values[name]))
        for measure in registry().report_parts_of(Measure):
            if name := _stored_as(books, measure.modality):
                column = np.array([measured(measure, value) for value in values(name)])
                for label in wording_for(books.target).labels:
                    inside = books.observed.labels == label
                    measures[_key(measure, label)] = _percentiles(column, inside, groups)
        for source in registry().report_parts_of(WordCounts):
            if name := _stored_as(books, source.modality):
                words = _word_rates(values(name), groups)
        return cls(measures, words)

    def percentiles(
        self, measure: Measure, genre: str, label: int
    ) -> tuple[str, list[Floats]] | None:
        """The genre's, or all the books' if it had too few; after the name of that group."""
        groups = self.measures.get(_key(measure, label), {})
        return next(((name, groups[name]) for name in (genre, "") if name in groups), None)


def _key(measure: Measure, label: int) -> str:
    return f"{measure.modality}/{measure.feature}" + ("" if label == 1 else f"/{label}")


def _percentiles(
    column: Floats, inside: Array, groups: dict[str, Array]
) -> dict[str, list[Floats]]:
    found = {}
    for genre, rows in groups.items():
        sides = [column[rows & np.isfinite(column) & side] for side in (~inside, inside)]
        if min(map(len, sides)) >= _FEWEST_FOR_PERCENTILES:
            found[genre] = [np.percentile(each, PERCENTILES) for each in sides]
    return found


def _word_rates(values: Sequence[Feature | None], groups: dict[str, Array]) -> State:
    counted = [value if isinstance(value, Counts) else Counts({}) for value in values]
    keys, books = count_keys(np.concatenate([counts.keys for counts in counted]))
    commonest = np.sort(np.argsort(-books, kind="stable")[:_COMMON_WORDS])
    vocabulary = Vocabulary(keys[commonest[books[commonest] >= len(counted) / 5]])
    table = np.zeros((len(counted), len(vocabulary.keys) + 1), np.float32)
    for row, counts in zip(table, counted, strict=True):
        row[vocabulary.positions(counts.keys)] = counts.counts / counts.counts.sum()
    table = table[:, :-1]  # where the other words went
    rates = {
        genre: np.stack([table[rows].mean(0), np.percentile(table[rows], 95, axis=0)])
        for genre, rows in groups.items()
        if rows.sum() >= _FEWEST_FOR_WORDS or not genre
    }
    return {"keys": vocabulary.keys, "rates": rates}
