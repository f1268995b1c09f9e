"""The `textstat` modality, against the library's own answers for the whole text."""

import math
import sys
from functools import partial

import pytest
import textstat
from hypothesis import given, settings
from hypothesis import strategies as st

from booklens import Book
from booklens.extraction.extractor import Extractor
from booklens_builtin.textstat_indices import Textstat
from foreign import PARAGRAPHS
from helpers import slow_except, story

Library = type(textstat.textstat)
FLESCH = Library.flesch_reading_ease
ORACLES = {
    "en": {
        "Coleman-Liau index": Library.coleman_liau_index,
        "Dale-Chall score": Library.dale_chall_readability_score,
        "Spache grade": Library.spache_readability,
        "Linsear Write grade": partial(Library.linsear_write_formula, strict_upper=False),
        "McAlpine EFLAW": Library.mcalpine_eflaw,
        "share of difficult words": lambda library, text: (
            library.difficult_words(text, unique=False) / library.lexicon_count(text)
        ),
    },
    "de": {
        "Flesch-Amstad": FLESCH,
        **{
            f"Wiener Sachtextformel {n}": partial(Library.wiener_sachtextformel, variant=n)
            for n in (1, 2, 3, 4)
        },
    },
    "es": {
        "Fernandez Huerta": Library.fernandez_huerta,
        "Szigriszt-Pazos": Library.szigriszt_pazos,
        "Gutierrez de Polini": Library.gutierrez_polini,
        "Crawford": Library.crawford,
    },
    "fr": {"Flesch reading ease": FLESCH},
    "hu": {"Flesch reading ease": FLESCH},
    "it": {"Flesch-Vacca": FLESCH, "Gulpease": Library.gulpease_index},
    "nl": {"Flesch-Douma": FLESCH},
    "pl": {"Gunning fog index": Library.gunning_fog},
    "ru": {"Flesch reading ease": FLESCH},
    "ar": {"OSMAN": Library.osman},
}


def check(book, code):
    library = Library()
    library.set_lang("en_US" if code == "en" else code)
    expected = {f"{name} ({code})": ask(library, book.text) for name, ask in ORACLES[code].items()}
    found = Textstat().extract(book).to_dict()
    assert {k: v for k, v in found.items() if not math.isnan(v)} == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:There is no easy words vocabulary")
@pytest.mark.parametrize("code", slow_except(["en", "es", "it", "ar"], Textstat.languages))
def test_a_book_gets_textstats_indices_for_its_own_language_and_no_others(needs, code):
    needs("textstat")
    check(Book(story(300) if code == "en" else PARAGRAPHS[code]), code)


PIECES = [*"the Mr. don't DON'T 'tis boys' o'er well-to-do 3.5 1,000 _it_ naïve".split()]
PIECES += [*'extraordinary beautiful. a I -- ... * ! ?" (so) "No! up.and'.split(), "\n\n"]


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " "])), max_size=60))
def test_the_counts_are_textstats_whatever_the_punctuation(needs, pieces):
    needs("textstat")
    book = Book("So " + "".join(map("".join, pieces)))
    book.language = "en"
    check(book, "en")


@pytest.mark.slow
def test_on_a_novel_the_indices_are_textstats(needs, goodreads):
    needs("textstat")
    (record,) = goodreads.only(["1342"])
    check(record.source.open().opening(1500), "en")


def test_a_language_without_formulas_has_no_value():
    assert Extractor(Textstat())([Book(PARAGRAPHS["da"]), Book("* * *")]) == [None, None]


def test_the_users_own_settings_of_textstat_do_not_mix_with_ours():
    textstat.set_lang("fr")
    try:
        before = textstat.flesch_reading_ease(PARAGRAPHS["fr"])
        check(Book(PARAGRAPHS["it"] + " Precipitevolissimevolmente."), "it")
        assert textstat.flesch_reading_ease(PARAGRAPHS["fr"]) == before
    finally:
        textstat.set_lang("en_US")


@pytest.mark.parametrize("code", ["it", "ar"])
def test_textstats_caches_keep_no_book_alive(code):
    book = Book(f"{PARAGRAPHS[code]} {PARAGRAPHS[code]}")
    assert book.language == code
    before = sys.getrefcount(book.text)
    Textstat().extract(book)
    after = sys.getrefcount(book.text)
    assert after == before
