"""Several corpora in one study, a saved model on another corpus, and published protocols."""

import json
import shutil

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, roc_auc_score

import booklens
from helpers import edit_manifest, read_csv, store_contents
from studies import write_study


@pytest.fixture(scope="module")
def once(tmp_path_factory):
    """Their ids are the same, and the second's books are liked more."""
    folder = tmp_path_factory.mktemp("two")
    write_study(folder / "a", 60, year_effect=0, level=-0.5)
    write_study(folder / "b", 60, seed=1, year_effect=0, level=0.7, first_author=100)
    return folder


@pytest.fixture
def two(once, tmp_path):
    shutil.copytree(once, tmp_path / "two")
    return [tmp_path / "two" / name for name in "ab"]


def copy_book(source, target, opening=None):
    target.write_text(source.read_text()[:opening])
    booklens.extract(target.parent, "unigram", isolate=False)


def test_pooled_corpora_are_scored_together_and_apart_from_their_own_stores(two, cli):
    before = [store_contents(corpus / "booklens-store") for corpus in two]
    (result,) = json.loads(
        cli("evaluate", *two, "--folds", 3, "--predictions", "p.csv", "--json").stdout
    )
    assert [store_contents(corpus / "booklens-store") for corpus in two] == before
    assert result["plugins"] == ["unigram", "@corpus"]
    assert result["baselines"]["corpus"]["auc"] > 0.6
    rows = read_csv(cli.folder / "p.csv")
    for name, part in result["by_corpus"].items():
        own = [row for row in rows if row["id"].startswith(f"{name}/")]
        true, said = ([float(row[key]) for row in own] for key in ("true", "probability"))
        assert (part["n_test"], part["auc"]) == (40, pytest.approx(roc_auc_score(true, said)))
        assert np.mean(said) == pytest.approx(np.mean(true), abs=0.1)
    assert list(result["by_corpus"]) == list(result["provenance"]["corpora"]) == ["a", "b"]


def test_authors_and_texts_stay_together_across_corpora(two):
    a, b = two
    renamed = {"000.txt": "WRITER, 0", "002.txt": "Writer 29"}  # the last has test books in a
    edit_manifest(b, lambda row: row | {"author": renamed.get(row["path"], row["author"])})
    copy_book(a / "010.txt", b / "010.txt", 700)
    copy_book(a / "050.txt", b / "020.txt", 700)  # of a test book
    (result,) = booklens.evaluate(two, repeats=4, folds=2)
    folds = dict(zip(result.books.ids, result.folds.T.tolist(), strict=True))
    assert folds["a/000"] == folds["b/000"]
    assert folds["a/010"] == folds["b/010"]
    assert "b/020" not in folds
    trained = set(booklens.fuse(two).model.trained_on)
    assert {"b/002", "b/020"}.isdisjoint(trained)
    assert "b/003" in trained
    assert "b/002" in booklens.fuse(two, group_by="none").model.trained_on


def test_the_labels_of_shared_books_are_set_side_by_side(two):
    a, b = two
    for at in range(30, 50):
        shutil.copy(a / f"{at:03}.txt", b / f"{at - 25:03}.txt")
    booklens.extract(b, "unigram", isolate=False)
    results = booklens.evaluate(two, folds=2)
    (agreement,) = results[0].agreements
    assert agreement.books == [(f"a/{at:03}", f"b/{at - 25:03}") for at in range(30, 50)]
    first, second = (
        [float(row["rating"]) >= 3.5 for row in read_csv(corpus / "books.csv")[rows]]
        for corpus, rows in ((a, slice(30, 50)), (b, slice(5, 25)))
    )
    assert agreement.kappa == pytest.approx(cohen_kappa_score(first, second))
    assert agreement.counts["not liked"]["liked"] == np.sum(np.less(first, second))
    assert "a and b share 20 books" in str(results)


def test_each_manifest_keeps_its_own_style_of_numbers(two):
    before = booklens.evaluate(two, target="rating", threshold="none", folds=2)[0].ratings
    edit_manifest(two[1], lambda row: row | {"rating": row["rating"].replace(".", ",")})
    after = booklens.evaluate(two, target="rating", threshold="none", folds=2)[0].ratings
    assert np.array_equal(before, after)


