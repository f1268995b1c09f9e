import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics as reference

from booklens.scoring import influence, measuring, metrics, pooling
from booklens.scoring.sample import Sample
from booklens.splits.folds import grouped_folds, stratified_folds


@pytest.mark.parametrize("seed", range(5))
def test_metrics_are_scikit_learns_with_ties_and_weights(seed):
    random = np.random.default_rng(seed)
    labels, probability = random.integers(0, 2, 80), random.random(80).round(1)
    weights = np.vstack([np.ones(80), random.integers(0, 3, (2, 80))])
    for draw, weight in enumerate(weights):
        found = [
            metrics.METRICS[name](labels, probability, weights)[draw]
            for name in ("weighted_f1", "accuracy", "auc")
        ]
        assert found == pytest.approx(
            [
                reference.f1_score(
                    labels, probability >= 0.5, average="weighted", sample_weight=weight
                ),
                reference.accuracy_score(labels, probability >= 0.5, sample_weight=weight),
                reference.roc_auc_score(labels, probability, sample_weight=weight),
            ]
        )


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


def test_average_precision_is_of_the_rarer_class():
    random = np.random.default_rng(0)
    labels, probability = (random.random(200) < 0.1).astype(int), random.random(200).round(1)
    expected = pytest.approx([reference.average_precision_score(labels, probability)])
    assert metrics.average_precision(labels, probability, np.ones((1, 200))) == expected
    assert metrics.average_precision(1 - labels, 1 - probability, np.ones((1, 200))) == expected


def test_metrics_of_several_classes():
    random = np.random.default_rng(0)
    labels, table, once = (
        random.integers(0, 4, 90),
        random.dirichlet(np.ones(4), 90),
        np.ones((1, 90)),
    )
    f1 = reference.f1_score(labels, table.argmax(1), average="weighted")
    auc = reference.roc_auc_score(labels, table, average="weighted", multi_class="ovr")
    assert metrics.weighted_f1(labels, table, once) == pytest.approx([f1])
    assert metrics.auc(labels, table, once) == pytest.approx([auc])


@pytest.mark.parametrize(("wins", "losses"), [(12, 3), (5, 5), (0, 1), (700, 760)])
def test_mcnemar_is_the_exact_binomial_test(wins, losses):
    first, second = (np.repeat(p, [wins, losses, 20]) for p in ([1.0, 0, 1], [0, 1.0, 1]))
    books = Sample.of(np.ones(len(first), int), np.arange(len(first)))
    found = measuring.mcnemar(books, first, second)
    assert found == pytest.approx(binomtest(wins, wins + losses).pvalue)


def test_calibration_error_on_a_worked_example():
    labels, probability = np.array([0, 1, 1, 1]), np.array([0.21, 0.29, 0.95, 1.0])
    assert metrics.calibration_error(labels, probability, np.ones((1, 4))) == pytest.approx(
        [0.55 / 4]
    )


@pytest.mark.parametrize(
    ("name", "classes"),
    [(name, 2) for name in ("accuracy", "weighted_f1", "auc", "average_precision")]
    + [("weighted_f1", 4), ("auc", 4)],
)
def test_a_books_influence_is_the_derivative_by_its_weight(name, classes):
    random = np.random.default_rng(0)
    labels, table = random.integers(0, classes, 60), random.dirichlet(np.ones(classes), 60).round(1)
    probability = table[:, 1] if classes == 2 else table
    weights = np.vstack([np.ones(60), 1 + 1e-6 * np.eye(60)])
    plain, *moved = getattr(metrics, name)(labels, probability, weights)
    expected = pytest.approx((moved - plain) / 1e-6, abs=1e-6)
    assert getattr(influence, name)(labels, probability) == expected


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
    assert pooling.within_folds(labels, probability, folds) == pytest.approx(expected)
