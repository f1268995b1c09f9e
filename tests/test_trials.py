"""What was set or learned for a trial does not pass for the real thing."""

import re
import shlex
import shutil

import pytest

import booklens
from booklens.corpus.synthetic import write_synthetic
from booklens.errors import StoreError
from booklens.extraction.stored import held_recipes
from helpers import edit_manifest, store_contents

SMALL_VECTORS = {"word2vec.dimensions": 4, "word2vec.epochs": 1}


def extract(corpus, plugins, **options):
    options = {"options": SMALL_VECTORS if plugins == "word2vec" else None} | options
    done = booklens.extract(corpus, plugins, isolate=False, **options)
    assert not done.failures
    return done


def export(corpus, folder, plugins=None, **options):
    booklens.export(corpus, plugins, out=folder / "table.csv", top=1, **options)
    return (folder / "table.csv").read_text("utf-8")


def test_a_limit_is_named_downstream(small, tmp_path, caplog):
    edit_manifest(small, lambda row: {**row, "split": "train"})
    extract(small, "unigram", max_sentences=5)
    for use in (lambda: export(small, tmp_path), lambda: booklens.fuse(small, final=True)):
        caplog.clear()
        use()
        assert "unigram read only the first 5 sentences" in caplog.text
    assert booklens.check(small).max_sentences == {"unigram": 5}


def test_cut_and_whole_features_are_never_mixed(small, tmp_path):
    extract(small, "unigram,bigram,density", max_sentences=5)
    extract(small, "unigram")
    with pytest.raises(StoreError, match="different --max-sentences") as refusal:
        export(small, tmp_path)
    assert shlex.split(re.search("'(.*)'", str(refusal.value))[1])[-2:] == [
        "--plugins",
        "bigram,density",
    ]
    export(small, tmp_path, "bigram,density")


def test_a_studys_limit_ends_when_it_is_taken_out(small, tmp_path):
    (small / "booklens.toml").write_text("max_sentences = 5")
    extract(small, "unigram")
    cut = export(small, tmp_path)
    (small / "booklens.toml").unlink()
    with pytest.raises(StoreError, match=r"out of date.*--plugins unigram'"):
        export(small, tmp_path)
    assert booklens.check(small).store["unigram"]["out of date"] == 12
    assert extract(small, "unigram", max_sentences=5).modalities["unigram"].up_to_date == 12
    assert export(small, tmp_path) == cut


def test_what_is_added_to_a_store_of_openings_reads_as_far(small):
    store = extract(small, "unigram", max_sentences=5).store
    recipes = held_recipes(store, booklens.Corpus(small).records, ["bigram", "unigram"])
    assert [recipe.max_sentences for recipe in recipes.values()] == [5, 5]


@pytest.mark.parametrize("is_from_an_earlier_release", [False, True])
def test_a_trials_fit_is_learned_anew(small, tmp_path, is_from_an_earlier_release):
    edit_manifest(small, lambda row: {**row, "split": "train"})
    corpus = booklens.Corpus(small)
    ids = [record.id for record in corpus]
    store = extract(corpus.only(ids[:3]), "word2vec").store
    if is_from_an_earlier_release:
        shutil.rmtree(store.folder / "provenance")
    assert extract(corpus.only(ids[:5]), "word2vec").modalities["word2vec"].extracted == 2
    assert extract(corpus, "word2vec").modalities["word2vec"].extracted == 12
    fresh = extract(corpus, "word2vec", store=tmp_path / "fresh").store
    assert store_contents(store.folder) == store_contents(fresh.folder)
    assert extract(corpus.only(ids[-2:]), "word2vec").modalities["word2vec"].extracted == 0


def test_a_trials_fit_that_already_serves_every_book_is_refused(small, tmp_path):
    def split(training):
        edit_manifest(small, lambda r: {**r, "split": "train" if r["path"] < training else "test"})

    split("books/book-002")
    extract(small, "word2vec")
    split("books/book-010")
    with pytest.raises(StoreError, match=r"stands for 2 of these 12 books.*booklens extract"):
        export(small, tmp_path)
    assert extract(small, "word2vec").modalities["word2vec"].extracted == 12
    export(small, tmp_path)


@pytest.mark.slow
def test_two_corpora_in_one_store_each_keep_a_fit_of_their_own(tmp_path):
    write_synthetic(tmp_path, books=12)
    header, *rows = (tmp_path / "books.csv").read_text("utf-8").splitlines()
    corpora = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path, own in zip(corpora, (rows[:6], rows[6:]), strict=True):
        path.write_text("\n".join([header, *own]), "utf-8")
        extract(path, "word2vec")
    for path in corpora:
        extract(path, "word2vec", store=tmp_path / path.stem)
        assert export(path, tmp_path) == export(path, tmp_path, store=tmp_path / path.stem)
        assert extract(path, "word2vec").modalities["word2vec"].up_to_date == 6


def test_a_model_of_openings_says_so_wherever_it_is_used(extracted, tmp_path, caplog):
    booklens.extract(extracted, "unigram", max_sentences=100, isolate=False)
    fusion, limit = booklens.fuse(extracted, plugins="unigram"), "only the first 100 sentences"
    assert any(limit in note for note in fusion.to_dict()["notes"])
    caplog.clear()
    page = booklens.report(extracted / "books/book-001.txt", fusion.path, out=tmp_path / "r.html")
    assert limit in caplog.text
    assert limit in page.path.read_text()
    caplog.clear()
    assert len(booklens.predict(extracted, model=fusion.path)) > 16
    assert caplog.text.count(limit) == 1