def test_a_store_with_other_options_is_refused_with_the_command_that_mends_it(two):
    booklens.extract(two[1], "unigram", max_sentences=5, isolate=False)
    with pytest.raises(
        booklens.BooklensError, match=f"booklens extract {two[1]} --plugins unigram"
    ):
        booklens.evaluate(two)
    with pytest.raises(booklens.BooklensError, match="given twice"):
        booklens.evaluate([two[0], two[0] / "books.csv"])


def test_a_corpus_fit_is_the_first_corpus_s_for_all(two):
    booklens.extract(two[0], "word2vec", options={"word2vec.dimensions": 8}, isolate=False)
    fusion = booklens.fuse(two, plugins="word2vec")
    said = booklens.predict(two[1], fusion.path, metadata={"corpus": "b"})[40:]
    own = fusion.result.by_corpus["b"].probabilities[0]
    assert [verdict.probability for verdict in said] == pytest.approx(own, abs=1e-4)


@pytest.mark.slow
def test_a_study_names_its_further_corpora(two):
    (two[0] / "booklens.toml").write_text('corpora = ["../b"]\ncontrols = ["year"]\nfolds = 2\n')
    (result,) = booklens.evaluate(two[0], learning_curve=[5])
    assert list(result.by_corpus) == ["a", "b"]
    assert "year" in result.baselines
    assert result.curve[5].scores["auc"].value < result.scores["auc"].value


def test_a_saved_model_is_scored_on_the_books_that_it_has_not_seen(two, cli):
    a, b = two
    model = booklens.fuse(a, final=True).path
    edit_manifest(b, lambda row: row | {"author": "Writer 1"} if row["path"] < "004" else row)
    copy_book(a / "010.txt", b / "058.txt")
    copy_book(a / "011.txt", b / "059.txt", 700)
    (result,) = booklens.evaluate(b, model=model)
    said = [verdict.probability for verdict in booklens.predict(b, model)[:58]]
    assert result.probabilities[0] == pytest.approx(said, abs=1e-5)
    assert (result.books.authorship.known, len(result.new_authors.books.ids)) == (4, 54)
    assert "genre-kernel gains over" in result.verdict
    shutil.rmtree(b / "booklens-store")
    (unstored,) = json.loads(cli("evaluate", b, "--model", model, "--json").stdout)
    assert unstored["auc"] == result.scores["auc"].value
    assert not (b / "booklens-store").exists()
    assert "takes no --ablate" in cli("evaluate", b, "--model", model, "--ablate", status=2).stderr
    assert "not trained on" in cli("evaluate", a, "--model", model, status=1).stderr


def test_a_published_protocol_is_kept_with_its_duplicates(two):
    a = two[0]
    copy_book(a / "000.txt", a / "059.txt")
    copy_book(a / "001.txt", a / "058.txt", 700)
    (on_split,) = booklens.evaluate(a, as_published=True)
    assert (on_split.n_train, on_split.books.ids) == (40, [f"{at:03}" for at in range(40, 60)])
    assert "duplicates stay" in " ".join(on_split.notes)
    edit_manifest(a, lambda row: row | {"fold": int(row["path"][:3]) % 3})
    (in_folds,) = booklens.evaluate(a, as_published=True)
    assert (in_folds.n_train, in_folds.folds[0].tolist()) == (40, [at % 3 for at in range(60)])
    assert len(booklens.evaluate(a, all_books=True)[0].books.ids) == 59


def test_scores_written_among_the_books_are_no_books(two, cli):
    for corpus in two:
        (corpus / "books.csv").unlink()
    assert len(json.loads(cli("extract", *two, "--plugins", "unigram", "--json").stdout)) == 2
    (result,) = booklens.evaluate(two, target="corpus", folds=2, out=two[0] / "scores.md")
    assert result.plugins == ["unigram"]
    assert len(booklens.Corpus(two[0])) == 60
