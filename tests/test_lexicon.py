import fnmatch
import shutil

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import booklens
from booklens import Book
from booklens.corpus.synthetic import write_synthetic
from booklens.errors import UsageError
from booklens.loading.options import modalities_to_extract
from booklens.testing import check_modality
from booklens_builtin.lexicon import Lexicon

TEXT = "Glad, so glad and merry. Sad café? Kind of gloomy!"  # ten words
JOY_AND_WOE = {"joy": 30, "woe": 20}
DIC = "%\n1\tjoy\n2\twoe\n%\nglad\t1\nmerr*\t1\nsad\t2\ngloom*\t2\n"
PAIRS = [("glad", "joy"), ("merr*", "joy"), ("sad", "woe"), ("gloom*", "woe")]


def rates(path, content=None, text=TEXT, **options):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return pytest.approx(Lexicon(file=path, **options).extract(Book(text)).to_dict(), nan_ok=True)


def lines(pattern, header=""):
    return header + "".join(pattern.format(*pair) + "\n" for pair in PAIRS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.dic", DIC),
        ("a.txt", DIC),
        ("a.dic", DIC.replace("\t", "   ")),
        ("a.dic", DIC.replace("\n", "\t\t\r\n").encode("utf-16")),
        ("a.dic", DIC.replace("1\tjoy", "\t01\tjoy") + "(1) kind\t2\nso\t<of>1\nand\t(01 2)1\n"),
        ("a.dicx", "DicTerm,joy,woe\nglad,X,\nmerr*,X,\nsad,,X\ngloom*,,X\n"),
        ("a.csv", ",Word,joy,woe\n0,glad,1,0\n1,merr*,1,0\n2,sad,0,1\n3,gloom*,0,1\n"),
        ("a.csv", lines("{},{}")),
        ("a.csv", lines("{1},{0}")),
        ("a.csv", lines("{},{}", "\ufeffword,category\n").replace("\n", "\r")),
        ("a.csv", lines('"{1}";" {0} ";why', "My list;;\n;;\nCategory;Term;Reason\n")),
        ("a.csv", lines('{},{},"a note\non two lines"', "word,category,note\n") + "---,,\n"),
        ("a.tsv", lines("{}\t{}", "# by me\n") + "glad\tJoy\n"),
        ("a.txt", lines("{}\t{}\t1", "The lexicon, by its author\n....\n") + "sad\tjoy\t0\n"),
        ("a.txt", lines("{} {} 1")),
        ("a.tsv", lines("{}\t1\t{}", "term\tscore\tAffectDimension\n")),
        ("a.csv", 'category,words\njoy,"glad, merr*"\nwoe,sad; gloom*\n'),
        ("a.csv", "joy,woe\nglad,sad\nmerr*,gloom*\njolly,\n"),
        ("a.txt", "joy: glad, merr*\nwoe: sad, gloom*\n"),
    ],
)
def test_every_layout_gives_the_same_rates(tmp_path, name, content):
    assert rates(tmp_path / name, content) == JOY_AND_WOE


