from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import sparse, stats
from sklearn.linear_model import ElasticNetCV
from sklearn.metrics import roc_auc_score
from sklearn.svm import LinearSVC, LinearSVR

from booklens import Input, Outcomes
from booklens.fusion.methods.networks import GenreAwareAttention, NetworkSpec
from booklens.fusion.methods.papers import GenreAttention
from booklens.fusion.solvers import gram
from booklens.fusion.solvers.span import span
from booklens.fusion.solvers.svm import svm_path
from booklens.plugin.registry import registry
from booklens.targets.heads import head_for
from booklens.targets.losses import SquaredEpsilonInsensitive, SquaredHinge


def whole(values):
    return Input(values, np.ones(values.shape[0], bool))


def outcomes_of(labels, genres):
    return Outcomes(labels, np.full(len(labels), np.nan), genres, genres, int(genres.max()) + 1)


@pytest.fixture
def wide():
    """60 books by 900 features, some common and most rare."""
    random = np.random.default_rng(0)
    dense = random.random((60, 900)) * (random.random((60, 900)) < random.random(900) ** 5)
    return sparse.csr_array(dense, dtype=np.float32)


def test_the_gram_matrix_is_the_plain_product(wide, monkeypatch):
    monkeypatch.setattr(gram, "_BLOCK_ENTRIES", 60 * 250)
    np.testing.assert_allclose(gram.gram(whole(wide)), (wide @ wide.T).toarray(), rtol=1e-5)


def test_the_span_is_a_rotation_of_the_centred_books(wide):
    found = span(whole(wide))
    axes = gram.mapped_back(wide, found.dual)
    np.testing.assert_allclose(axes.T @ axes, np.eye(59), atol=1e-4)
    np.testing.assert_allclose(found.coordinates @ axes.T, wide.toarray() - wide.mean(0), atol=1e-4)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("balanced", [True, False])
def test_the_svm_is_liblinears(wide, classes, balanced):
    labels = np.minimum(np.random.default_rng(1).integers(0, classes + 2, 60), classes - 1)
    kernel, costs = gram.gram(whole(wide)) + 1, [0.001, 0.1, 10]
    loss = SquaredHinge(outcomes_of(labels, labels * 0), False, balanced)
    for cost, dual in zip(costs, svm_path(kernel, loss, costs), strict=True):
        weights = "balanced" if balanced else None
        reference = LinearSVC(
            C=cost, class_weight=weights, tol=1e-8, max_iter=10**5, random_state=0
        )
        ours = (kernel @ dual)[:, 1] if classes == 2 else kernel @ dual
        np.testing.assert_allclose(
            ours, reference.fit(wide, labels).decision_function(wide), atol=1e-3
        )


@pytest.mark.parametrize(("epsilon", "genre_weight"), [(0, 0), (0.5, 0), (0.5, 0.3)])
def test_support_vector_regression_is_liblinears(wide, epsilon, genre_weight):
    targets, genres = np.random.default_rng(1).normal(size=60), np.arange(60) % 3
    kernel, costs = gram.gram(whole(wide)) + 1, [0.001, 0.1, 10]
    # Evgeniou and Pontil's multitask model is an SVM with a copy of the features for each genre.
    rows = np.column_stack([wide.toarray(), np.ones(60)])
    rows = np.hstack([rows, *(rows * (genres == g)[:, None] * genre_weight**0.5 for g in range(3))])
    outcomes = outcomes_of(genres % 2, genres)
    loss = SquaredEpsilonInsensitive(outcomes, targets[:, None], epsilon, genre_weight)
    for cost, dual in zip(costs, svm_path(kernel, loss, costs), strict=True):
        reference = LinearSVR(
            C=cost,
            epsilon=epsilon,
            loss="squared_epsilon_insensitive",
            fit_intercept=False,
            tol=1e-8,
            max_iter=10**5,
            random_state=0,
        )
        ours = loss.outputs(loss.state, kernel @ dual, genres)[:, 0]
        np.testing.assert_allclose(ours, reference.fit(rows, targets).predict(rows), atol=1e-3)


