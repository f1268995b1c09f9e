"""Working out the statistics that a model keeps of its training books."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from booklens.arrays import evenly_spaced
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
from booklens.model.statistics import IndexedBook, TrainingStatistics
from booklens.model.top_features import top_features
from booklens.model.track_record import TrackRecord
from booklens.plugin.encoder import State
from booklens.plugin.method import Input
from booklens.targets.wording import wording_for

MOST_PROFILED = 2_000
_EXAMPLES = 7
_WELL_KNOWN_SHARE = 0.3


def training_statistics(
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
    return TrainingStatistics(
        base_rates,
        _input_checks(train) if textual else InputChecks(0, []),
        baseline,
        PcaIndex.learned(
            {n: encoded[n] for n in pipeline.recipes}, baseline, train.lengths, outcomes
        ),
        Norms.learned(replace(train, recipes=pipeline.recipes)),
        _indexed_books(train),
        [] if others else list(top_features(pipeline, fits, train, encoded, score)),
        _track_record(result) if result else None,
    )


def _track_record(result: Result) -> TrackRecord:
    books, target = result.books, result.books.target
    metric, known = target.plain_metric, books.authorship.known if books.authorship else 0
    baseline = result.gain(metric)[0]
    scores = result.scores[metric], baseline, result.baselines[baseline][metric].value
    has_gain = bool(result.gain(target.main_metric)[1].low > 0)
    said = [result.prediction, *books.baselines.values()]
    errors = wording_for(target).median_errors(books.ratings, said)
    controls = [name for name in books.metadata if name not in ("genre", "author", "length")]
    return TrackRecord(len(books.ids), known, metric, *scores, has_gain, errors, controls)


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
