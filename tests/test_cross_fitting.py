"""No encoder hands the fusion its own training labels."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

import booklens
from booklens import Input, Outcomes, Sequence, Vector
from booklens.corpus.record import Record
from booklens.extraction import columns
from booklens.extraction.recipe import Recipe
from booklens.fusion import fitting
from booklens.fusion.dataset import Dataset
from booklens.fusion.encoding import FittedEncoder, fitted
from booklens.fusion.fitting import Fitter
from booklens.plugin.registry import registry
from booklens.reading.source import Source
from booklens.store.states import read_state, write_state
from booklens.targets.binary import BinaryTarget

TRAIN, TEST = np.arange(120), np.arange(120, 240)


def table(values):
    return np.array([value.values for value in values])


class Remembering(booklens.Encoder):
    """The nearest training book's label, whether that is this very author, and a plain feature."""

    name, uses_labels = "remembering", True

    def fit_transform(self, values, outcomes, seed):
        self.state = {"books": table(values)[:, 1:], "signs": 2.0 * outcomes.labels - 1}
        return self.transform(values)

    def transform(self, values):
        distances = np.abs(table(values)[:, None, 1:] - self.state["books"]).sum(2)
        nearest = self.state["signs"][distances.argmin(1)]
        return np.column_stack([nearest, distances.min(1) < 1e-6, table(values)[:, 0]])


class Turning(booklens.Encoder):
    """The features, turned in a way that each set of training books decides anew."""

    name, uses_labels = "turning", True

    def width(self, random):
        return 12

    def fit_transform(self, values, outcomes, seed):
        random = np.random.default_rng(int(np.abs(table(values)).sum() * 100))
        self.state = {"turn": random.normal(size=(6, self.width(random))) / 6}
        return self.transform(values)

    def transform(self, values):
        return table(values) @ self.state["turn"]


class Widening(Turning):
    def width(self, random):
        return random.integers(8, 99)


class Sparse(Widening):
    def transform(self, values):
        return sparse.csr_array(super().transform(values))


def outcomes_of(labels, groups=None):
    genres = np.arange(len(labels)) // 2 % 2
    return Outcomes(labels, np.full(len(labels), np.nan), genres, genres, 2, groups=groups)


def books(signal=0.0, books_each=1):
    """The first feature tells the label if there is a signal. The others tell the author."""
    random, authors = np.random.default_rng(0), np.arange(240) // books_each
    labels, rows = random.integers(0, 2, 240)[authors], random.normal(size=(240, 6))[authors]
    rows[:, 0] = random.normal(signal * labels)
    return list(map(Vector, rows)), outcomes_of(labels, authors)


def fitter_of(values, outcomes, encoder=None, options=None):
    class Own(booklens.Modality):
        name = "own"

        def encoder(self):
            return encoder

    records = [
        Record(str(at), Source(Path(str(at))), "", None if np.isnan(rating) else rating, int(label))
        for at, (label, rating) in enumerate(zip(outcomes.labels, outcomes.ratings, strict=True))
    ]
    recipes, target = {"own": Recipe("own", Own())}, BinaryTarget()
    data = Dataset.in_memory(target, records, target.read(records), recipes, {"own": values})
    return Fitter(data.take(TRAIN), data.take(TEST), {"own": options or {}}, 0)


def said(fitter, method="genre-kernel", **options):
    return fitter.predict(fitter.fit(registry().methods[method].configured(options)))


def share_extreme(prediction):
    return np.mean(np.abs(prediction.probability - 0.5) > 0.4)


def noise():
    random = np.random.default_rng(0)
    ratings = random.normal(3.5, 0.4, 240)
    values = [Sequence(random.normal(random.normal(size=24), 0.1, (3, 24))) for _ in ratings]
    return values, replace(outcomes_of((ratings >= 3.5) * 1), ratings=ratings)


def test_the_gru_is_not_sure_of_coin_tosses():
    assert share_extreme(said(fitter_of(*noise(), options={"epochs": 6}))) == 0


@pytest.mark.slow
def test_the_gru_regressor_takes_its_error_from_unseen_books():
    values, outcomes = noise()
    fitter = fitter_of(values, outcomes)
    model = fitter.fit(registry().methods["gru-regressor"].configured({"epochs": 6}))
    errors = fitter.predict(model).rating - outcomes.ratings[TEST]
    assert model.method.state["scale"]["error"] == pytest.approx(errors.std(), rel=0.25)


def test_a_plugins_encoder_is_not_sure_of_coin_tosses():
    assert share_extreme(said(fitter_of(*books(), Remembering()))) == 0


