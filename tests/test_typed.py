from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from booklens import Book
from booklens.plugin.registry import registry
from booklens_builtin.typed import CATEGORIES


def counted(name, book):
    return registry().modalities[name].extract(book).to_dict()


def test_a_worked_example():
    expected = {
        "whole-word": ["the"],
        "space-suffix": ["he ", "rs "],
        "multi-word": ["e a", "s g"],
        "space-prefix": [" ac", " go", " ye"],
        "prefix": ["act", "yet"],
        "mid-word": ["cto", "tor"],
        "suffix": ["ors", "eti"],
        "end-punct": ["go,", "ti."],
        "mid-punct": ["o, "],
        "beg-punct": [", y"],
    }
    book = Book("The actors go, yeti.")
    for category, grams in expected.items():
        assert counted(f"typed-{category}", book) == {f"{category}:{gram}": 1 for gram in grams}


@given(st.text("ab É1.,'\n-", max_size=100))
def test_the_ten_categories_divide_the_character_trigrams(text):
    book = Book(text)
    together, untyped = counted("typed-ngrams", book), Counter()
    for name, count in together.items():
        untyped[name.partition(":")[2]] += count
    assert untyped == counted("char3", book)
    assert together == {
        k: v for each in CATEGORIES for k, v in counted(f"typed-{each}", book).items()
    }
