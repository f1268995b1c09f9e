from functools import partial

import numpy as np
import pytest
from scipy.stats import binomtest, spearmanr
from sklearn import metrics as reference

from booklens.scoring import classification, measuring, metrics, pooling, regression
from booklens.scoring.sample import NumberSample, Sample
from booklens.splits.folds import grouped_folds, stratified_folds


def independent(labels, kind=Sample):
    return kind.of(labels, np.arange(len(labels)))


def values(measured):
    return {name: each.value for name, each in measured.items()}


def one_vs_rest(labels, table, sample_weight=None):
    """scikit-learn's weighted AUC, over the classes that have both books and a column."""
    weights = np.ones(len(labels)) if sample_weight is None else sample_weight
    classes = np.unique(labels[labels < table.shape[1]])
    each = [
        reference.roc_auc_score(labels == label, table[:, label], sample_weight=weights)
        for label in classes
    ]
    return np.average(each, weights=np.bincount(labels, weights)[classes])


@pytest.mark.parametrize("seed", range(4))
def test_scores_of_two_classes_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    labels, probability = 1 * (random.random(80) < 0.2 + 0.2 * seed), random.random(80).round(1)
    found = values(
        measuring.of_two_classes(independent(labels), metrics.as_table(probability)[None])
    )
    rarer = (labels, probability) if labels.mean() <= 0.5 else (1 - labels, -probability)
    del found["calibration_error"]
    assert found == pytest.approx(
        {
            "weighted_f1": reference.f1_score(labels, probability >= 0.5, average="weighted"),
            "macro_f1": reference.f1_score(labels, probability >= 0.5, average="macro"),
            "accuracy": reference.accuracy_score(labels, probability >= 0.5),
            "auc": reference.roc_auc_score(labels, probability),
            "average_precision": reference.average_precision_score(*rarer),
        }
    )
    expected = reference.log_loss(labels, clipped := probability.clip(0.01, 0.99))
    assert metrics.log_loss(labels, clipped) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("present", "width"),
    [([0, 1, 2], 3), ([0, 3], 5), ([0, 1, 2], 2), ([0, 2], 2), ([1, 2, 6], 4), ([0, 2, 5], 60)],
)
def test_scores_of_classes_are_scikit_learns_with_classes_absent_or_new(present, width):
    random = np.random.default_rng(0)
    labels, table = random.choice(present, 90), random.dirichlet(np.ones(width), 90)
    predicted = table.argmax(1)
    assert values(measuring.of_classes(independent(labels), table[None])) == pytest.approx(
        {
            "weighted_f1": reference.f1_score(labels, predicted, average="weighted"),
            "macro_f1": reference.f1_score(labels, predicted, average="macro"),
            "accuracy": reference.accuracy_score(labels, predicted),
            "auc": one_vs_rest(labels, table),
        }
    )
    expected = reference.confusion_matrix(labels, predicted, labels=range(61))
    assert np.array_equal(metrics.confusion(labels, predicted, 61), expected)


def test_the_auc_of_several_classes_is_the_weighted_one_vs_rest():
    random = np.random.default_rng(0)
    labels, table = random.integers(0, 4, 90), random.dirichlet(np.ones(4), 90)
    expected = reference.roc_auc_score(labels, table, average="weighted", multi_class="ovr")
    assert classification.auc(labels, table).value == pytest.approx(expected)


@pytest.mark.parametrize("outcome", ["normal", "outlier", "zeros", "integers"])
def test_scores_of_numbers_are_scipys_and_scikit_learns(outcome):
    random = np.random.default_rng(0)
    latent = random.normal(size=70)
    numbers = {
        "normal": latent,
        "outlier": np.r_[-560, 1860 + 30 * latent[1:]],
        "zeros": np.maximum(latent, 0).round(1),
        "integers": (1e9 * np.exp(latent)).astype(np.int64),
    }[outcome]
    predicted = (latent + random.normal(size=(2, 70))).round(1) * numbers.std() + numbers.mean()
    oracles = {
        "spearman": lambda *pair: spearmanr(*pair).statistic,
        "r2": reference.r2_score,
        "mse": reference.mean_squared_error,
    }
    expected = {
        name: np.mean([oracle(numbers, each) for each in predicted])
        for name, oracle in oracles.items()
    }
    found = measuring.of_numbers(independent(numbers, NumberSample), predicted)
    assert values(found) == pytest.approx(expected)