def test_the_loss_is_the_papers_equation_6():
    random = np.random.default_rng(0)
    labels, genres, outputs = np.arange(12) % 2, np.arange(12) % 3, random.normal(size=(12, 4))
    outcomes, rows = outcomes_of(labels, genres), random.permutation(12)

    def loss(outcomes, outputs, multitask=False):
        function = head_for(outcomes).network_loss(multitask)
        return function(torch.tensor(outputs[rows]).float(), torch.tensor(rows)).item()

    p = 1 / (1 + np.exp(-outputs[:, 0]))
    binary = -np.mean(labels * np.log(p) + (1 - labels) * np.log(1 - p))
    softmax = np.exp(outputs[:, 1:]) / np.exp(outputs[:, 1:]).sum(1, keepdims=True)
    of_genre = -np.mean(np.log(softmax[np.arange(12), genres]))
    assert loss(outcomes, outputs[:, :1]) == pytest.approx(binary, rel=1e-5)
    assert loss(outcomes, outputs, multitask=True) == pytest.approx(binary + of_genre, rel=1e-5)
    classes = replace(outcomes, labels=genres, class_count=3)
    assert loss(classes, outputs[:, 1:]) == pytest.approx(of_genre, rel=1e-5)
    scores = stats.zscore(stats.norm.ppf((np.arange(12) + 0.5) / 12))
    numbers = replace(outcomes, ratings=10.0 ** np.arange(12), is_regression=True)
    squared = np.mean((outputs[:, 0] - scores) ** 2)
    assert loss(numbers, outputs[:, :1]) == pytest.approx(squared, rel=1e-5)


def selu(x):
    return 1.0507009873554805 * np.where(x > 0, x, 1.6732632423543772 * np.expm1(x))


@pytest.mark.parametrize("concat_genre", [False, True])
def test_the_network_is_the_papers_equations(concat_genre):
    torch.manual_seed(0)
    network = (
        GenreAwareAttention(NetworkSpec([3, 5, 2], 4, 6, 1, 0.5, concat_genre))
        .eval()
        .requires_grad_(False)
    )
    products = network.genre.weight @ network.genre.weight.T
    np.testing.assert_allclose(products / products[0, 0], np.eye(4), atol=1e-5)
    for parameter in network.parameters():
        parameter.normal_(0, 0.5)
    w = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    x = [torch.randn(1, width) for width in (3, 5, 2)]
    logit, attention = network(x, torch.tensor([[True, False, True]]), torch.tensor([2]))

    g = w["genre.weight"][2]
    h = [selu(w[f"W_h.{i}.weight"] @ x[i][0].numpy() + w[f"W_h.{i}.bias"]) for i in (0, 2)]
    score = [
        w["v.weight"][0] @ selu(w["W_a.weight"] @ h_i + w["W_g.weight"] @ g + w["W_a.bias"])
        for h_i in h
    ]
    alpha = np.exp(score) / np.exp(score).sum()
    r = np.concatenate([alpha @ h, g]) if concat_genre else alpha @ h
    np.testing.assert_allclose(attention[0], [alpha[0], 0, alpha[1]], atol=1e-5)
    np.testing.assert_allclose(logit[0], w["W_c.weight"] @ r + w["W_c.bias"], atol=1e-5)


class DenseFirstLayer(GenreAttention):
    def is_wide(self, encoded):
        return False


@pytest.mark.slow
def test_training_in_the_span_agrees_with_a_dense_first_layer():
    random = np.random.default_rng(0)
    labels = np.arange(300) % 2
    rows = (random.normal(size=(300, 600)) + 0.15 * labels[:, None]).astype(np.float32)
    genres, answers = np.zeros(150, int), []
    for method in (GenreAttention(), DenseFirstLayer()):
        method.fit({"m": whole(rows[:150])}, outcomes_of(labels[:150], genres), 0)
        answers.append(method.predict({"m": whole(rows[150:])}, genres).probability)
    in_span, dense = (roc_auc_score(labels[150:], answer) for answer in answers)
    assert in_span > dense - 0.01 > 0.85
    assert np.corrcoef(answers)[0, 1] > 0.9


def test_an_svm_sees_the_training_mean_for_a_missing_modality():
    random = np.random.default_rng(0)
    labels, has = np.arange(40) % 2, np.arange(40) % 3 > 0
    text, cover = (random.normal(size=(2, 40, 5)) + labels[:, None]).astype(np.float32)
    filled = np.where(has[:, None], cover, cover[has].mean(0))
    answers = []
    for covers in (Input(cover[has], has), whole(filled)):
        method, inputs = registry().methods["svm-st"], {"text": whole(text), "cover": covers}
        method.fit(inputs, outcomes_of(labels, labels * 0), 0)
        answers.append(method.predict(inputs, labels * 0).probability)
    np.testing.assert_allclose(*answers, atol=1e-4)


