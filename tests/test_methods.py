import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.svm import LinearSVC

from booklens import Input, Outcomes
from booklens.fusion import gram
from booklens.fusion.methods.networks import GenreAwareAttention
from booklens.fusion.methods.neural import GenreAttention
from booklens.fusion.methods.svm_solver import one_against_rest
from booklens.plugin.registry import registry


def whole(values):
    return Input(values, np.ones(values.shape[0], bool))


def outcomes_of(labels, genres):
    return Outcomes(labels, np.full(len(labels), np.nan), genres, int(genres.max()) + 1)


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
    found = gram.span(whole(wide))
    axes = gram.mapped_back(wide, found.dual)
    np.testing.assert_allclose(axes.T @ axes, np.eye(59), atol=1e-4)
    np.testing.assert_allclose(found.coordinates @ axes.T, wide.toarray() - wide.mean(0), atol=1e-4)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("balanced", [True, False])
def test_the_svm_is_liblinears(wide, classes, balanced):
    labels = np.minimum(np.random.default_rng(1).integers(0, classes + 2, 60), classes - 1)
    kernel, costs = gram.gram(whole(wide)) + 1, [0.001, 0.1, 10]
    for cost, dual in zip(costs, one_against_rest(kernel, labels, balanced, costs), strict=True):
        weights = "balanced" if balanced else None
        reference = LinearSVC(
            C=cost, class_weight=weights, tol=1e-8, max_iter=10**5, random_state=0
        )
        ours = (kernel @ dual)[:, 1] if classes == 2 else kernel @ dual
        np.testing.assert_allclose(
            ours, reference.fit(wide, labels).decision_function(wide), atol=1e-3
        )


def selu(x):
    return 1.0507009873554805 * np.where(x > 0, x, 1.6732632423543772 * np.expm1(x))


@pytest.mark.parametrize("concat_genre", [False, True])
def test_the_network_is_the_papers_equations(concat_genre):
    torch.manual_seed(0)
    network = GenreAwareAttention([3, 5, 2], 4, 6, 0.5, concat_genre).eval().requires_grad_(False)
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
    np.testing.assert_allclose(logit, w["W_c.weight"] @ r + w["W_c.bias"], atol=1e-5)


class DenseFirstLayer(GenreAttention):
    def is_wide(self, encoded):
        return False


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