def test_folds_share_every_stratum_evenly():
    strata = np.random.default_rng(0).integers(0, 7, 103)
    folds = stratified_folds(strata, 5, np.random.default_rng(1))
    assert all(np.ptp(np.bincount(folds[strata == each], minlength=5)) <= 1 for each in range(7))


def test_a_group_stays_in_one_fold():
    random = np.random.default_rng(0)
    labels, groups = random.integers(0, 2, 300), random.integers(0, 60, 300)
    folds = grouped_folds(labels, groups, 5, random)
    assert all(len(set(folds[groups == group])) == 1 for group in set(groups))
    assert np.ptp(np.bincount(folds, weights=labels)) <= 6


@pytest.mark.parametrize(("wins", "losses"), [(12, 3), (5, 5), (0, 1), (700, 760)])
def test_mcnemar_is_the_exact_binomial_test(wins, losses):
    first, second = (
        np.repeat(each, [wins, losses, 20, 9]) for each in ([2, 0, 2, 0], [1, 2, 2, 1])
    )
    found = measuring.mcnemar(independent(np.full(len(first), 2)), first, second)
    assert found == pytest.approx(binomtest(wins, wins + losses).pvalue)


def test_calibration_error_on_a_worked_example():
    labels, probability = np.array([0, 1, 1, 1]), np.array([0.21, 0.29, 0.95, 1.0])
    assert classification.calibration_error(labels, probability).value == pytest.approx(0.55 / 4)


def weighted_spearman(numbers, predicted, sample_weight):
    ranks = [
        np.sign(np.subtract.outer(each, each)) @ sample_weight for each in (numbers, predicted)
    ]
    covariance = np.cov(ranks, aweights=sample_weight)
    return covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])


@pytest.mark.parametrize(
    ("metric", "oracle", "given"),
    [
        (classification.accuracy, reference.accuracy_score, "classes"),
        (classification.weighted_f1, partial(reference.f1_score, average="weighted"), "classes"),
        (classification.macro_f1, partial(reference.f1_score, average="macro"), "classes"),
        (classification.auc, one_vs_rest, "table"),
        (classification.binary_auc, reference.roc_auc_score, "scores"),
        (classification.average_precision, reference.average_precision_score, "scores"),
        (regression.mse, reference.mean_squared_error, "numbers"),
        (regression.r2, reference.r2_score, "numbers"),
        (regression.spearman, weighted_spearman, "numbers"),
    ],
)
def test_a_books_influence_is_the_derivative_by_its_weight(metric, oracle, given):
    random = np.random.default_rng(0)
    labels, table = random.integers(0, 4, 60), random.dirichlet(np.ones(3), 60).round(1)
    pair = {
        "classes": (labels, table.argmax(1)),
        "table": (labels, table),
        "scores": (labels == 1, table[:, 1]),
        "numbers": (1.0 * labels, labels // 2 + 3 * table[:, 1]),
    }[given]
    for direction in random.normal(size=(3, 60)):
        up, down = (oracle(*pair, sample_weight=1 + step * direction) for step in (1e-6, -1e-6))
        assert metric(*pair).influence @ direction == pytest.approx((up - down) / 2e-6, abs=1e-7)


@pytest.mark.parametrize("name", ["accuracy", "weighted_f1", "macro_f1"])
def test_the_chance_level_is_the_score_of_every_label_with_every_prediction(name):
    labels, predicted = np.random.default_rng(0).choice(3, (2, 30), p=[0.6, 0.3, 0.1])
    metric = getattr(classification, name)
    expected = metric(np.repeat(labels, 30), np.tile(predicted, 30)).value
    assert metric(labels, predicted).chance == pytest.approx(expected)


def test_the_auc_within_folds_weights_each_fold_by_its_pairs():
    random = np.random.default_rng(0)
    labels, probability = random.integers(0, 2, 90), random.random(90).round(1)
    folds = random.choice(4, 90, p=[0.5, 0.25, 0.15, 0.1])
    labels[folds == 3] = 0
    parts = [(labels[folds == fold], probability[folds == fold]) for fold in range(3)]
    expected = np.average(
        [reference.roc_auc_score(*part) for part in parts],
        weights=[own.sum() * (1 - own).sum() for own, _ in parts],
    )
    assert pooling.auc_within_folds(labels == 1, probability, folds) == pytest.approx(expected)