def test_genre_attention_finds_each_genres_modality():
    random = np.random.default_rng(0)
    genres, rows = random.integers(0, 3, 900), random.normal(size=(3, 900, 6)).astype(np.float32)
    # Every modality looks the same in every genre. Only the genre says which one holds the label.
    labels = (rows[genres, np.arange(900), :2].sum(1) > 0).astype(int)
    train, test = (
        {f"m{at}": whole(rows[at, part]) for at in range(3)}
        for part in (slice(600), slice(600, None))
    )
    answers = {}
    for name in ("genre-attention", "attention", "average-pooling"):
        method = registry().methods[name].configured({"fits": 2})
        method.fit(train, outcomes_of(labels[:600], genres[:600]), 0)
        answers[name] = method.predict(test, genres[600:])
    aucs = {
        name: roc_auc_score(labels[600:], answer.probability) for name, answer in answers.items()
    }
    assert aucs.pop("genre-attention") > max(aucs.values()) + 0.1
    for genre in range(3):
        assert answers["genre-attention"].attention[genres[600:] == genre, genre].mean() > 0.6


def test_the_screened_elastic_net_is_as_good_as_scikit_learns_on_all_features():
    random = np.random.default_rng(0)
    rows = random.normal(size=(400, 1500)).astype(np.float32)
    ratings = 3.5 + 0.1 * rows[:, :5].sum(1, dtype=float) + random.normal(0, 0.1, 400)
    outcomes = replace(outcomes_of((ratings >= 3.5) * 1, np.zeros(400, int)), ratings=ratings)
    method = registry().methods["elastic-net"].configured({"features": 300})
    method.fit({"m": whole(sparse.csr_array(rows[:200]))}, outcomes.take(np.arange(200)), 0)
    ours = method.predict({"m": whole(sparse.csr_array(rows[200:]))}, outcomes.genres[200:]).rating
    theirs = (
        ElasticNetCV(l1_ratio=[0.5, 0.99], alphas=10, cv=3)
        .fit(rows[:200], ratings[:200])
        .predict(rows[200:])
    )
    our_error, their_error = (np.mean((each - ratings[200:]) ** 2) for each in (ours, theirs))
    assert our_error < 1.15 * their_error < 0.4 * ratings.var()


@pytest.mark.parametrize("name", ["concatenation", "average-pooling", "bilinear", "attention"])
def test_a_book_that_lacks_a_modality_is_judged_by_the_others(name):
    random = np.random.default_rng(0)
    labels, has = np.arange(200) % 2, np.arange(200) % 3 > 0
    text, cover = (random.normal(size=(2, 200, 4)) + 1.5 * labels[:, None]).astype(np.float32)
    method, inputs = (
        registry().methods[name].configured({"fits": 1}),
        {"text": whole(text), "cover": Input(cover[has], has)},
    )
    method.fit(inputs, outcomes_of(labels, labels * 0), 0)
    assert roc_auc_score(labels[~has], method.predict(inputs, labels * 0).probability[~has]) > 0.9


@pytest.mark.parametrize(("name", "features"), [("cover-st", 20), ("cover-mt", 400)])
def test_every_unit_of_the_cover_network_trains(name, features):
    random = np.random.default_rng(0)
    labels = (np.arange(100) % 4 == 0) * 1
    rows = (random.normal(size=(100, features)) + 0.3 * labels[:, None]).astype(np.float32)
    method = registry().methods[name].configured({"fits": 2})
    method.fit({"m": whole(rows)}, outcomes_of(labels, np.arange(100) % 3), 0)
    part = method.state["inputs"]["m"]
    assert ("axes" in part) == (features > 100)
    x = (rows @ part.get("axes", np.eye(features)) - part["mean"]) * part["factor"]
    for weights in method.state["fits"]:
        units = np.maximum(x @ weights["W_h.0.weight"].T + weights["W_h.0.bias"], 0)
        assert (units.std(0) > 1e-3).all()
