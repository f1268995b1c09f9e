"""The `topics` modality: planted topics, plain gensim, and repeatability."""

import random

import numpy as np
import pytest

import booklens
from booklens import Book
from booklens.corpus.synthetic import write_synthetic
from booklens.extraction.extractor import Extractor
from booklens_builtin.topics import Topics
from foreign import PARAGRAPHS
from helpers import store_contents

gensim = pytest.importorskip("gensim", reason="gensim has no wheel for Python 3.14 or later.")

THEMES = {
    "sea": "ship sail deck wave anchor mast".split(),
    "farm": "plough barn wheat cattle meadow harvest".split(),
    "court": "judge jury trial lawyer verdict prison".split(),
    "war": "sword army battle siege cannon soldier".split(),
}
OPTIONS = {"topics": 8, "words": 60, "passes": 2}


def text_about(*themes, seed=0, hero="he"):
    """A passage of 60 words for each theme."""
    pick = random.Random(seed).choice
    return "\n\n".join(
        " ".join(
            f"So {hero} saw the {pick(THEMES[theme])} {pick(THEMES[theme])}." for _ in range(10)
        )
        for theme in themes
    )


@pytest.fixture(scope="module")
def books():
    """Every book has every theme, so only passages can tell the themes apart."""
    return [Book(text_about(*THEMES, *THEMES, seed=n, hero="Ahab")) for n in range(8)]


def fit(books, **options):
    return Topics(**OPTIONS | options).corpus_fit().fit(books)


@pytest.fixture(scope="module")
def state(books):
    return fit(books)


def extract(state, *texts):
    return Extractor(Topics(**OPTIONS), state.copy)(list(map(Book, texts)))


def test_planted_topics_are_found_and_named_by_their_words(state):
    (value,) = extract(state, text_about("sea", "sea", "sea", "war", seed=99))
    shares = dict.fromkeys(THEMES, 0)
    for name, share in value.to_dict().items():
        top = set(name.partition(": ")[2].split())
        for theme in (theme for theme, words in THEMES.items() if top <= set(words)):
            shares[theme] += share
    assert shares == pytest.approx({"sea": 0.75, "war": 0.25, "farm": 0, "court": 0}, abs=0.02)


def test_the_shares_are_plain_gensims(books, state):
    words, passages = Topics(**OPTIONS).corpus_fit().training_passages(books)
    dictionary = gensim.corpora.Dictionary([[word] for word in words])
    settings = {"chunksize": 13, "passes": 2, "random_state": 0, "eval_every": None}
    plain = gensim.models.LdaModel(passages, 8, dictionary, dtype=np.float64, **settings)
    text = text_about("farm", "court", "farm", seed=99)
    bags = [dictionary.doc2bow(Book(each).words) for each in text.split("\n\n")]
    plain.random_state = np.random.RandomState(0)
    order = np.argsort(-plain.state.sstats.sum(1))
    shares = gensim.matutils.corpus2dense(plain.get_document_topics(bags, 0), 8).mean(1)
    (value,) = extract(state, text)
    assert np.array_equal(state["counts"], plain.state.sstats[order].astype(np.float32))
    assert value.values == pytest.approx(shares[order], abs=0.04)  # gensim's include the prior
    tops = [{word for word, _ in plain.show_topic(at, 5)} for at in order[:4]]
    assert [set(name.split()[2:]) for name in value.names[:4]] == tops


def test_the_seed_decides_the_fit_and_the_books_order_does_not(books, state):
    again = fit(books[::-1])
    assert again["words"] == state["words"]
    assert np.array_equal(again["counts"], state["counts"])
    assert not np.array_equal(fit(books, seed=1)["counts"], state["counts"])


def test_a_book_gets_the_same_whatever_came_before(state):
    texts = text_about("sea", "war"), text_about("farm", "court")
    assert np.array_equal(extract(state, *texts)[1].values, extract(state, texts[1])[0].values)


def vocabulary(books, **options):
    return set(Topics(**OPTIONS | options).corpus_fit().training_passages(books)[0])


def test_names_and_rare_and_ubiquitous_words_are_left_out(books):
    more = [Book(text_about("sea", hero=hero)) for hero in ("Ishmael", "Ishmael", "nobody")]
    themes = {word for words in THEMES.values() for word in words}
    assert vocabulary(books + more) == themes
    assert vocabulary(books + more, mask_names=False, drop="ship") == themes ^ {"ishmael", "ship"}


def test_german_nouns_are_not_taken_for_names():
    texts = [PARAGRAPHS["de"], PARAGRAPHS["de"], *(text_about(theme) for theme in THEMES)]
    assert {"fenster", "laterne"} <= vocabulary(list(map(Book, texts)))


def test_the_sample_has_as_much_of_a_short_book_as_of_a_long_one():
    books = [Book(text_about(*["sea"] * 40)), Book(text_about("war", "war"))]
    model = Topics(**OPTIONS, passages=4, min_books=1).corpus_fit()
    words, passages = model.training_passages(books)
    assert sorted(words[each[0][0]] in THEMES["sea"] for each in passages) == [0, 0, 1, 1]


def test_a_book_without_any_of_the_words_has_no_value(state):
    assert extract(state, "Nothing of the kind.", "") == [None, None]


def test_one_book_is_too_few(books):
    with pytest.raises(booklens.BooklensError, match="Add books, or lower min_books"):
        fit(books[:1])


@pytest.mark.slow
def test_workers_change_nothing(tmp_path):
    write_synthetic(tmp_path, books=12)
    booklens.extract(tmp_path, "topics", store=tmp_path / "here", isolate=False).check()
    booklens.extract(tmp_path, "topics", store=tmp_path / "workers", jobs=2).check()
    assert store_contents(tmp_path / "here") == store_contents(tmp_path / "workers")
