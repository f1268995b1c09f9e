"""What a saved model keeps of its training books: statistics, and none of their text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from booklens.arrays import Floats, evenly_spaced
from booklens.corpus.columns import Columns
from booklens.errors import ReadError
from booklens.evaluation.results import Result
from booklens.fusion.dataset import Dataset
from booklens.fusion.pipeline import Pipeline
from booklens.fusion.solvers.streaming import sample_of
from booklens.model.input_checks import InputChecks
from booklens.model.length_baseline import LengthBaseline
from booklens.model.norms import Norms
from booklens.model.pca_index import PcaIndex
from booklens.model.top_features import TopFeatures, top_features
from booklens.model.track_record import TrackRecord
from booklens.plugin.encoder import State
from booklens.plugin.method import Input

MOST_PROFILED = 2_000
_EXAMPLES = 7
_WELL_KNOWN_SHARE = 0.3
_SAME_BOOK = 0.96  # cosine similarity in the PCA index; another edition is seldom further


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

    @classmethod
    def learned(
        cls,
        pipeline: Pipeline,
        fits: Mapping[str, State],
        train: Dataset,
        encoded: Mapping[str, Input],
        result: Result | None,
    ) -> TrainingStatistics:
        rows, genres = train.target.encoded(train.observed), np.array(train.genres)
        base_rates = {genre: rows[genres == genre].mean(0).tolist() for genre in pipeline.genres}
        outcomes = train.outcomes()
        if len(train) > MOST_PROFILED:
            sample = sample_of(encoded, outcomes, MOST_PROFILED)
            train, outcomes = train.take(sample), outcomes.take(sample)
            encoded = {name: each.take(sample) for name, each in encoded.items()}
        textual = [name for name, each in pipeline.recipes.items() if each.reads_text]
        baseline = LengthBaseline.learned(encoded, train.lengths, textual)
        said = pipeline.predict_inputs(pipeline.encoding.joined(encoded), train.genres)
        score, *others = train.target.scores(said).values()
        return cls(
            base_rates,
            _input_checks(train) if textual else InputChecks(0, []),
            baseline,
            PcaIndex.learned(encoded, baseline, train.lengths, outcomes),
            Norms.learned(replace(train, recipes=pipeline.recipes)),
            _indexed_books(train),
            [] if others else list(top_features(pipeline, fits, train, encoded, score)),
            TrackRecord.of(result) if result else None,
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


def _input_checks(train: Dataset) -> InputChecks:
    examples = []
    for row in {int(np.argmin(train.lengths)), *evenly_spaced(len(train), _EXAMPLES).tolist()}:
        with suppress(ReadError):
            if (book := train.records[row].source.open()).text:
                examples.append(book)
    return InputChecks.learned(examples) if examples else InputChecks(0, [])


def _indexed_books(train: Dataset) -> list[IndexedBook]:
    table = Columns.of(train.records)
    counts = table.numbers("raters") if "raters" in table.cells else {}
    raters = np.array([counts.get(r.columns.get("raters", ""), 0) for r in train.records])
    is_well_known = (raters > np.quantile(raters, 1 - _WELL_KNOWN_SHARE)).tolist()
    rows = zip(train.records, train.genres, train.lengths, is_well_known, strict=True)
    return [
        IndexedBook(record.source.title or record.id, record.source.author, genre, length, is_known)
        for record, genre, length, is_known in rows
    ]
