from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.util import skipgrams
from sklearn.feature_extraction.text import CountVectorizer

from booklens import Book, Counts, keys_of
from booklens.errors import PluginError
from booklens.plugin.registry import registry

TEXTS = st.text("ab cÉß😀.,'\n-", max_size=200)


def counted(name, book):
    return registry().modalities[name].extract(book).to_dict()


def by_scikit_learn(text, **options):
    return Counter(CountVectorizer(**options).build_analyzer()(text))


@pytest.mark.parametrize("length", [3, 4, 5])
@given(TEXTS)
def test_character_ngrams_are_scikit_learns(length, text):
    book = Book(text)
    expected = by_scikit_learn(book.text, analyzer="char", ngram_range=(length, length))
    assert counted(f"char{length}", book) == expected


@pytest.mark.parametrize(("name", "length"), [("unigram", 1), ("bigram", 2), ("trigram", 3)])
@given(TEXTS)
def test_word_ngrams_are_scikit_learns_given_our_tokens(name, length, text):
    book = Book(text)
    options = {"tokenizer": list, "lowercase": False, "token_pattern": None}
    assert counted(name, book) == by_scikit_learn(
        book.tokens, ngram_range=(length, length), **options
    )


@pytest.mark.parametrize(("name", "length"), [("skip-bigram", 2), ("skip-trigram", 3)])
@given(TEXTS)
def test_skip_grams_are_nltks(name, length, text):
    book = Book(text)
    assert counted(name, book) == Counter(map(" ".join, skipgrams(book.tokens, length, 2)))


def test_char5_is_scikit_learns_on_a_real_book(goodreads):
    book = next(record for record in goodreads if record.id == "20179").source.open()
    assert not book.text.isascii()
    assert counted("char5", book) == by_scikit_learn(book.text, analyzer="char", ngram_range=(5, 5))


def test_a_count_past_16_bits_is_kept():
    assert counted("unigram", Book("la " * 70_000)) == {"la": 70_000}


def test_keys_never_change():
    # Stores and models hold keys: a new hash would break them.
    assert keys_of(["whale"]).tolist() == [3621116695605200177]


def test_counts_from_a_mapping():
    counts = Counts({"rain": 2, "sun": 0, "fog": 1})
    assert counts.to_dict() == {"rain": 2, "fog": 1}
    assert counts.names_of(keys_of(["fog", "snow"])) == ["fog", ""]
    assert Counts({}).to_dict() == {}
    with pytest.raises(PluginError, match="negative"):
        Counts({"rain": -1})
