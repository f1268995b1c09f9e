"""scikit-learn's contract.

Its `check_estimator` feeds an estimator numbers, and skips one that takes text. So the checks that
need no data are called by name, and the others are restated here on books.
"""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.utils import estimator_checks

import booklens
from helpers import edit_manifest

KINDS = [booklens.BookFeatures, booklens.BookClassifier, booklens.BookRegressor]
WITHOUT_DATA = """
    estimator_cloneable estimator_repr estimator_tags_renamed valid_tag_types mixin_order
    no_attributes_set_in_init parameters_default_constructible get_params_invariance set_params
    do_not_raise_errors_in_init_or_set_params
""".split()


@pytest.fixture(scope="module")
def books(extracted_once):
    return booklens.Corpus(extracted_once).to_frame()


def output(estimator, X):
    methods = ("transform", "predict_proba", "predict")
    found = next(getattr(estimator, name) for name in methods if hasattr(estimator, name))(X)
    return found.toarray() if sparse.issparse(found) else found


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("check", WITHOUT_DATA)
def test_scikit_learns_checks_that_need_no_data(kind, check):
    getattr(estimator_checks, f"check_{check}")(kind.__name__, kind())


@pytest.mark.parametrize("kind", KINDS)
def test_scikit_learns_other_checks_on_books(kind, books):
    estimator, (train, new) = (
        kind("unigram", options={"unigram.min_books": 2}),
        (books[:18], books[18:22]),
    )
    y = train.rating if is_regressor(estimator) else train.genre
    with pytest.raises(NotFittedError):
        output(estimator, new)

    before, given = clone(estimator), train.copy()
    assert estimator.fit(train, y) is estimator
    assert estimator.get_params() == before.get_params()
    assert all(name.endswith("_") for name in vars(estimator).keys() - vars(before).keys())
    pd.testing.assert_frame_equal(train, given)

    state, expected = dict(vars(estimator)), output(estimator, new)
    assert vars(estimator).keys() == state.keys()
    np.testing.assert_allclose(output(estimator, new[::-1])[::-1], expected, atol=1e-5)
    np.testing.assert_allclose(output(estimator, new[:1]), expected[:1], atol=1e-5)
    np.testing.assert_allclose(output(pickle.loads(pickle.dumps(estimator)), new), expected)
    np.testing.assert_allclose(output(estimator.fit(train, list(y)), new), expected, atol=1e-5)
    paths = list(new.path)
    for X in (np.array(paths), np.array(paths)[:, None], new.path, iter(paths)):
        np.testing.assert_allclose(output(estimator, X), output(estimator, paths))


@pytest.mark.parametrize(
    ("kind", "y", "message"),
    [
        (booklens.BookClassifier, np.linspace(0, 1, 12), "continuous"),
        (booklens.BookClassifier, [0, 1] * 5, "inconsistent numbers"),
        (booklens.BookRegressor, [np.nan, *range(11)], "NaN"),
        (booklens.BookRegressor, ["many"] * 12, "float"),
    ],
)
def test_a_wrong_y_is_refused_as_scikit_learn_refuses_it(books, kind, y, message):
    with pytest.raises(ValueError, match=message):
        kind("unigram").fit(books[:12], y)


def test_each_is_known_for_its_kind():
    assert is_classifier(booklens.BookClassifier())
    assert is_regressor(booklens.BookRegressor())


def test_the_regressor_gives_what_fuse_gives(extracted, books):
    edit_manifest(extracted, lambda row: {**row, "sales": round(10 ** (2 * float(row["rating"])))})
    frame = booklens.Corpus(extracted).to_frame()
    train, test = frame[~frame.is_test], frame[frame.is_test]
    regressor = booklens.BookRegressor("unigram").fit(train, train.sales)
    result = booklens.fuse(extracted, plugins="unigram", target="sales").result
    np.testing.assert_allclose(regressor.predict(test), result.ratings[0], rtol=1e-3)
    np.testing.assert_allclose(
        regressor.predict_interval(test), result.rating_intervals[0], rtol=1e-3
    )


def test_the_regressor_is_cross_validated(books):
    scores = cross_val_score(booklens.BookRegressor("unigram", "svm-st"), books, books.rating, cv=2)
    assert scores.mean() > 0.25


def test_authors_stay_together_inside_training(books):
    class Watching(booklens.Method):
        name = "watching"

        def fit(self, inputs, outcomes, seed):
            self.state = {"groups": outcomes.groups}

    frame = books[:24].assign(author=[f"Writer {at // 3}" for at in range(24)])
    model = booklens.BookClassifier("unigram", Watching()).fit(frame, frame.label).model_
    assert list(model.method.state["groups"]) == [at // 3 for at in range(24)]
