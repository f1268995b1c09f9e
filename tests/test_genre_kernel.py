import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import KernelCenterer

import booklens
from booklens import Input, Outcomes
from booklens.fusion.methods.genre_kernel import GenreKernel
from booklens.fusion.solvers.kernel_weights import MarginalLikelihood
from booklens.fusion.solvers.kernels import Kernel, kernel_outputs
from booklens.scoring.classification import calibration_error

TRAIN, TEST = np.arange(300), np.arange(300, 2300)


def whole(values):
    return Input(values, np.ones(values.shape[0], bool))


@pytest.fixture
def world():
    """Three genres, each of whose ratings follow another of three modalities."""
    random = np.random.default_rng(0)
    genres, rows = random.integers(0, 3, 2300), random.normal(size=(3, 2300, 5)).astype(np.float32)
    ratings = (
        3.6
        + 0.2 * rows[genres, np.arange(2300), :2].sum(1, dtype=float)
        + random.normal(0, 0.2, 2300)
    )
    inputs = {f"m{at}": whole(rows[at]) for at in range(3)}
    return inputs, Outcomes((ratings >= 3.5) * 1, ratings, genres, genres, 3)


def answer(inputs, outcomes):
    method = GenreKernel()
    method.fit({name: each.take(TRAIN) for name, each in inputs.items()}, outcomes.take(TRAIN), 0)
    return method.predict(
        {name: each.take(TEST) for name, each in inputs.items()}, outcomes.genres[TEST]
    )


def test_the_gradient_is_that_of_the_loss():
    random = np.random.default_rng(0)
    rows = random.normal(size=(2, 30, 4))
    likelihood = MarginalLikelihood(
        rows @ rows.transpose(0, 2, 1), random.integers(0, 3, 30), 3, random.normal(size=(30, 2))
    )
    at = likelihood.start() + random.normal(0, 0.3, len(likelihood.start()))
    numeric = optimize.approx_fprime(at, lambda parameters: likelihood.loss(parameters)[0], 1e-6)
    np.testing.assert_allclose(likelihood.loss(at)[1], numeric, atol=1e-4)


@pytest.mark.parametrize("radial", [False, True])
def test_a_predictor_is_scikit_learns_centred_kernel_times_the_dual(radial):
    random = np.random.default_rng(0)
    train, new, dual = (
        random.normal(1, size=(20, 4)),
        random.normal(1, size=(5, 4)),
        random.normal(size=(20, 3)),
    )
    gamma = 1 / (2 * train.var(0).sum())
    known, across = (
        rbf_kernel(rows, train, gamma) if radial else rows @ train.T for rows in (train, new)
    )
    centre = KernelCenterer().fit(known)
    expected = centre.transform(across) @ dual / centre.transform(known).diagonal().mean()
    found = kernel_outputs(Kernel(whole(train), radial).predictor(dual), whole(new))
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_kernel_of_nearly_identical_books_is_positive_semidefinite():
    random = np.random.default_rng(0)
    rows = np.tile(random.random(130), (60, 1))
    rows[:, :2] += 0.03 * random.integers(0, 2, (60, 2))
    matrix = Kernel(whole(sparse.csr_array(rows, dtype=np.float32)), radial=False).matrix
    assert matrix.diagonal().mean() == pytest.approx(1, abs=0.05)
    assert np.linalg.eigvalsh(matrix).min() > -1e-4


def test_it_finds_each_genres_modality_and_is_calibrated(world):
    said, truth = answer(*world), world[1].take(TEST)
    for genre in range(3):
        assert said.attention[truth.genres == genre].mean(0).argmax() == genre
    assert roc_auc_score(truth.labels, said.probability) > 0.86
    assert calibration_error(truth.labels, said.probability).value < 0.05
    assert np.mean((said.rating - truth.ratings) ** 2) < 0.05  # the noise alone is 0.04
    low, high = said.rating_interval.T
    assert np.mean((low <= truth.ratings) & (truth.ratings <= high)) == pytest.approx(
        0.95, abs=0.03
    )


def test_useless_modalities_cost_next_to_nothing(world):
    inputs, outcomes = world
    random = np.random.default_rng(1)
    junk = {
        "few": whole(random.normal(size=(2300, 3)).astype(np.float32)),
        "many": whole(
            sparse.random_array(
                (2300, 900), density=0.1, format="csr", dtype=np.float32, rng=random
            )
        ),
        "constant": whole(np.zeros((2300, 1), np.float32)),
    }
    without, with_junk = (
        roc_auc_score(outcomes.labels[TEST], answer(each, outcomes).probability)
        for each in (inputs, inputs | junk)
    )
    assert with_junk > without - 0.005


def test_it_works_with_missing_modalities_and_missing_ratings(world):
    inputs, outcomes = world
    has = np.arange(2300) % 2 == 0
    inputs["m0"] = Input(inputs["m0"].values[has], has)
    outcomes.ratings[::3] = np.nan
    said = answer(inputs, outcomes)
    assert (said.attention[:, 0] > 0).tolist() == has[TEST].tolist()
    assert roc_auc_score(outcomes.labels[TEST][has[TEST]], said.probability[has[TEST]]) > 0.83
    outcomes.ratings[:] = np.nan
    assert answer(inputs, outcomes).rating is None


def test_it_is_the_default_and_predict_prints_its_interval(extracted, cli):
    fusion = booklens.fuse(extracted, plugins="bigram")
    low, high = fusion.result.rating_intervals[0, 0]
    book, genre = f"books/{fusion.result.books.ids[0]}.txt", fusion.result.books.genres[0]
    printed = cli("predict", extracted / book, "--model", fusion.path, "--genre", genre).stdout
    assert "genre-kernel over bigram" in printed
    assert f"(95%: {low:.2f} to {high:.2f})" in printed
