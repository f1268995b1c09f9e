"""The conformance check of a fusion method."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from booklens.arrays import Array
from booklens.corpus.record import Record
from booklens.errors import TrainingError, UsageError
from booklens.extraction.recipe import Recipe
from booklens.extraction.workers import start_worker
from booklens.fusion.dataset import Dataset
from booklens.fusion.encoders.dense import MeanPool
from booklens.fusion.fitting import Fitter
from booklens.fusion.pipeline import Pipeline
from booklens.plugin.encoder import Encoder
from booklens.plugin.features import Counts, Sequence, Vector
from booklens.plugin.method import Method
from booklens.plugin.modality import Modality
from booklens.plugin.registry import registry
from booklens.reading.source import Source
from booklens.scoring.metrics import auc
from booklens.targets.binary import BinaryTarget
from booklens.testing.common import check_imports, require, saved_and_read, trying

_TRAINING, _HELD_OUT = 48, 16


class _Planted(Modality):
    name = "planted"


class _PlantedSequence(_Planted):
    def encoder(self) -> Encoder:
        return MeanPool()


def check_method(*methods: Method | type[Method]) -> None:
    """Raise AssertionError unless each method keeps the contract. Several are checked faster.

    It must learn a plain signal from dense, sparse and partly missing inputs; give the same
    answer for the same seed, in another process too; judge a book alone as it does among others;
    predict from its saved `state` alone; cope with a tiny corpus of one genre without ratings, or
    refuse it with a message; and import no heavy library when it is loaded.
    """
    own = [each() if isinstance(each, type) else each for each in methods]
    for method in own:
        registry().methods.check(method)
    check_imports(own)
    data = _planted()
    train, held = data.take(np.arange(_TRAINING)), data.take(np.arange(_TRAINING, len(data)))
    with start_worker(1) as worker:
        for method in own:
            elsewhere = worker.submit(_fitted_and_asked, method, train, held)
            with trying(method, "fails on ordinary books, some of which lack a modality."):
                model = _fitted(method, train)
                said = _asked(model, held)
            require(said.ndim == 1, method, "must give one probability a book for two classes.")
            (skill,) = auc(held.observed.labels, said, np.ones((1, len(held))))
            require(skill > 0.8, method, f"does not learn a plain signal: its AUC is {skill:.2f}.")
            with trying(
                method, "cannot be sent to a worker, or fails there. Make its state in fit()."
            ):
                is_same = np.allclose(elsewhere.result(), said, atol=1e-3)
            require(is_same, method, "is not deterministic: a second fit differs. Use the seed.")
            _check_predictions(method, model, held, said)
            with trying(method, "fails on a tiny corpus of one genre, without ratings."):
                unrated = replace(train.observed, ratings=np.full(len(train), np.nan))
                blank = [""] * len(train)
                tiny = replace(train, observed=unrated, genres=blank, sides=blank).take(
                    np.arange(10)
                )
                with suppress(TrainingError, UsageError):
                    _asked(_fitted(method, tiny), held)


def _check_predictions(method: Method, model: Pipeline, held: Dataset, said: Array) -> None:
    with trying(method, "fails on a single book."):
        alone = [_asked(model, held.take(np.array([row])))[0] for row in range(4)]
    fault = "judges a book differently alone. Learn nothing in predict()."
    require(np.allclose(alone, said[:4], atol=1e-4), method, fault)
    with trying(method, "needs more than its `state` to predict."):
        restored = method.configured({})
        restored.state = saved_and_read(method, model.method.state)
        is_same = np.allclose(_asked(replace(model, method=restored), held), said, atol=1e-5)
    require(is_same, method, "predicts differently once it is saved. Keep all in `state`.")


def _fitted(method: Method, train: Dataset) -> Pipeline:
    inputs = [kind for kind in train.inputs if kind in method.kinds]
    return Fitter(train).fit(method, inputs)


def _asked(model: Pipeline, books: Dataset) -> Array:
    inputs = model.encoding.joined(model.encoding.encoded(books.values))
    return np.asarray(model.predict_inputs(inputs, books.genres).probability)


def _fitted_and_asked(method: Method, train: Dataset, held: Dataset) -> Array:
    return _asked(_fitted(method, train), held)


def _planted() -> Dataset:
    """Every kind of feature tells the label, and every third book lacks the vector."""
    random, records = np.random.default_rng(0), []
    values: dict[str, list[Any]] = {"vector": [], "counts": [], "sequence": []}
    for row in range(_TRAINING + _HELD_OUT):
        label, genre = row % 2, "ab"[row // 2 % 2]
        rating = 3.0 + label + random.uniform(-0.3, 0.3)
        records.append(Record(str(row), Source(Path(str(row))), genre, rating, label))
        counts = random.poisson(np.repeat([1 + 4 * label, 5 - 4 * label, 2], 30))
        values["counts"].append(Counts({f"w{at}": n for at, n in enumerate(counts.tolist())}))
        values["vector"].append(Vector(random.normal(2 * label, 1, 4)) if row % 3 else None)
        values["sequence"].append(Sequence(random.normal(2 * label, 1, (6 + row % 3, 3))))
    recipes = {k: Recipe(k, _PlantedSequence() if k == "sequence" else _Planted()) for k in values}
    return Dataset.in_memory(BinaryTarget(), records, BinaryTarget().read(records), recipes, values)
