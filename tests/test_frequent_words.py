import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import StandardScaler

import booklens
from booklens import Book
from booklens_builtin.frequent_words import FrequentWords, WordRates


def zipf_texts(count, seed):
    random = np.random.default_rng(seed)
    words = [f"w{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(300)]
    odds = 1 / np.arange(1, 301)
    return [
        " ".join(random.choice(words, random.integers(2000, 6000), p=odds / odds.sum())) + ", !"
        for _ in range(count)
    ]


def counts_of(texts, **options):
    return [FrequentWords(**options).extract(Book(text)) for text in texts]


@pytest.mark.parametrize("root", [False, True])
@pytest.mark.parametrize("standardise", [False, True])
def test_the_rates_are_scikit_learns(root, standardise):
    train, new = zipf_texts(12, 0), zipf_texts(3, 1)
    train[0] += " ahab" * 2000
    vectoriser = CountVectorizer(max_features=20, min_df=3).fit(train)

    def rates(texts):
        lengths = [[len(text.split()) - text.count("!")] for text in texts]
        return (vectoriser.transform(texts).toarray() / lengths) ** (0.5 if root else 1)

    expected = np.vstack([rates(train), rates(new)])
    if standardise:
        expected = StandardScaler().fit(rates(train)).transform(expected) / 20**0.5
    encoder, values = WordRates(words=20, root=root, standardise=standardise), counts_of(train)
    rows = np.vstack([encoder.fit_transform(values, None, 0), encoder.transform(counts_of(new))])
    by_name = np.argsort(values[1].names_of(encoder.state["keys"]))
    np.testing.assert_allclose(rows[:, by_name], expected, atol=1e-5)


def test_marks_count_only_when_asked():
    text = "Où est l'été? Où..."
    assert counts_of([text])[0].to_dict() == {"où": 2, "est": 1, "l'été": 1}
    assert counts_of([text], marks=True)[0].to_dict().keys() >= {"où", "?", "..."}


def test_a_text_without_words_has_no_value():
    assert counts_of(["", "?!"]) == [None, None]


def test_two_short_texts_are_enough():
    rows = WordRates(standardise=False).fit_transform(counts_of(["a b b b", "b c"]), None, 0)
    np.testing.assert_allclose(rows**2, [[0.75], [0.5]], rtol=1e-6)


def test_the_columns_are_named():
    features = booklens.BookFeatures("frequent-words", options={"frequent-words.words": 2})
    features.fit([Book(text) for text in zipf_texts(4, 0)])
    assert sorted(features.get_feature_names_out()) == ["frequent-words:waa", "frequent-words:wab"]
