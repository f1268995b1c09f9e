"""What is usual among the training books of a genre: each measure's spread, each word's rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from booklens.arrays import Floats
from booklens.fusion.dataset import Dataset
from booklens.plugin.encoder import State
from booklens.plugin.features import Counts, Feature, Vector
from booklens.plugin.registry import registry
from booklens.plugin.reporting import Measure, WordCounts
from booklens.text.ngrams import Vocabulary, count_keys

FEWEST_FOR_NORMS = 5
PERCENTILES = np.linspace(0, 100, 51)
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
        measures: by "modality/feature" and genre, the percentiles in each of the two classes.
        words: the common words' `keys`, and by genre their `rates`: the mean and the 95th
            percentile of each one's share of a book's tokens.
    """

    measures: dict[str, dict[str, list[Floats]]]
    words: State

    @classmethod
    def learned(cls, books: Dataset) -> "Norms":
        genres = np.array(books.genres)
        groups = {genre: genres == genre for genre in books.genres} | {"": genres == genres}
        measures, words, values = {}, {}, cache(lambda name: list(books.values[name]))
        for measure in (
            () if books.target.kind == "multiclass" else registry().report_parts_of(Measure)
        ):
            if name := _stored_as(books, measure.modality):
                column = np.array([measured(measure, value) for value in values(name)])
                measures[f"{measure.modality}/{measure.feature}"] = {
                    genre: [np.percentile(each, PERCENTILES) for each in classes]
                    for genre, rows in groups.items()
                    for known in [rows & np.isfinite(column)]
                    for classes in [
                        [column[known & (books.observed.labels == label)] for label in (0, 1)]
                    ]
                    if min(map(len, classes)) >= FEWEST_FOR_NORMS
                }
        for source in registry().report_parts_of(WordCounts):
            if name := _stored_as(books, source.modality):
                words = _word_rates(values(name), groups)
        return cls(measures, words)

    def spreads(self, measure: Measure, genre: str) -> tuple[str, list[Floats]] | None:
        """The genre's percentiles, or all the books' if it had too few, and which it is."""
        groups = self.measures.get(f"{measure.modality}/{measure.feature}", {})
        return next(((name, groups[name]) for name in (genre, "") if name in groups), None)


def _word_rates(values: Sequence[Feature | None], groups: dict[str, np.ndarray]) -> State:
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