@pytest.mark.parametrize("encoder", [Remembering, Turning, Widening, Sparse])
def test_what_is_real_is_still_learned_whatever_the_columns_mean(encoder):
    values, outcomes = books(signal=2.5)
    probability = said(fitter_of(values, outcomes, encoder())).probability
    assert roc_auc_score(outcomes.labels[TEST], probability) > 0.92


def test_in_a_regression_the_readouts_tell_the_number_and_not_only_its_half():
    values, outcomes = books()
    numbers = table(values)[:, 1]
    outcomes = replace(outcomes, labels=(numbers > 0) * 1, ratings=numbers, is_regression=True)
    _, rows = fitted("own", Turning(), values, outcomes, 0)
    assert np.corrcoef(rows.values[numbers > 0, 0], numbers[numbers > 0])[0, 1] > 0.9


def test_columns_that_agree_are_kept_and_no_copy_has_seen_the_author():
    values, outcomes = books(signal=2.5, books_each=4)
    values[5] = None
    _, rows = fitted("own", Remembering(), values, outcomes, 0)
    assert not rows.values[:, 1].any()
    np.testing.assert_allclose(rows.values[:, 2], table(filter(None, values))[:, 0], atol=1e-6)


@pytest.mark.slow
def test_of_many_books_those_outside_the_sample_get_an_unseen_authors_rows(monkeypatch):
    monkeypatch.setattr(columns, "MOST_BOOKS_AT_ONCE", 50)
    monkeypatch.setattr(fitting, "_BOOKS_TO_FIT_ON", 45)
    values, outcomes = books(signal=2.5, books_each=4)
    monkeypatch.setattr(Dataset, "outcomes", lambda _: outcomes.take(TRAIN))
    values[0] = values[7] = None
    fitter = fitter_of(values, outcomes, Remembering())
    rows = fitter.encoded(fitter.fit(registry().methods["svm-st"]))["own"].values
    assert rows.shape == (118, 3)
    assert not rows[:, 1].any()


@pytest.mark.parametrize("encoder", [Remembering, Turning, Sparse])
def test_the_saved_state_gives_the_same_rows(encoder, tmp_path):
    values, outcomes = books(signal=1)
    part, _ = fitted("own", encoder(), values[:120], outcomes.take(TRAIN), 0)
    write_state(tmp_path / "state", "model", part.encoder.state)
    restored = FittedEncoder(encoder(), part.kind, part.width)
    restored.encoder.state = read_state(tmp_path / "state", "model", "")
    expected = part.transform("own", values[120:]).values
    np.testing.assert_allclose(
        restored.transform("own", values[120:121]).values, expected[:1], 1e-4
    )


def test_a_method_keeps_the_columns_of_its_own_encoder():
    class Centroids(booklens.Method):
        name = "centroids"

        def encoder(self):
            return Turning()

        def fit(self, inputs, outcomes, seed):
            self.state = {"way": (outcomes.labels - outcomes.labels.mean()) @ inputs["own"].values}

        def predict(self, inputs: dict[str, Input], genres):
            scores = inputs["own"].values.reshape(len(genres), 12) @ self.state["way"]
            return booklens.Prediction(0.5 + np.arctan(scores) / np.pi)

    values, outcomes = books(signal=2.5)
    fitter = fitter_of(values, outcomes)
    probability = fitter.predict(fitter.fit(Centroids())).probability
    assert roc_auc_score(outcomes.labels[TEST], probability) > 0.92


def test_the_gru_as_a_model_is_trained_once_and_is_not_sure_of_coin_tosses(monkeypatch):
    fits, train = [], booklens.Gru._train
    monkeypatch.setattr(booklens.Gru, "_train", lambda *given: fits.append(train(*given)))
    assert share_extreme(said(fitter_of(*noise()), "gru-mt", epochs=6)) == 0
    assert len(fits) == 1


def test_book_features_gives_a_pipeline_cross_fitted_rows():
    class Lengths(booklens.Modality):
        name = "lengths"

        def extract(self, book):
            return Vector([len(book.text)] * 2)

        def encoder(self):
            return Remembering()

    texts = [f"She walked {'on and ' * at}on." for at in range(30)]
    features = booklens.BookFeatures([Lengths()])
    rows = features.fit_transform(texts, np.random.default_rng(0).integers(0, 2, 30))
    assert not rows[:, 1].any()
    assert features.transform(texts)[:, 1] == pytest.approx(2 / 3)
