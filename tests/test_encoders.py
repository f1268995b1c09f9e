import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import booklens
from booklens import Counts, Outcomes, Sequence, Vector
from booklens.errors import PluginError
from booklens.fusion.encoders import tfidf


@pytest.mark.parametrize("binary", [False, True])
def test_tfidf_is_scikit_learns(monkeypatch, binary):
    monkeypatch.setattr(tfidf, "_KEYS_AT_ONCE", 500)
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(list("abcdefgh"), 300)) for _ in range(14)]
    counts = [Counts.of_ngrams(text, range(3)) for text in texts]
    reference = TfidfVectorizer(
        analyzer="char",
        ngram_range=(3, 3),
        min_df=3,
        sublinear_tf=True,
        binary=binary,
        use_idf=not binary,
    ).fit(texts[:10])
    columns = np.argsort(booklens.keys_of(reference.get_feature_names_out()))
    encoder = booklens.TfIdf(binary=binary)
    rows = [encoder.fit_transform(counts[:10], None, 0), encoder.transform(counts[10:])]
    expected = reference.transform(texts).toarray()[:, columns]
    np.testing.assert_allclose(np.vstack([part.toarray() for part in rows]), expected, atol=1e-6)


def test_vectors_are_matched_by_name_imputed_and_standardised():
    encoder = booklens.Standardise()
    train = [Vector({"a": 1, "b": 5, "c": np.nan}), Vector({"b": 5, "a": 3}), Vector({"a": np.inf})]
    np.testing.assert_allclose(
        encoder.fit_transform(train, None, 0), [[-1, 0, 0], [1, 0, 0], [0, 0, 0]]
    )
    np.testing.assert_allclose(encoder.transform([Vector({"new": 1, "a": 4, "b": 9})]), [[2, 0, 0]])


def test_a_changing_shape_is_explained():
    with pytest.raises(PluginError, match="2 features for one book and 3"):
        booklens.Standardise().fit_transform([Vector([1, 2]), Vector([1, 2, 3])], None, 0)


def test_mean_pooling_skips_undefined_steps():
    train = [Sequence([[1.0], [np.nan], [3.0]]), Sequence([[4.0]])]
    np.testing.assert_allclose(booklens.MeanPool().fit_transform(train, None, 0), [[-1], [1]])


def test_the_gru_learns_from_order_and_treats_each_book_alone():
    random = np.random.default_rng(0)
    labels = np.arange(90) % 2
    # Every book has the same steps: rising in a liked one, falling in another.
    books = [
        Sequence(
            np.linspace(-1, 1, random.integers(5, 12))[:: 2 * label - 1, None]
            + random.normal(0, 0.1)
        )
        for label in labels
    ]
    encoder = booklens.Gru(chunk=16)
    outcomes = Outcomes(labels[:60], np.full(60, np.nan), np.zeros(60, int), np.zeros(60, int), 1)
    train, test = encoder.fit_transform(books[:60], outcomes, 0), encoder.transform(books[60:])
    direction = train[labels[:60] == 1].mean(0) - train[labels[:60] == 0].mean(0)
    assert np.mean((test @ direction > 0) == labels[60:]) > 0.9
    np.testing.assert_allclose(encoder.transform(books[61:62]), test[1:2], atol=1e-5)
