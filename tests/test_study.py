import json
import shutil
from functools import partial
from pathlib import Path

import pytest

import booklens
from booklens.corpus.study import Study, read_study
from booklens.corpus.synthetic import write_synthetic
from booklens.errors import StoreError

STUDY = """\ufeffplugins = ["few=rnn", "unigram"]
method = "attention"
folds = 2
seed = 3

[options]
attention.fits = 1
unigram.min-books = 7
svm-st.solver = "exact"

[options.few]
dimensions = 4
epochs = 2
encoder.epochs = 1
"""


@pytest.mark.slow
def test_a_study_is_the_same_as_its_arguments(extracted):
    study = extracted / "booklens.toml"
    study.write_text(STUDY, encoding="utf-8", newline="\r\n")
    assert list(booklens.extract(extracted, isolate=False).modalities) == ["few", "unigram"]
    model = booklens.fuse(extracted).model
    assert (model.method.name, model.method.fits, model.plugins) == (
        "attention",
        1,
        ["few", "unigram"],
    )
    assert (model.recipes["few"].modality.epochs, model.encoding.parts["few"].encoder.epochs) == (
        2,
        1,
    )
    (result,) = booklens.evaluate(extracted, "svm-st", "unigram")

    study.write_text(STUDY.replace("dimensions = 4", "dimensions = 5"), encoding="utf-8")
    with pytest.raises(StoreError, match="few is out of date"):
        booklens.fuse(extracted)
    study.unlink()
    (same,) = booklens.evaluate(
        extracted, "svm-st", "unigram", options={"unigram.min_books": 7}, folds=2, seed=3
    )
    assert (result.probabilities == same.probabilities).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("plugin = 'char5'", "Did you mean 'plugins'"),
        ("plugins = char5", "is not TOML"),
        ("seed = 'one'", "seed must be a whole number"),
        ("ablate = 'yes'", "ablate must be true or false"),
        ("ablate = True", "in lower case"),
        ("learning_curve = [10, true]", "whole numbers"),
        ("control = 'a'\ncontrols = 'b'", "sets controls twice"),
        ('out = "results\\table.tex"', "with / in place"),
        ('corpora = "C:\\Users"', "with / in place"),
        ("[contrast]\nseed = 1", "Put it above the tables"),
        ("plugins = [1]", "a list of names"),
        ("[options]\nunigam.min_books = 2", "Did you mean 'unigram'"),
        ("[options]\nunigram.min_book = 2", "Did you mean 'min_books'"),
        ("[options]\nseed = 2", "Other settings go above it"),
    ],
)
def test_a_slip_is_named(small, text, message):
    (small / "booklens.toml").write_text(text)
    with pytest.raises(booklens.BooklensError, match=message):
        booklens.extract(small, isolate=False)


def test_the_command_lines_spellings(tmp_path):
    text = (
        "control = 'year, publisher'\nmethods = ['svm-st']\nAll-Books = true\nlearning-curve = 50\n"
        "corpora = ['..\\other', '~/more']\n[contrast]\nout = 'a.csv'\nunit = 'books'"
    )
    (tmp_path / "booklens.toml").write_text(text)
    assert read_study(tmp_path) == Study(
        controls=("year", "publisher"),
        method=["svm-st"],
        all_books=True,
        learning_curve=(50,),
        corpora=(tmp_path / "../other", Path.home() / "more"),
        contrast={"unit": "books"},
        contrast_out=(tmp_path / "a.csv",),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("out = '../scores.csv'", "outside its folder"),
        ("out = '~/scores.csv'", "outside its folder"),
        ("predictions = 'link/p.csv'", "outside its folder"),
        ("[contrast]\nout = '{outside}/c.html'", "outside its folder"),
        ("out = '.git/scores.json'", "hidden or in a store"),
        ("out = 'booklens-store/a.json'", "hidden or in a store"),
        ("out = 'booklens.toml'", "must end in .csv or"),
        ("out = 'books.csv'", "this command reads it"),
        ("out = 'books/book-001.png'", "this command reads it"),
        ("out = 'a.csv'\npredictions = 'a.csv'", "named for both"),
        ("method = 'svm'", "Did you mean"),
    ],
)
def test_a_study_is_refused_before_any_work(small, tmp_path, monkeypatch, text, message):
    (outside := tmp_path / "outside").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(outside))
    (small / "link").symlink_to(outside)
    (small / "booklens.toml").write_text(text.format(outside=outside))
    with pytest.raises(booklens.BooklensError, match=message):
        booklens.study(small, force=True)
    assert not [*outside.iterdir(), *small.glob("booklens-store/*")]


def test_a_study_needs_its_file_in_a_corpus(small, cli):
    assert "no booklens.toml" in cli("study", small, status=2).stderr
    (small.parent / "booklens.toml").write_text("corpora = ['small']")
    assert "Move the file into one corpus's folder" in cli("study", status=2).stderr


WHOLE = """
corpora = ["../second"]
plugins = ["some=unigram", "@genre"]
max_sentences = 40
folds = 2
all_books = true
ablate = true
out = ["results/scores.md", "results/scores.json"]
predictions = "results/predictions.csv"
options.some.drop = "dropped.txt"

[contrast]
plugins = "some,prose"
out = ["results/contrast.csv", "results/contrast.html"]
"""


@pytest.mark.slow
def test_a_reviewer_gets_the_same_files_from_one_command(tmp_path, cli, monkeypatch):
    # Starting workers four times would take most of the test's time.
    monkeypatch.setattr("booklens.api.study.extract", partial(booklens.extract, isolate=False))
    for seed, name in enumerate(("first", "second")):
        write_synthetic(tmp_path / "mine" / name, books=24, seed=seed)
    first = tmp_path / "mine/first"
    (first / "booklens.toml").write_text(WHOLE)
    (first / "dropped.txt").write_text("blazing\n")
    (tmp_path / "mine/second/booklens.toml").write_text("max_sentences = 5\nplugins = 'char3'")
    theirs = shutil.copytree(tmp_path / "mine", tmp_path / "theirs") / "first"

    done = booklens.study(first)
    (result,) = done.results
    assert (list(result.by_corpus), list(result.ablation)) == (
        ["first", "second"],
        ["some", "@genre"],
    )
    tested = done.contrast.to_frame()
    assert set(tested.modality) == {"some", "prose"}
    assert {"blazing", "silver"} & set(tested.feature) == {"silver"}
    assert any("Flesch" in work for work in done.citations)
    assert sorted(done.files) == sorted(first.glob("results/[!.]*"))
    assert len(done.files) == 5

    said = cli("study", theirs / "booklens.toml").stdout
    assert result.verdict in said
    assert done.citations[0] in said
    for name in ("scores.md", "predictions.csv", "contrast.csv"):
        assert (first / "results" / name).read_bytes() == (theirs / "results" / name).read_bytes()
    (saved,) = json.loads((theirs / "results/scores.json").read_text("utf-8"))
    assert saved["provenance"] == result.provenance
    assert json.loads(cli("study", theirs, "--json").stdout)["results"] == [saved]
