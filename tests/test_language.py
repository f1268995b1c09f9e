"""A book's language, and modalities that hold only for some languages."""

import math
import re

import pytest

import booklens
from booklens import Book
from booklens.corpus.synthetic import sample_books, write_synthetic
from booklens.extraction.extractor import Extractor
from booklens.plugin.registry import registry
from booklens.testing import check_modality
from booklens.text import identification
from booklens_builtin.prose import Prose
from booklens_builtin.style import Readability
from foreign import GERMAN, PARAGRAPHS
from helpers import story

FOR_ENGLISH = ["readability", "clausal", "sentiwordnet", "sentic-concepts", "sentic-scores"]


@pytest.mark.parametrize("times", [1, 200])
@pytest.mark.parametrize("code", PARAGRAPHS)
def test_other_languages_are_named(code, times):
    assert Book(" ".join([PARAGRAPHS[code]] * times)).language == code


@pytest.mark.parametrize(
    "text",
    [
        "Nora ran. Dogs bark loudly. Rain fell on London.",
        "Dey wuz a man down dar wid er mule, en he sez dat mule ain't gwine nowhar. " * 9,
        "o love, o rose\n" * 200,
        "apple banana cherry mango " * 40,
    ],
    ids=range(4),
)
def test_english_without_its_common_words_is_still_english(text):
    assert Book(text).language == "en"


def test_ordinary_and_tiny_english_never_loads_the_identifier(monkeypatch):
    monkeypatch.delattr(identification, "_identifier")
    chaucer = (
        "Whan that Aprille with his shoures soote, The droghte of March hath perced to the roote"
    )
    texts = [story(), f"{PARAGRAPHS['fr']} {story()}", chaucer, "Hi", "", "* * *", "1 2 3.5"]
    assert {book.language for book in [*map(Book, texts), *sample_books()]} == {"en"}


def test_a_passage_has_its_books_language():
    book = Book(f"{PARAGRAPHS['fr']}\n\n{story()}")
    assert book.opening(2).language == book.excerpt(0, 150).language == "en"


@pytest.mark.parametrize("name", FOR_ENGLISH)
def test_a_modality_for_english_has_no_value_for_german(name):
    assert Extractor(registry().modalities[name])([Book(GERMAN)]) == [None]


def test_a_mixed_batch_keeps_its_order():
    books = [Book(GERMAN), Book(story()), Book(PARAGRAPHS["ru"]), Book(story(seed=1))]
    found = [value and value.to_dict() for value in Extractor(Readability())(books)]
    first, second = (Readability().extract(book).to_dict() for book in books[1::2])
    assert found == [None, first, None, second]


def test_prose_keeps_what_holds_for_any_language():
    found = Prose().extract(Book(GERMAN)).to_dict()
    assert [name for name, value in found.items() if math.isnan(value)] == ["reading ease"]


@pytest.fixture
def mixed(tmp_path):
    write_synthetic(tmp_path, books=20)
    (tmp_path / "books" / "book-003.txt").write_text(GERMAN, "utf-8")
    return tmp_path


def tallies(folder):
    done = booklens.extract(folder, "readability,prose", isolate=False)
    return [(t.extracted, t.up_to_date, t.not_applicable) for t in done.modalities.values()]


def test_extract_names_the_books_each_time(mixed, caplog):
    assert tallies(mixed) == [(19, 0, 1), (20, 0, 0)]
    assert tallies(mixed) == [(0, 19, 1), (0, 20, 0)]
    note = "No readability for 1 book in a language other than en: book-003 (de)."
    assert caplog.messages.count(note) == 2
    table = booklens.features(mixed, "readability")
    assert list(table.index[table.isna().any(axis=1)]) == ["book-003"]


def test_an_earlier_store_loses_its_english_score_and_its_model_still_works(mixed, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(Readability, "revision", 1)
        earlier.setattr(Readability, "languages", ())
        assert tallies(mixed)[0] == (20, 0, 0)
        model = booklens.fuse(mixed, plugins="readability").path
    assert tallies(mixed)[0] == (0, 19, 1)
    (verdict,) = booklens.predict(mixed / "books" / "book-004.txt", model)
    assert verdict.probability is not None


def test_the_report_on_a_german_book_has_no_english_measure(tmp_path):
    write_synthetic(tmp_path, books=20)
    words = re.findall(r"\w+", PARAGRAPHS["de"])
    for path in tmp_path.glob("books/*.txt"):  # word for word, so that the books still differ
        own = {word: at for at, word in enumerate(sorted(Book(path.read_text()).word_counts))}
        text = re.sub(r"\w+", lambda m, own=own: words[own[m[0].lower()]], path.read_text())
        path.write_text(text, "utf-8")
    booklens.extract(tmp_path, "unigram,prose", isolate=False)
    model = booklens.fuse(tmp_path, plugins="unigram,prose").path
    booklens.report(tmp_path / "books" / "book-001.txt", model, out=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert re.search(r"Readability <span[^>]*>cannot be told", page)
    assert re.search(r"Sentence length <span[^>]*>\d", page)
    assert "Pace" in page
    assert "Mood" not in page


@pytest.mark.parametrize(
    "declared", [{"languages": "en"}, {"languages": ("English",)}, {"reads": ("cover",)}]
)
def test_the_conformance_check_refuses_a_faulty_declaration(declared):
    with pytest.raises(AssertionError, match="`languages`"):
        check_modality(type("Own", (Readability,), declared))
