"""What a saved model keeps of its training books: statistics, and none of their text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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
        self,
        encoded: Mapping[str, Input],
        lengths: Sequence[int],
        coordinates: Floats,
        reads_text: bool,
    ) -> list[list[str]]:
        """For each book, whether it is an outlier, or seems to be a training book."""
        baseline, logs = self.length_baseline, np.log(np.maximum(lengths, 1))
        is_read = np.array(lengths) > 0
        far = [
            baseline.distances(n, each, lengths) > baseline.far[n] for n, each in encoded.items()
        ]
        tests = {
            "It is far from all the books": np.any(far, 0),
            "It is shorter than any book": is_read & (logs < baseline.log_lengths[2] - 0.1),
            "It is longer than any book": is_read & (logs > baseline.log_lengths[3] + 0.1),
        }
        found = []
        for at, similarity in enumerate(self.pca_index.similarity(coordinates)):
            own = [f"{what} that the model was trained on." for what in tests if tests[what][at]]
            if reads_text and not is_read[at]:
                own.append("It has no text, so it is judged by its cover alone.")
            nearest = self.books[similarity.argmax()]
            is_same = (
                similarity.max() > _SAME_BOOK
                and abs(nearest.length - lengths[at]) < 0.1 * lengths[at]
            )
            if is_same and self.pca_index.tells_books_apart:
                own.append(
                    f"It is very like “{nearest.title}”, which the model was trained on. "
                    "If it is that book, the model has been told the answer."
                )
            found.append(own)
        return found
