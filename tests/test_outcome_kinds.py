"""Each built-in method serves each kind of outcome that it declares, however untidy that is."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse, stats

import booklens
from booklens import Input, Outcomes, Sequence
from booklens.fusion.encoding import fitted
from booklens.fusion.methods import booklens_methods, scalable
from booklens.scoring.metrics import decide, log_loss
from booklens.targets.calibration import residuals_of
from booklens.testing import check_method

METHODS = {method.name: method for method in booklens_methods()}
QUICK = {"fits": 2, "epochs": 10, "learning_rate": 0.02, "batch_size": 64}
LINEAR = ["genre-kernel", "svm-st", "svm-mt"]
TRAIN, TEST = np.arange(150), np.arange(150, 450)


def whole(values):
    return Input(values, np.ones(values.shape[0], bool))


def outcomes_of(kind, numbers):
    genres, labels = np.arange(len(numbers)) % 2, (numbers > np.median(numbers)) * 1
    outcomes = Outcomes(labels, numbers, genres, genres, 2, is_regression=kind == "regression")
    if kind != "multiclass":
        return outcomes
    thirds = np.digitize(numbers, np.quantile(numbers, [1 / 3, 2 / 3]))
    return replace(outcomes, labels=thirds, ratings=numbers * np.nan, class_count=3)


def planted(signal=1.0):
    """A hidden number, and a sparse input and a partly missing dense one that tell it."""
    random = np.random.default_rng(0)
    hidden, has = random.normal(size=450), np.arange(450) % 4 > 0
    rows = (signal * hidden[:, None] + random.normal(0, 0.5, (450, 12))).astype(np.float32) / 3
    return hidden, {"a": whole(sparse.csr_array(rows[:, :8])), "b": Input(rows[has, 8:], has)}


def trained(name, inputs, outcomes, train=TRAIN, **options):
    quick = {key: value for key, value in QUICK.items() if key in METHODS[name].options}
    method = METHODS[name].configured(quick | options)
    method.fit({key: each.take(train) for key, each in inputs.items()}, outcomes.take(train), 0)
    return method


def asked(method, inputs, outcomes, test=TEST):
    books = {key: each.take(test) for key, each in inputs.items()}
    return method.predict(books, outcomes.genres[test])


def r_squared(said, truth):
    return 1 - np.mean((said.rating - truth) ** 2) / truth.var()


def coverage(said, truth):
    low, high = said.rating_interval.T
    assert ((low <= said.rating) & (said.rating <= high)).all()
    return np.mean((low <= truth) & (truth <= high))


def check_learned(said, truth):
    if said.rating is not None:
        assert r_squared(said, truth.ratings) > 0.8
    if truth.is_regression:
        assert said.probability is None
        assert coverage(said, truth.ratings) > 0.85
        assert np.ptp(said.rating_interval, axis=1).mean() < 2.5 * truth.ratings.std()
    else:
        assert np.mean(decide(said.probability) == truth.labels) > 0.75
        assert log_loss(truth.labels, said.probability) < 0.6 * np.log(truth.class_count)


def cases(takes_vectors):
    """Those of the linear methods and of one network are quick."""
    for name, method in METHODS.items():
        marks = () if name in [*LINEAR, "genre-attention", "gru-mt"] else pytest.mark.slow
        if ("vector" in method.kinds) == takes_vectors:
            yield from (pytest.param(name, kind, marks=marks) for kind in method.targets)


@pytest.mark.parametrize(("name", "kind"), list(cases(takes_vectors=True)))
def test_a_planted_signal_is_learned_with_each_solver(name, kind):
    hidden, inputs = planted()
    outcomes = outcomes_of(kind, 1900 + 30 * hidden)
    solvers = [{"solver": "exact"}, {"solver": "streaming"}]
    for options in solvers if "solver" in METHODS[name].options else [{}]:
        said = asked(trained(name, inputs, outcomes, **options), inputs, outcomes)
        check_learned(said, outcomes.take(TEST))


@pytest.mark.parametrize(("name", "kind"), list(cases(takes_vectors=False)))
def test_the_grus_learn_a_signal_that_only_the_order_of_steps_holds(name, kind):
    random, slopes = np.random.default_rng(0), planted()[0]
    books = [Sequence(random.normal(s * np.linspace(-1, 1, 4), 0.2)[:, None]) for s in slopes]
    outcomes = outcomes_of(kind, 1900 + 30 * slopes)
    method = METHODS[name].configured({"epochs": 3, "hidden": 16, "learning_rate": 0.02})
    encoder, rows = fitted("m", method.encoder(), books[:150], outcomes.take(TRAIN), 0, True)
    method.fit({"m": rows}, outcomes.take(TRAIN), 0)
    said = method.predict({"m": encoder.transform("m", books[150:])}, outcomes.genres[TEST])
    check_learned(said, outcomes.take(TEST))


def test_only_the_regressors_serve_no_classes():
    kinds = {"binary", "multiclass", "regression"}
    lacks = {name: kinds - set(m.targets) for name, m in METHODS.items() if len(m.targets) < 3}
    assert lacks == {"elastic-net": {"multiclass"}, "gru-regressor": {"multiclass"}}


UNTIDY = {
    "two values": (lambda hidden: (hidden > 0.5) * 1.0, 0.6),
    "five values": (lambda hidden: (hidden + 3).round().clip(1, 5), 0.85),
    "mostly zeros": (lambda hidden: np.where(hidden > 0.8, 9 + hidden, 0), 0.6),
    "skewed": (np.exp, 0.7),
    "huge": (lambda hidden: 1e15 + 1e12 * hidden, 0.9),
    "tiny": (lambda hidden: 1e-9 * hidden, 0.9),
}


@pytest.mark.parametrize("shape", UNTIDY)
@pytest.mark.parametrize("name", ["genre-kernel", "svm-st"])
def test_untidy_numbers_get_their_mean_and_an_interval_that_holds(name, shape):
    for signal, least in ((1, UNTIDY[shape][1]), (0, -0.06)):
        hidden, inputs = planted(signal)
        outcomes = outcomes_of("regression", UNTIDY[shape][0](hidden))
        said = asked(trained(name, inputs, outcomes), inputs, outcomes)
        assert r_squared(said, outcomes.ratings[TEST]) > least
        assert coverage(said, outcomes.ratings[TEST]) > 0.9


@pytest.mark.parametrize("name", [*LINEAR, "genre-attention"])
def test_a_few_wild_numbers_do_not_spoil_the_rest(name):
    hidden, inputs = planted()
    outcomes = outcomes_of("regression", 1900 + 30 * hidden)
    outcomes.ratings[:3] = -560, 19_010, 0
    said = asked(trained(name, inputs, outcomes), inputs, outcomes)
    assert r_squared(said, outcomes.ratings[TEST]) > 0.75


@pytest.mark.parametrize("books", [5, 12, 60])
def test_the_interval_holds_however_few_books_are_held_out(books):
    errors = np.random.default_rng(0).normal(size=(300, books))
    ends = [residuals_of(np.zeros(books), each)["ends"] for each in errors]
    assert np.diff(stats.norm.cdf(ends)).mean() == pytest.approx(0.955, abs=0.015)


def many_classes():
    """Class 0 has one training book, and class 1 none. Each class favours words of its own."""
    random, labels = (
        np.random.default_rng(0),
        np.r_[0, 2 + np.arange(149) % 18, np.arange(300) % 20],
    )
    rates = np.r_[np.full(200, 1.0), np.full(800, 0.02)] * random.gamma(1, 1, (20, 1000))
    counts = random.poisson(rates[labels])
    rows = sparse.csr_array(counts / np.linalg.norm(counts, axis=1)[:, None], dtype=np.float32)
    genres = labels % 3
    return {"m": whole(rows)}, Outcomes(labels, labels * np.nan, genres, genres, 3, 20)


@pytest.mark.parametrize("solver", ["exact", pytest.param("streaming", marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", ["genre-kernel", "svm-st", "genre-attention"])
def test_many_classes_some_all_but_absent_keep_the_most_frequent_features(
    name, solver, monkeypatch
):
    monkeypatch.setattr(scalable, "_MOST_WEIGHTS", 20 * 150)
    monkeypatch.setattr(scalable, "_FEWEST_FEATURES", 1)
    inputs, outcomes = many_classes()
    longer = {"epochs": 40} if name == "genre-attention" else {}
    method = trained(name, inputs, outcomes, solver=solver, **longer)
    frequencies, kept = (inputs["m"].values[TRAIN] > 0).sum(0), method.state["columns"]["m"]
    assert len(kept) == 150
    assert frequencies[kept].min() >= np.delete(frequencies, kept).max()
    probability, labels = asked(method, inputs, outcomes).probability, outcomes.labels[TEST]
    np.testing.assert_allclose(probability.sum(1), 1)
    assert np.mean(probability[np.arange(300), labels][labels > 1]) > 0.85
    assert (probability.argmax(1) != 1).all()
    without = {"m": Input(np.empty((0, 1000), np.float32), np.zeros(2, bool))}
    assert method.predict(without, np.zeros(2, int)).probability[:, :2].max() < 0.2


class Ridge(booklens.Method):
    name, kinds, targets = "ridge", ("counts",), ("regression",)
    gain, reach = 1, 1

    def fit(self, inputs, outcomes, seed):
        rows = np.column_stack([inputs["counts"].values.toarray(), np.ones(len(outcomes))])
        penalty = 0.1 * np.eye(rows.shape[1])
        self.state = {"w": np.linalg.solve(rows.T @ rows + penalty, rows.T @ outcomes.ratings)}

    def predict(self, inputs, genres):
        rating = self.gain * (inputs["counts"].values @ self.state["w"][:-1] + self.state["w"][-1])
        ends = rating[:, None] + [-self.reach, self.reach]
        return booklens.Prediction(rating=rating, rating_interval=ends)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("members", "fault"),
    [
        ({"gain": 2}, "its R² is -"),
        ({"reach": 0.001}, "intervals that hold 0%"),
        ({"targets": ("regression", "multiclass")}, "of the kind 'multiclass'"),
        ({"targets": ("numbers",)}, "must list some of"),
    ],
)
def test_the_conformance_check_tries_each_kind_that_is_declared(members, fault):
    method = type("Own", (Ridge,), {"__module__": "__main__", **members})
    with pytest.raises(AssertionError, match=fault):
        check_method(method)
