import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import booklens
from booklens.errors import UsageError
from booklens.plugin.code import code_digest
from helpers import edit_manifest

SCRIPT = """
import sys, booklens

WORDS = sys.argv[1].split()

def share(book):
    return book.tokens.among(WORDS).mean()

class Vivid(booklens.Modality):
    name = "vivid"

    def extract(self, book):
        return booklens.Vector({"share": share(book)})

print(booklens.extract(".", [Vivid()]).modalities["vivid"].extracted)
if len(sys.argv) > 2:
    fusion = booklens.fuse(".", plugins=[Vivid(), "bigram"], out="model")
    print(booklens.predict("books/book-001.txt", "model")[0].probability > 0)
"""


@pytest.mark.slow
def test_a_modality_in_a_script_works_and_an_edit_makes_it_stale(extracted, cli):
    def run(*arguments):
        command = [sys.executable, "-c", SCRIPT, *arguments]
        return subprocess.run(
            command, cwd=extracted, check=True, stdout=subprocess.PIPE
        ).stdout.split()

    assert run("wild") == [b"120"]
    assert run("wild", "and fuse") == [b"0", b"True"]
    assert run("wild bitter") == [b"120"]
    refusal = cli("predict", "books/book-001.txt", "--model", "model", cwd=extracted, status=1)
    assert "came from a script" in refusal.stderr
    assert (
        "Going on without vivid"
        in cli("export", "--out", "a.csv", "--top", 1, cwd=extracted).stderr
    )
    assert booklens.check(extracted).is_sound


def test_only_a_change_that_counts_changes_the_codes_digest():
    def digest_of(source):
        exec(source, space := {"__name__": "cell"})
        return code_digest(space["Own"]())

    source = "N = {'a', 'b'}\ndef f(): return len(N)\n"
    source += "class Own:\n  def g(self): return [f() for _ in 'x']"
    assert digest_of(source) == digest_of(f"# a comment\n\n{source}\nunused = 1")
    for old, new in (("'b'", "'c'"), ("len", "max"), ("'x'", "'y'")):
        assert digest_of(source) != digest_of(source.replace(old, new))


def test_a_built_in_name_cannot_be_taken():
    with pytest.raises(booklens.PluginError, match="taken by booklens"):
        booklens.register(type("Own", (booklens.Modality,), {"name": "char5"}))


def test_files_and_strings_give_the_same_frame(small):
    path = small / "books" / "book-001.txt"
    frame = booklens.features([path, str(path), path.read_text(), "It rained. It poured!"])
    assert list(frame.index) == ["book-001", "book-001", "2", "3"]
    np.testing.assert_array_equal(frame.iloc[0], frame.iloc[2])
    assert frame.loc["3", "density:sentences"] == 2
    assert booklens.features("It rained. It poured!", "bigram").loc["0", "bigram:it rained"] == 1
    assert booklens.features(small, "word2vec", options={"word2vec.dimensions": 3}).shape == (12, 3)
    with pytest.raises(UsageError, match="no file mistyped"):
        booklens.features("mistyped.txt")


def test_results_show_themselves_and_their_text_stays_text(extracted):
    edit_manifest(extracted, lambda row: {**row, "<b>": float(row["rating"]) > 3.5})
    results = booklens.evaluate(extracted, plugins="unigram,bigram", ablate=True, folds=2)
    fusion = booklens.fuse(extracted, plugins="unigram", target="<b>")
    verdicts = booklens.predict(extracted / "books" / "book-001.txt", fusion.model)
    for shown, said in (
        (results, "what each adds"),
        (results[0], "genre baseline"),
        (fusion, "&lt;b&gt;"),
        (verdicts, "book-001"),
    ):
        assert said in shown._repr_html_()
        assert "<b>" not in shown._repr_html_()
        assert "array(" not in repr(shown)
    assert results.to_frame().loc[("genre-kernel", "auc"), "low"] == results[0].scores["auc"].low
    assert verdicts.to_frame()["probability"][0] == verdicts[0].probability


@pytest.fixture
def books(extracted_once):
    return booklens.Corpus(extracted_once).to_frame()


def test_the_classifier_gives_what_fuse_gives(extracted, books):
    edit_manifest(
        extracted, lambda row: {**row, "rating": "", "label": float(row["rating"]) >= 3.5}
    )
    train, test = books[~books.is_test], books[books.is_test]
    words = train.label.map({0: "no", 1: "yes"})
    classifier = pickle.loads(pickle.dumps(booklens.BookClassifier("unigram").fit(train, words)))
    expected = booklens.fuse(extracted, plugins="unigram").result.probabilities[0]
    np.testing.assert_allclose(classifier.predict_proba(test)[:, 1], expected, atol=1e-4)
    assert list(classifier.predict(test)) == list(np.where(expected > 0.5, "yes", "no"))
    assert (
        booklens.BookClassifier("unigram", "svm-st")
        .fit(train.path, train.genre)
        .score(test.path, test.genre)
        == 1
    )


@pytest.mark.slow
def test_searches_over_a_pipeline_and_over_the_classifier(books):
    pipeline = make_pipeline(booklens.BookFeatures(), LogisticRegression(C=100))
    grid = {"bookfeatures__plugins": ["density", "unigram,prose"]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="roc_auc", error_score="raise")
    assert search.fit(list(books.path), books.label).best_score_ > 0.75
    grid = {"method": ["svm-st", "genre-kernel"]}
    search = GridSearchCV(
        booklens.BookClassifier("unigram"), grid, cv=2, scoring="roc_auc", error_score="raise"
    )
    assert search.fit(books[["path", "genre"]], books.label).best_score_ > 0.75


def test_the_transformer_names_its_columns_and_learns_from_training_alone():
    transformer = booklens.BookFeatures("unigram,density", {"unigram.min_books": 2})
    rows = transformer.fit_transform(["A red ship.", "A red rose, a rose.", "No ship"])
    names = list(transformer.get_feature_names_out())
    assert {n for n in names if n.startswith("unigram")} == {
        f"unigram:{w}" for w in ("a", "red", "ship", ".")
    }
    assert rows[1, names.index("unigram:ship")] == 0 < rows[2, names.index("unigram:ship")]
    assert (transformer.transform(pd.Series(["No ship", "Quite new"]))[[0]] != rows[[2]]).nnz == 0
