"""The conformance check of a fusion method."""

from concurrent.futures import Executor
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
from booklens.plugin.method import Method, Prediction
from booklens.plugin.modality import Modality
from booklens.plugin.registry import registry
from booklens.reading.source import Source
from booklens.scoring.classification import auc
from booklens.scoring.metrics import as_table
from booklens.scoring.regression import r2
from booklens.targets.binary import BinaryTarget
from booklens.targets.multiclass import MulticlassTarget
from booklens.targets.regression import RegressionTarget
from booklens.targets.target import Observed
from booklens.testing.common import check_imports, expect, saved_and_read, trying

_TRAINING, _HELD_OUT = 48, 16
_TARGETS = {
    "binary": BinaryTarget(),
    "multiclass": MulticlassTarget("period", ("early", "late", "middle")),
    "regression": RegressionTarget("rating", cut=3.5),
}
# By class: of three groups of words, and of a vector's features.
_WORD_RATES = ((1, 5, 2), (5, 1, 2), (1, 1, 6))
_MEANS = ((0, 0, 0, 0), (2, 2, 2, 2), (2, -2, 2, -2))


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

    That is checked for each kind of outcome that its class lists in `targets`, or for yes and no
    alone if it keeps the default. A regression's interval, if it gives one, must hold most books.
    """
    own = [each() if isinstance(each, type) else each for each in methods]
    for method in own:
        registry().methods.check(method)
    check_imports(own)
    with start_worker(1) as worker:
        for method in own:
            kinds = ("binary",) if method.targets is Method.targets else method.targets
            fault = f"must list some of {', '.join(_TARGETS)} in `targets`, and not {kinds!r}."
            expect(kinds and set(kinds) <= set(_TARGETS), method, fault)
            for kind in kinds:
                try:
                    _check_kind(method, _planted(kind), worker)
                except AssertionError as error:
                    error.add_note(f"The outcome was of the kind {kind!r}.")
                    raise


def _check_kind(method: Method, data: Dataset, worker: Executor) -> None:
    train, held = data.take(np.arange(_TRAINING)), data.take(np.arange(_TRAINING, len(data)))
    elsewhere = worker.submit(_fitted_and_asked, method, train, held)
    with trying(method, "fails on ordinary books, some of which lack a modality."):
        model = _fitted(method, train)
        said = _asked(model, held)
    check = _check_numbers if data.target.kind == "regression" else _check_classes
    check(method, held.observed, said)
    with trying(method, "cannot be sent to a worker, or fails there. Make its state in fit()."):
        is_same = np.allclose(_answers(elsewhere.result()), _answers(said), atol=1e-3)
    expect(is_same, method, "is not deterministic: a second fit differs. Use the seed.")
    _check_predictions(method, model, held, _answers(said))
    with (
        trying(method, "fails on a tiny corpus of one genre, without ratings."),
        suppress(TrainingError, UsageError),
    ):
        _asked(_fitted(method, _tiny(train)), held)


def _check_classes(method: Method, truth: Observed, said: Prediction) -> None:
    books, classes = len(truth.labels), int(truth.labels.max()) + 1
    if classes == 2:
        expect(
            said.probability.ndim == 1, method, "must give one probability a book for two classes."
        )
    else:
        is_table = said.probability.shape == (books, classes)
        fault = "must give books by classes, each row adding up to 1."
        expect(is_table and np.allclose(said.probability.sum(1), 1, atol=1e-3), method, fault)
    skill = auc(truth.labels, as_table(said.probability)).value
    expect(skill > 0.8, method, f"does not learn a plain signal: its AUC is {skill:.2f}.")


def _check_numbers(method: Method, truth: Observed, said: Prediction) -> None:
    skill = r2(truth.ratings, np.asarray(said.rating)).value
    expect(skill > 0.3, method, f"does not learn a plain signal: its R² is {skill:.2f}.")
    if (ends := said.rating_interval) is not None:
        expect(ends.shape == (len(truth.ratings), 2), method, "must give an interval's two ends.")
        share = np.mean((ends[:, 0] <= truth.ratings) & (truth.ratings <= ends[:, 1]))
        expect(share > 0.6, method, f"gives 95% intervals that hold {share:.0%} of the books.")


def _check_predictions(method: Method, model: Pipeline, held: Dataset, said: Array) -> None:
    with trying(method, "fails on a single book."):
        alone = [_answers(_asked(model, held.take(np.array([row]))))[0] for row in range(4)]
    fault = "judges a book differently alone. Learn nothing in predict()."
    expect(np.allclose(alone, said[:4], atol=1e-4), method, fault)
    with trying(method, "needs more than its `state` to predict."):
        restored = method.configured({})
        restored.state = saved_and_read(method, model.method.state)
        again = _answers(_asked(replace(model, method=restored), held))
    fault = "predicts differently once it is saved. Keep all in `state`."
    expect(np.allclose(again, said, atol=1e-5), method, fault)


def _fitted(method: Method, train: Dataset) -> Pipeline:
    inputs = [kind for kind in train.inputs if kind in method.kinds]
    return Fitter(train).fit(method, inputs)


def _asked(model: Pipeline, books: Dataset) -> Prediction:
    inputs = model.encoding.joined(model.encoding.encoded(books.values))
    return model.predict_inputs(inputs, books.genres)


def _fitted_and_asked(method: Method, train: Dataset, held: Dataset) -> Prediction:
    return _asked(_fitted(method, train), held)


def _answers(said: Prediction) -> Array:
    return np.asarray(said.rating if said.probability is None else said.probability)


def _tiny(train: Dataset) -> Dataset:
    """Ten books of one genre, without ratings unless those are the outcome."""
    observed, blank = train.observed, [""] * len(train)
    if train.target.kind != "regression":
        observed = replace(observed, ratings=np.full(len(train), np.nan))
    return replace(train, observed=observed, genres=blank, sides=blank).take(np.arange(10))


def _planted(kind: str) -> Dataset:
    """Every kind of feature tells the outcome, and every third book lacks the vector."""
    random, records, target = np.random.default_rng(0), [], _TARGETS[kind]
    values: dict[str, list[Any]] = {"vector": [], "counts": [], "sequence": []}
    classes = len(target.class_names)
    for row in range(_TRAINING + _HELD_OUT):
        label, genre = row % classes, "ab"[row // 2 % 2]
        rating = 3.0 + label + random.uniform(-0.3, 0.3)
        records.append(Record(str(row), Source(Path(str(row))), genre, rating, label))
        counts, means = random.poisson(np.repeat(_WORD_RATES[label], 30)), _MEANS[label]
        values["counts"].append(Counts({f"w{at}": n for at, n in enumerate(counts.tolist())}))
        has_vector = row // (classes - 1) % 3  # whatever its class
        values["vector"].append(Vector(random.normal(means)) if has_vector else None)
        values["sequence"].append(Sequence(random.normal(means[:3], 1, (6 + row % 3, 3))))
    recipes = {k: Recipe(k, _PlantedSequence() if k == "sequence" else _Planted()) for k in values}
    labels, ratings = (
        np.array([getattr(r, name) for r in records]) for name in ("label", "rating")
    )
    observed = Observed(labels, ratings, labels)
    return Dataset.in_memory(target, records, observed, recipes, values)
