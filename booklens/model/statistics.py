"""What a saved model keeps of its training books: statistics, and none of their text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from booklens.arrays import Floats
from booklens.model.input_checks import InputChecks
from booklens.model.length_baseline import LengthBaseline
from booklens.model.norms import Norms
from booklens.model.pca_index import PcaIndex
from booklens.model.track_record import TrackRecord
from booklens.plugin.encoder import State
from booklens.plugin.method import Input

_SAME_BOOK = 0.96  # cosine similarity in the PCA index; another edition is seldom further


@dataclass(frozen=True)
class TopFeatures:
    """The names of a modality's features that go most with a high score, and with a low one."""

    modality: str
    for_it: list[str]
    against_it: list[str]


@dataclass(frozen=True)
class IndexedBook:
    """A training book in the PCA index. Its length is in characters."""

    title: str
    author: str
    genre: str
    length: int
    is_well_known: bool


@dataclass(frozen=True)
class TrainingStatistics:
    """Of a large corpus, all but the base rates are from an even sample.

    Attributes:
        base_rates: by genre, the mean of its training books' `Target.encoded` rows.
        top_features: of each modality of counts, if the outcome has a single score.
        track_record: how the model did on its test books, if it had any.
    """

    base_rates: dict[str, list[float]]
    input_checks: InputChecks
    length_baseline: LengthBaseline
    pca_index: PcaIndex
    norms: Norms
    books: list[IndexedBook]
    top_features: list[TopFeatures]
    track_record: TrackRecord | None

    def as_state(self) -> State:
        """Under the keys of format 1."""
        return {
            "base_rates": self.base_rates,
            "suitability": vars(self.input_checks),
            "typical": vars(self.length_baseline),
            "atlas": vars(self.pca_index),
            "norms": vars(self.norms),
            "books": list(map(vars, self.books)),
            "telling": list(map(vars, self.top_features)),
            "record": self.track_record and self.track_record.as_state(),
        }

    @classmethod
    def from_state(cls, state: State) -> TrainingStatistics:
        return cls(
            state["base_rates"],
            InputChecks(**state["suitability"]),
            LengthBaseline(**state["typical"]),
            PcaIndex(**state["atlas"]),
            Norms(**state["norms"]),
            [IndexedBook(**each) for each in state["books"]],
            [TopFeatures(**each) for each in state["telling"]],
            state["record"] and TrackRecord.from_state(state["record"]),
        )

    def coordinates(self, encoded: Mapping[str, Input], lengths: Sequence[int]) -> Floats:
        return self.pca_index.project(encoded, self.length_baseline, lengths)

    def genre_probabilities(self, coordinates: Floats, lengths: Sequence[int]) -> Floats:
        return self.pca_index.genre_probabilities(coordinates, self.length_baseline.terms(lengths))

    def warnings(
        self, encoded: Mapping[str, Input], length: int | None, coordinates: Floats
    ) -> Iterator[str]:
        """If one book is an outlier, or a training book. `length` is None if no text is read."""
        baseline, lengths = self.length_baseline, [length or 1]
        if any(
            baseline.distances(n, each, lengths) > baseline.far[n] for n, each in encoded.items()
        ):
            yield "It is far from all the books that the model was trained on."
        if length and np.log(length) < baseline.log_lengths[2] - 0.1:
            yield "It is shorter than any book that the model was trained on."
        if length and np.log(length) > baseline.log_lengths[3] + 0.1:
            yield "It is longer than any book that the model was trained on."
        (similarity,) = self.pca_index.similarity(coordinates[None])
        nearest = self.books[similarity.argmax()]
        is_same = similarity.max() > _SAME_BOOK and abs(nearest.length / lengths[0] - 1) < 0.1
        if is_same and self.pca_index.tells_books_apart:
            yield (
                f"It is very like “{nearest.title}”, which the model was trained on. "
                "If it is that book, the model has been told the answer."
            )
