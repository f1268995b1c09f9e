"""The ways of working that a large corpus switches on, tried on small ones."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import booklens
from booklens.extraction import columns, run
from booklens.fusion import fitting
from booklens.fusion.solvers import dual_ascent, out_of_core, span, streaming
from booklens.fusion.solvers.svm import primal_weights, svm_path
from booklens.plugin.encoder import Outcomes
from booklens.plugin.method import Input
from booklens.store.store import Store
from booklens.targets.losses import SquaredEpsilonInsensitive, SquaredHinge
from helpers import slow


def problem(seed, books=40):
    random = np.random.default_rng(seed)
    present = np.arange(books) % 4 > 0
    wide = sparse.random_array((books, 60), density=0.2, rng=random, dtype=np.float32).tocsr()
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    inputs = [
        Input(wide, np.ones(books, bool)),
        Input(random.normal(1, 0.3, (present.sum(), 3)).astype(np.float32), present),
    ]
    rows = [
        each.spread(sparse.csr_array(each.values).toarray() - each.values.mean(0)).astype(float)
        for each in inputs
    ]
    return (
        random,
        list(map(dual_ascent.CentredInput, inputs)),
        [*(r @ r.T for r in rows), np.ones((books, books))],
    )


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(dual_ascent, "_TOLERANCE", 1e-6)
    monkeypatch.setattr(dual_ascent, "_MOST_PASSES", 2000)


@pytest.mark.parametrize("seed", range(3))
def test_the_streaming_solver_reaches_the_exact_answers(patient, seed):
    random, parts, kernels = problem(seed)
    groups, weights, targets = np.arange(40) % 3, random.random((3, 4)), random.normal(size=(40, 2))
    same = np.equal.outer(groups, groups)
    covariance = sum(k * (w[-1] + same * w[groups]) for k, w in zip(kernels, weights, strict=True))
    dual, fitted = dual_ascent.solve(
        parts, weights, groups, targets, targets, np.full((40, 2), 0.5)
    )
    np.testing.assert_allclose(
        dual, np.linalg.solve(covariance + 0.5 * np.eye(40), targets), atol=1e-3
    )
    np.testing.assert_allclose(fitted, covariance @ dual, atol=1e-3)

    inputs = {str(at): part.encoded for at, part in enumerate(parts)}
    three, two = (
        Outcomes(labels, targets[:, 0], groups, groups, 3) for labels in (groups, groups % 2)
    )
    for loss in (
        SquaredHinge(three, multitask=False, balanced=True),
        SquaredHinge(two, multitask=False, balanced=True),
        SquaredEpsilonInsensitive(two, targets[:, :1], 0.0, 0.0),
        SquaredEpsilonInsensitive(two, targets[:, :1], 0.5, 0.3),
    ):
        exact = primal_weights(inputs, *svm_path(sum(kernels), loss, [2.0]), centred=True)
        found = streaming.StreamingSolver().svm(inputs, loss, [2.0])
        np.testing.assert_allclose(found["intercept"], exact["intercept"], atol=1e-3)
        for name, part in exact["inputs"].items():
            np.testing.assert_allclose(found["inputs"][name]["weights"], part["weights"], atol=1e-3)


@settings(max_examples=25)
@given(st.integers(1, 9), st.integers(0, 99), st.booleans())
def test_spilled_rows_are_the_same_rows(size, seed, is_wide):
    random = np.random.default_rng(seed)
    present = random.random(12) < 0.7
    whole = Input(
        sparse.random_array((present.sum(), 9), density=0.3, rng=random, dtype=np.float32).tocsr(),
        present,
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(out_of_core, "_MOST_SHORT_ENTRIES", 1 if is_wide else 2**31 - 1)
        again = out_of_core.stacked(whole.take(rows) for rows in out_of_core.blocks(12, size))
    np.testing.assert_array_equal(again.present, present)
    np.testing.assert_array_equal(again.values.toarray(), whole.values.toarray())


@pytest.mark.parametrize(
    "method", ["genre-kernel", *map(slow, ["genre-attention", "svm-st", "svm-mt"])]
)
def test_many_books_stream_by_themselves_and_score_alike(extracted, monkeypatch, method):
    booklens.extract(extracted, "density", isolate=False)
    arguments = extracted, method, "unigram+bigram,density"
    exact = booklens.fuse(*arguments).result
    for module, name in (
        (columns, "MOST_BOOKS_AT_ONCE"),
        (fitting, "_BOOKS_TO_FIT_ON"),
        (span, "LANDMARKS"),
        (streaming, "SAMPLE_BOOKS"),
    ):
        monkeypatch.setattr(module, name, 70)
    spilled, mapped = [], out_of_core._mapped
    monkeypatch.setattr(out_of_core, "_mapped", lambda *given: spilled.append(1) or mapped(*given))
    fusion = booklens.fuse(*arguments)
    assert spilled
    assert fusion.result.scores["auc"].value > exact.scores["auc"].value - 0.04
    assert not np.array_equal(fusion.result.probabilities, exact.probabilities)
    book = extracted / "books" / f"{exact.books.ids[0]}.txt"
    (verdict,) = booklens.predict(book, fusion.path, exact.books.genres[0])
    assert verdict.probability == pytest.approx(fusion.result.probabilities[0, 0], abs=1e-4)


def test_a_corpus_fit_reads_a_bounded_sample(small, monkeypatch):
    monkeypatch.setattr(run, "_MOST_BOOKS_FITTED", 4)
    store = booklens.extract(small, "word2vec", isolate=False).store
    (fit,) = (store.folder / "fitted").iterdir()
    assert 2 <= len(Store(store.folder).read_fit(fit.stem)["books"]) <= 4
