"""What a saved model remembers of its training books: summary figures, and none of their text."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, is_dataclass, replace
from typing import Any

import numpy as np

from booklens.arrays import evenly_spaced
from booklens.corpus.columns import Columns
from booklens.errors import ReadError
from booklens.evaluation.results import Result
from booklens.fusion.dataset import Dataset
from booklens.fusion.model import Model
from booklens.fusion.solvers.streaming import sample_of
from booklens.model.input_checks import InputChecks
from booklens.model.length_baseline import LengthBaseline
from booklens.model.norms import Norms
from booklens.model.pca_index import PcaIndex
from booklens.model.top_features import top_features
from booklens.plugin.encoder import State
from booklens.plugin.method import Input

MOST_PROFILED = 2_000
_EXAMPLES = 7
_WELL_KNOWN_SHARE = 0.3


@dataclass(frozen=True)
class TrainingStatistics:
    """Of a large corpus, all but the base rates are from an even sample.

    Attributes:
        base_rates: by genre, the share of its training books in each class.
        books: the title, author, genre, length and fame of each book on the atlas.
        telling: by modality, the names of the features that tell most `for_it` and `against_it`.
        record: how the model did on its test books, if it had any.
    """

    base_rates: dict[str, list[float]]
    suitability: InputChecks
    typical: LengthBaseline
    atlas: PcaIndex
    norms: Norms
    books: list[dict[str, Any]]
    telling: list[dict[str, Any]]
    record: dict[str, Any] | None

    @classmethod
    def of(cls, model: Model) -> TrainingStatistics | None:
        if (state := model.profile) is None:
            return None
        parts = {
            "suitability": InputChecks,
            "typical": LengthBaseline,
            "atlas": PcaIndex,
            "norms": Norms,
        }
        return cls(**state | {name: part(**state[name]) for name, part in parts.items()})

    def as_state(self) -> State:
        return {
            name: vars(part) if is_dataclass(part) else part for name, part in vars(self).items()
        }

    @classmethod
    def learned(
        cls, model: Model, train: Dataset, encoded: Mapping[str, Input], result: Result | None
    ) -> TrainingStatistics:
        classes, genres = np.eye(train.class_count)[train.labels], np.array(train.genres)
        base_rates = {genre: classes[genres == genre].mean(0).tolist() for genre in model.genres}
        outcomes = train.outcomes()
        if len(train) > MOST_PROFILED:
            rows = sample_of(encoded, outcomes, MOST_PROFILED)
            train, outcomes = train.take(rows), outcomes.take(rows)
            encoded = {name: each.take(rows) for name, each in encoded.items()}
        textual = [name for name, each in model.recipes.items() if each.reads_text]
        typical = LengthBaseline.learned(encoded, train.lengths, textual)
        telling = []
        if not model.target.genres:
            said = model.predict_inputs(model.encoding.joined(encoded), train.genres).probability
            telling = list(map(asdict, top_features(model, train, encoded, said)))
        return cls(
            base_rates,
            _suitability(train) if textual else InputChecks(0, []),
            typical,
            PcaIndex.learned(encoded, typical, train.lengths, outcomes),
            Norms.learned(replace(train, recipes=model.recipes)),
            _catalogue(train),
            telling,
            _record(result) if result else None,
        )


def _suitability(train: Dataset) -> InputChecks:
    examples = []
    for row in {int(np.argmin(train.lengths)), *evenly_spaced(len(train), _EXAMPLES).tolist()}:
        with suppress(ReadError):
            if (book := train.records[row].source.open()).text:
                examples.append(book)
    return InputChecks.learned(examples) if examples else InputChecks(0, [])


def _catalogue(train: Dataset) -> list[dict[str, Any]]:
    table = Columns.of(train.records)
    counts = table.numbers("raters") if "raters" in table.cells else {}
    raters = [counts.get(record.columns.get("raters", ""), 0) for record in train.records]
    famous_from = np.quantile(raters, 1 - _WELL_KNOWN_SHARE)
    return [
        {
            "title": record.source.title or record.id,
            "author": record.source.author,
            "genre": record.genre,
            "length": int(length),
            "is_well_known": bool(count > famous_from),
        }
        for record, count, length in zip(train.records, raters, train.lengths, strict=True)
    ]


def _record(result: Result) -> dict[str, Any]:
    baseline, _ = result.gain("accuracy")
    return {
        "books": len(result.books.ids),
        "accuracy": asdict(result.scores["accuracy"]),
        "known_authors": result.books.authorship.known if result.books.authorship else 0,
        "baseline": baseline,
        "baseline_accuracy": result.baselines[baseline]["accuracy"].value,
    }
