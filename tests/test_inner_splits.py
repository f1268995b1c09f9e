"""Every split inside training keeps an author's books together."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from booklens import Input, Outcomes
from booklens.fusion.solvers.exact import leave_group_out
from booklens.plugin.registry import registry
from booklens.splits.folds import grouped_folds, splits, stratified_folds


def outcomes_of(labels, groups=None):
    labels = np.array(labels)
    plain = np.zeros(len(labels), int)
    groups = None if groups is None else np.array(groups)
    return Outcomes(labels, np.full(len(labels), np.nan), plain, plain, 1, groups=groups)


def drawn(outcomes, count=5):
    return outcomes.folds(count, np.random.default_rng(0))


def divided(folds, groups):
    groups = np.array(groups)
    return {group for group in groups.tolist() if np.ptp(folds[groups == group])}


@pytest.mark.parametrize("groups", [None, np.arange(50)[::-1], np.zeros(50, int)])
def test_without_groups_to_keep_the_folds_are_plainly_stratified(groups):
    outcomes = outcomes_of(np.arange(50) % 3 // 2, groups)
    expected = stratified_folds(outcomes.strata, 5, np.random.default_rng(0))
    assert drawn(outcomes).tolist() == expected.tolist()


def test_any_groups_give_folds_that_can_be_trained_on():
    random = np.random.default_rng(0)
    for _ in range(300):
        books, count = random.integers(10, 60), random.integers(2, 11)
        groups = random.zipf(random.uniform(1.2, 3), books) % random.integers(1, 30)
        labels = (random.random(30) < random.random()).astype(int)[groups]
        labels[:4] = 0, 0, 1, 1
        folds = drawn(outcomes_of(labels, groups), count)
        assert 2 <= len(set(folds)) == folds.max() + 1 <= count
        assert all(set(labels[train]) == {0, 1} for train, _ in splits(folds))
        rests = [labels[groups != group] for group in set(groups)]
        if all(len(set(rest)) == 2 and len(rest) >= books / 5 for rest in rests):
            assert not divided(folds, groups)


def test_few_groups_give_fewer_folds():
    groups = np.arange(30) // 10
    folds = drawn(outcomes_of(np.arange(30) % 2, groups))
    assert (set(folds), divided(folds, groups)) == ({0, 1, 2}, set())


def test_only_the_author_of_a_whole_class_is_divided():
    groups = np.arange(40) // 5
    assert divided(drawn(outcomes_of((groups == 3) * 1, groups)), groups) == {3}


def test_repeats_differ_though_no_two_groups_are_of_one_size():
    groups, random = np.repeat(np.arange(12), np.arange(1, 13)), np.random.default_rng(0)
    first, *others = (grouped_folds(np.arange(78) % 2, groups, 3, random) for _ in range(6))
    assert np.mean([adjusted_rand_score(first, other) for other in others]) < 0.5
    assert max(np.ptp(np.bincount(other)) for other in others) <= 10


def test_as_many_groups_as_folds_leave_none_empty():
    groups = np.repeat(np.arange(5), [40, 1, 1, 2, 1])
    assert set(grouped_folds((groups > 2) * 1, groups, 5, np.random.default_rng(0))) == {*range(5)}


def test_the_closed_form_is_a_fit_without_each_group():
    random = np.random.default_rng(0)
    rows, outputs = random.normal(size=(20, 30)), random.normal(size=(20, 2))
    groups, covariance = random.integers(0, 12, 20), rows @ rows.T + np.eye(20)
    found = leave_group_out(np.linalg.inv(covariance), outputs, groups)
    covariance += 1e7  # an intercept that is free
    for train, held in splits(groups):
        dual = np.linalg.solve(covariance[np.ix_(train, train)], outputs[train])
        np.testing.assert_allclose(found[held], covariance[np.ix_(held, train)] @ dual, atol=1e-4)


def said_of_new_authors(name, options, books_each=5, features=60):
    """A book's row tells only its author, and an author's rating is drawn by lot."""
    random, groups = np.random.default_rng(0), np.arange(600) // books_each
    rows = random.normal(size=(600, features))[groups] + random.normal(0, 0.2, (600, features))
    ratings = random.normal(3.5, 0.4, 600)[groups] + random.normal(0, 0.02, 600)
    outcomes = replace(outcomes_of((ratings >= 3.5) * 1, groups), ratings=ratings)
    books = Input((rows / features**0.5).astype(np.float32), np.ones(600, bool))
    train, test = np.arange(200), np.arange(200, 600)
    method = registry().methods[name].configured(options)
    method.fit({"m": books.take(train)}, outcomes.take(train), 0)
    return method.predict({"m": books.take(test)}, outcomes.genres[test]), ratings[test]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("genre-kernel", {}),
        ("genre-kernel", {"solver": "streaming"}),
        ("svm-st", {}),
        ("elastic-net", {}),
        ("genre-attention", {"fits": 2}),
    ],
)
def test_knowing_the_training_authors_gives_no_confidence_in_new_ones(name, options):
    said, _ = said_of_new_authors(name, options)
    assert np.mean(np.abs(said.probability - 0.5) > 0.4) < 0.02


@pytest.mark.parametrize(("books_each", "features"), [(5, 60), (1, 3000)])
def test_rating_intervals_hold_for_new_authors(books_each, features):
    said, ratings = said_of_new_authors("genre-kernel", {}, books_each, features)
    low, high = said.rating_interval.T
    assert np.mean((low <= ratings) & (ratings <= high)) > 0.85