def test_a_workbook_and_a_folder(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [("Word", "Category"), *PAIRS]:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    (folder := tmp_path / "lists").mkdir()
    (folder / "joy.txt").write_text(";;;;\n; By me, in 2004\n;\nGLAD\nmerr*\nglad\n")
    (folder / "woe.txt").write_text("sad, gloom*, blue\n")
    (folder / "README.md").write_text("About these lists")
    assert rates(tmp_path / "a.xlsx") == JOY_AND_WOE
    assert rates(folder) == JOY_AND_WOE


def test_a_list_is_cleaned_as_a_book_is(tmp_path):
    content = "Café\r\nisn\u2019t\r\nMr. Lee\r\nice_cream\r\n".encode("cp1252")
    text = "The cafe\u0301 isn't Mr. Lee's, Mr. Lee: no ice cream."
    assert rates(tmp_path / "mine.txt", content, text) == {"mine": 60}


def test_a_category_may_be_called_emotion(tmp_path):
    content = "glad,emotion\nsad,emotion\nword,talk\nkind,talk\n"
    assert rates(tmp_path / "a.csv", content) == {"emotion": 30, "talk": 10}


def test_weights(tmp_path):
    path = tmp_path / "mood.txt"
    assert rates(path, "glad\t3\nsad\t-2\nkind of\t0\n") == {"mood": 40}
    assert rates(path, mean=True) == {"mood": 4 / 5}
    assert rates(path, text="Nothing here", mean=True) == {"mood": np.nan}
    norms = "Wort;valence;arousal\nglad;0,5;NA\nsad;\u22121,5;2\n"
    assert rates(tmp_path / "a.csv", norms) == {"valence": -5, "arousal": 20}


def test_in_liwc_the_closest_entry_wins_and_in_lists_each_category_counts_alone(tmp_path):
    pairs = [("kind", 1), ("kind of", 2), ("gl*", 1), ("gloom*", 2), ("glad", 2)]
    dic = "%\n1\ta\n2\tb\n%\n" + "".join(f"{term}\t{code}\n" for term, code in pairs)
    table = "".join(f"{term},{' ab'[code]}\n" for term, code in pairs)
    assert rates(tmp_path / "a.dic", dic) == {"a": 0, "b": 50}
    assert rates(tmp_path / "a.csv", table) == {"a": 40, "b": 50}


@given(
    st.lists(
        st.text("ab*", max_size=4).filter(lambda term: term.strip("*")), min_size=1, max_size=4
    ),
    st.lists(st.text("ab", min_size=1, max_size=4), min_size=1, max_size=30),
)
def test_the_rate_is_that_of_scikit_learn_and_fnmatch(tmp_path_factory, terms, words):
    vectoriser = CountVectorizer(token_pattern=r"\w+")
    counts = vectoriser.fit_transform([text := " ".join(words)]).toarray()[0]
    listed = [any(fnmatch.fnmatch(w, t) for t in terms) for w in vectoriser.get_feature_names_out()]
    path = tmp_path_factory.getbasetemp() / "drawn.txt"
    assert rates(path, "\n".join(terms), text) == {"drawn": 100 * counts[listed].sum() / len(words)}


def test_the_word_options_apply(tmp_path):
    path, text = tmp_path / "a.txt", "We hope that Hope has a kind, gray colorful sort of humor."
    path.write_text("hope\ngrey\ncolour*\na sort\n")
    assert rates(path, text=text) == {"a": 200 / 12}
    assert rates(path, text=text, unify_spelling=True) == {"a": 400 / 12}
    assert rates(path, text=text, drop=["kind", ",", "gray", "colorful"]) == {"a": 200 / 12}
    assert rates(path, text="We saw Hope there.", mask_names=True) == {"a": 0}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "has no words"),
        ("a.csv", "word,category\n", "has no words"),
        ("a.txt", "glad " * 20, "a line of its own"),
        ("a.txt", b"\x00\x01\x02\xff" * 9, "not text"),
        ("a.dic", "3\nglad/S\nsad\n", "no LIWC dictionary"),
        ("a.dic", DIC + "blue\t7\n", "row 9: no category has the number 7"),
        ("a.dic", DIC + "blue\twoe\n", "row 9: 'blue' needs categories' numbers"),
        ("a.csv", "word,score\na,1\nb,2\nc,high\n", "row 4: 'high' is in a column of numbers"),
        ("a.tsv", "a\tjoy\t#N/A\na\twoe\t1\nb\tjoy\t0\n", "row 1: '#N/A' is in a column"),
        ("a.csv", "word,category\nglad,joy\nsad,\n", "row 3: 'sad' has no category"),
        ("a.csv", "joy,woe\nglad,sad\n", "unclear which cells"),
        ("a.xlsx", "glad", "no readable workbook"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(booklens.BooklensError, match=message):
        rates(tmp_path / name, content)


def test_without_a_file_it_says_what_to_set(small, caplog):
    with pytest.raises(UsageError, match=r"mine needs --set mine\.file="):
        booklens.extract(small, "mine=lexicon")
    assert "lexicon" not in modalities_to_extract("all", None)
    assert "Going on without lexicon" in caplog.text
    assert "lexicon" in modalities_to_extract("all", {"lexicon.file": write_lists(small)})


def write_lists(folder):
    (lists := folder / "my lists").mkdir()
    (lists / "small.txt").write_text("the\nof\n")
    (lists / "places.txt").write_text("garden*\nstreet*\n")
    return lists


@pytest.mark.slow
def test_two_lexicons_in_a_model_that_outlives_their_files(tmp_path):
    write_synthetic(corpus := tmp_path / "corpus", books=20)
    lists = write_lists(corpus)
    options = {"a.file": lists, "b.file": lists / "small.txt"}
    booklens.extract(corpus, "a=lexicon,b=lexicon", options=options, isolate=False)
    fusion, book = booklens.fuse(corpus, plugins="a,b"), next(corpus.glob("books/*.txt"))
    (before,) = booklens.predict(book, fusion.model)
    shutil.rmtree(lists)
    (after,) = booklens.predict(book, fusion.path)
    assert after.probability == before.probability
    assert booklens.load_model(fusion.path).encoding.parts["a"].names == ["places", "small"]


@pytest.mark.slow
def test_it_keeps_the_contract(tmp_path):
    check_modality(Lexicon(file=write_lists(tmp_path), mask_names=True, unify_spelling=True))
