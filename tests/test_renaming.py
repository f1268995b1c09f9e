"""Values follow a book's content, and files that no book has are named and can be removed."""

import shutil
from pathlib import Path

import pytest

import booklens
from helpers import edit_manifest, slow, store_contents


def extract(corpus, plugins="unigram", **options):
    done = booklens.extract(corpus, plugins, isolate=False, **options)
    assert not done.failures
    return done


def rename(folder, new_id):
    edit_manifest(folder, lambda row: {**row, "id": new_id(Path(row["path"]).stem)})


def as_from_an_earlier_release(store):
    for subject in ("corpora", "provenance"):
        shutil.rmtree(store.folder / subject, ignore_errors=True)


@pytest.mark.parametrize("is_old", [False, slow(True)])
def test_renamed_books_keep_their_values(small, is_old):
    store = extract(small, "unigram,word2vec,density").store
    before = store_contents(store.folder)
    if is_old:
        as_from_an_earlier_release(store)
    rename(small, lambda old: f"new-{old}")
    done = extract(small, "unigram,word2vec")
    assert [tally.extracted for tally in done.modalities.values()] == [0, 0]
    assert done.orphans == booklens.check(small).orphans == sorted({file for file, _ in before})

    done = extract(small, "word2vec", prune=True)
    assert (len(done.pruned), done.orphans, done.modalities["word2vec"].extracted) == (12, [], 0)
    assert store_contents(store.folder) == {(f"new-{f}", n): v for (f, n), v in before.items()}


@pytest.mark.parametrize("step", [1, 6, 11])
def test_ids_may_change_places(small, step):
    def moved(old):
        return f"book-{(int(old[5:8]) + step) % 12:03}{old[8:]}"

    store = extract(small, "unigram,density").store
    before = store_contents(store.folder)
    rename(small, moved)
    assert extract(small).modalities["unigram"].extracted == 0
    assert store_contents(store.folder) == {(moved(f), n): v for (f, n), v in before.items()}


def test_pruning_spares_what_is_or_may_be_anothers(small):
    store = extract(small).store
    shutil.copy(small / "books.csv", other := small / "other.csv")
    assert not extract(booklens.Corpus(small).only(["book-000"]), prune=True).pruned
    edit_manifest(small, lambda row: row if Path(row["path"]).stem > "book-001" else None)
    extract(booklens.Corpus(other).only(["book-000"]))
    assert extract(small, prune=True).pruned == ["book-001.h5"]
    assert not extract(small, prune=True, force=True).pruned

    as_from_an_earlier_release(store)
    done = extract(small, prune=True)
    assert (done.pruned, done.orphans) == ([], ["book-000.h5"])
    assert extract(small, prune=True, force=True).pruned == ["book-000.h5"]
