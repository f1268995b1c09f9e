from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import booklens
from booklens import Book
from booklens.corpus.synthetic import write_synthetic
from booklens.errors import StoreError, UsageError
from booklens.extraction.recipe import Recipe
from booklens.plugin.registry import registry
from booklens_builtin.lexical import WordNgrams

WORD_MODALITIES = ["unigram", "bigram", "trigram", "skip-bigram", "skip-trigram", "frequent-words"]


def modality(name="unigram", **options):
    return registry().modalities[name].configured(options)


def read(text, **options):
    return " ".join(modality(**options).tokens_of(Book(text)))


@pytest.mark.parametrize("name", WORD_MODALITIES)
def test_a_british_and_an_american_text_get_the_same_features(name):
    british = "Our neighbour's grey, rose-coloured theatre: Ann realised that Tom travelled, alas."
    american = "Our neighbor's gray, rose-colored theater: Ann realized that Sue traveled, well."
    own = modality(name, unify_spelling=True, mask_names=True, drop="alas, well")
    counts = own.extract(Book(british)).to_dict()
    assert counts == own.extract(Book(american)).to_dict()
    assert {"neighbor's", "rose-colored", "<name>"} <= set(" ".join(counts).split())


def test_words_that_only_look_like_a_pair_stay_apart():
    words = "four hour our tour pour flour prise tyre cheque storey metre draught advise rise "
    words += "filled hallo shoed poet acre ogre mourn bourn analyses"
    assert read(words, unify_spelling=True) == words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Ann ran. I saw Ann's dog, and I'm glad.",
            "<name> ran . i saw <name>'s dog , and i'm glad .",
        ),
        ('He said, "Rain again." Snow fell.', 'he said , " rain again . " snow fell .'),
        ("We met Mr. Lee. LEE! It is HUGE.", "we met mr . <name> . <name> ! it is huge ."),
        ("So came d'Artagnan and Jean-Luc.", "so came <name> and <name> ."),
        ("It fell.\n\nThe Long Storm\n\nIt rose.", "it fell . the long storm it rose ."),
        ("We will see Will. Will we? " * 5, "we will see <name> . will we ? " * 5),
        ("Ham. Yes.\n\n" * 10, "<name> . yes . " * 10),
        (
            "so sang Ida, And wept, Gleaming tears, And ran, " * 4,
            "so sang <name> , and wept , gleaming tears , and ran , " * 4,
        ),
    ],
)
def test_names_are_masked_and_other_capitals_are_not(text, expected):
    assert read(text, mask_names=True) == expected.strip()


@given(st.text("aB É'.,\n-", max_size=60), st.sampled_from(["keep", "drop"]))
def test_changed_tokens_agree_with_themselves_and_with_the_text(text, option):
    book = Book(text)
    tokens = modality(mask_names=True, unify_spelling=True, **{option: "a*,."}).tokens_of(book)
    words, places = tokens.distinct
    assert len(set(words)) == len(words) == len(set(tokens))
    assert [words[place] for place in places] == [tokens[at] for at in range(len(tokens))]
    assert booklens.keys_of(tokens).tolist() == tokens.keys.tolist()
    for token, start, end in zip(tokens, tokens.starts, tokens.ends, strict=True):
        assert token.startswith("<name>") or token == book.text[start:end].lower()


@given(st.lists(st.sampled_from(["aa", "Bb", "cc", "dd"]), max_size=30))
def test_dropping_is_scikit_learns_stop_words(words):
    text = " ".join(words)
    analyse = CountVectorizer(stop_words=["bb", "dd"], ngram_range=(2, 2)).build_analyzer()
    assert modality("bigram", drop="BB, dd").extract(Book(text)).to_dict() == Counter(analyse(text))


def test_lists_take_wildcards_phrases_marks_and_either_spelling():
    text = "In New York, a new color came to Ann's cats."
    assert read(text, drop="new york, ca*, .") == "in , a new color to ann's"
    assert read(text, keep=["a", ",", "*or", "in"], drop="in") == ", a color"
    assert read(text, keep="colour", unify_spelling=True) == "color"
    assert read(text, drop="<name>*, a", mask_names=True) == "in , new color came to cats ."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeff# mine\r\nThe \r\n\r\ncafé\r\n".encode()),
        ("a.txt", "the, café".encode("cp1252")),
        ("stopwords", "the\ncafé".encode("utf-16")),
        ("a.csv", "My list;\nCount;Word\n9;the\n2;café\n".encode()),
        ("a.csv", "the,9\ncafé,2\n".encode()),
    ],
)
def test_a_list_is_read_as_people_save_it(tmp_path, monkeypatch, name, content):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content)
    assert read("The café, my word, 9 mine", drop=name) == ", my word , 9 mine"


@pytest.mark.parametrize("given", ["stop.txt", "lists/stop", "~/stop"])
def test_a_missing_file_is_not_taken_for_a_word(given):
    with pytest.raises(UsageError, match="no such file"):
        modality(drop=given)


@pytest.mark.parametrize("content", ["", "# none yet\n", "word " * 20])
def test_a_file_that_is_no_list_is_refused(tmp_path, content):
    (tmp_path / "a.txt").write_text(content)
    with pytest.raises(booklens.ReadError, match="one on each line"):
        modality(keep=tmp_path / "a.txt")


def test_at_their_defaults_the_options_leave_the_fingerprint_as_it_was():
    class Earlier(booklens.Modality):
        name, reads = "unigram", WordNgrams.reads

    assert Recipe("u", modality()).digest == Recipe("u", Earlier()).digest
    changes = [{}, {"unify_spelling": 1}, {"mask_names": 1}, {"keep": "a"}, {"drop": "a"}]
    assert len({Recipe("u", modality(**each)).digest for each in changes}) == len(changes)
    assert modality(drop="b, A").options == modality(drop={"a", "b"}).options


def test_a_lists_file_from_the_store_to_a_saved_model(tmp_path):
    write_synthetic(corpus := tmp_path / "corpus", books=20)
    (path := corpus / "stop.txt").write_text("the\n")
    (corpus / "booklens.toml").write_text(
        'plugins = "unigram,bigram"\n[options]\n'
        'unigram.drop = "stop.txt"\nbigram.keep = ["of", "a"]'
    )
    booklens.extract(corpus, isolate=False)
    path.write_text("THE\r\n")
    assert booklens.extract(corpus, isolate=False).modalities["unigram"].extracted == 0
    path.write_text("the\nof\n")
    with pytest.raises(StoreError, match="unigram is out of date"):
        booklens.fuse(corpus)
    booklens.extract(corpus, isolate=False)
    fusion = booklens.fuse(corpus)
    path.unlink()
    (corpus / "booklens.toml").unlink()
    model, book = booklens.load_model(fusion.path), next(corpus.glob("books/*.txt"))
    assert list(model.recipes["unigram"].modality.tokens_of(Book("of the sea"))) == ["sea"]
    (before,), (after,) = (booklens.predict(book, each) for each in (fusion.model, model))
    assert before.probability == after.probability
    with pytest.raises(booklens.BooklensError, match=r"stop\.txt, which is gone"):
        booklens.fuse(corpus, plugins="unigram")


def test_german_nouns_are_not_masked_and_french_is_not_respelt():
    german = "Der alte Mann ging mit seinem Hund durch die Stadt, und sie war noch ganz still. " * 9
    french = "Le centre de la ville est calme, et nous allons au théâtre avec les enfants. " * 9
    assert "<name>" not in read(german, mask_names=True)
    assert "center" not in read(french, unify_spelling=True)
