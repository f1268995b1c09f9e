"""Files that released versions wrote must keep opening, and keep their meaning.

Each format has a folder. In it, scripts/write_formats.py wrote a folder for each pinned release.
"""

import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy

import booklens
from helpers import QUICK_GRU, store_contents

FORMATS = sorted((Path(__file__).parent / "formats").iterdir())
RELEASES = [path.parent for folder in FORMATS for path in sorted(folder.glob("*/answers.json"))]
STORED = ["char5", "prose", "rnn", "unigram"]
BOOKS = 30


def answers_of(release):
    return json.loads((release / "answers.json").read_text("utf-8"))


def values_in(store):
    """All that its datasets hold, but the versions that `extract` stamps on those that it keeps."""
    stamp = ("text_version", "revision")
    return {
        key: (data, {name: value for name, value in attributes.items() if name not in stamp})
        for key, (data, attributes) in store_contents(store).items()
    }


def fits_in(store):
    return {path.name: path.read_bytes() for path in store.glob("fitted/*.h5")}


def every_model(quick=None):
    """Those that `quick` does not name are slow."""
    cases = [
        pytest.param(
            release,
            name,
            id=f"{release.name}-{name}",
            marks=() if quick is None or name in quick else pytest.mark.slow,
        )
        for release in RELEASES
        for name in answers_of(release)
    ]
    return pytest.mark.parametrize(("release", "name"), cases, indirect=["release"])


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path):
    """A copy, since the originals are never rewritten."""
    return shutil.copytree(request.param, tmp_path / "corpus")


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_its_models_give_what_they_gave(folder):
    for method, probability in json.loads((folder / "probabilities.json").read_text()).items():
        (verdict,) = booklens.predict(
            folder / "book-001.txt", folder / f"{method}.model", "mystery"
        )
        assert verdict.probability == pytest.approx(probability, abs=1e-3)


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_its_store_is_whole_and_current(folder):
    found = booklens.check(folder, store=folder / "store")
    assert found.is_sound
    assert {name: tally["current"] for name, tally in found.store.items()} == {
        "density": 1,
        "rnn": 1,
        "unigram": 1,
    }


def test_a_released_store_is_whole_and_is_not_extracted_again(release):
    store = release / "store"
    before = values_in(store), fits_in(store)
    found = booklens.check(release, store=store)
    assert found.is_sound
    assert not found.store_faults
    current = {name: tally["current"] for name, tally in found.store.items()}
    assert current == dict.fromkeys(STORED, BOOKS)

    options = {"rnn.dimensions": 6, "rnn.epochs": 60}
    done = booklens.extract(release, STORED, store=store, options=options, isolate=False)
    assert not done.failures
    assert {name: tally.up_to_date for name, tally in done.modalities.items()} == current
    assert (values_in(store), fits_in(store)) == before


def test_a_released_store_gives_what_plain_h5py_reads(release):
    store = release / "store"
    booklens.export(release, "char5", out=release / "counts.npz", store=store)
    booklens.export(release, "prose,rnn", out=release / "numbers.csv", store=store)
    counts = scipy.sparse.load_npz(release / "counts.npz").toarray()
    with np.load(release / "counts.npz") as about:
        ids, names = about["ids"], about["names"]
    keys = booklens.keys_of([name.removeprefix("char5:") for name in names])
    numbers = pd.read_csv(release / "numbers.csv", index_col="id")
    assert len(ids) == BOOKS
    for book, row in zip(ids, counts, strict=True):
        with h5py.File(store / f"{book}.h5") as file:
            char5, prose, rnn = (file[name][()] for name in ("char5", "prose", "rnn"))
        assert dict(zip(keys[row > 0], row[row > 0], strict=True)) == dict(char5.tolist())
        np.testing.assert_allclose(numbers.filter(like="prose:").loc[book], prose, rtol=1e-5)
        means = rnn.astype(float).mean(0)
        np.testing.assert_allclose(numbers.filter(like="rnn:").loc[book], means, atol=1e-4)


def test_fuse_trains_from_a_released_store(release):
    fusion = booklens.fuse(release, plugins="char5,rnn", store=release / "store", options=QUICK_GRU)
    assert list(fusion.model.plugins) == ["char5", "rnn"]
    # A model reads new books with the store's word vectors, so it must agree with the store.
    books = [release / "books" / f"{book}.txt" for book in fusion.result.books.ids]
    genres = booklens.Corpus(release).to_frame().genre
    again = [booklens.predict(book, fusion.path, genres[book.stem])[0] for book in books[:2]]
    expected = fusion.result.probabilities[0][:2]
    assert [verdict.probability for verdict in again] == pytest.approx(expected, abs=1e-3)


@every_model()
def test_a_released_model_says_what_it_said(release, name, caplog):
    model = booklens.load_model(release / "models" / f"{name}.booklens")
    assert not caplog.text
    assert model.profile is not None
    for answer in answers_of(release)[name]:
        book = release / "books" / f"{answer['book']}.txt"
        (verdict,) = booklens.predict(book, model, answer["told"])
        for field, said in answer["said"].items():
            is_numeric = isinstance(said, float | list | dict)
            expected = pytest.approx(said, rel=1e-4, abs=1e-3) if is_numeric else said
            assert getattr(verdict, field) == expected, field


@every_model(quick=["genre-kernel-over-gru"])
def test_a_released_model_reports_on_a_book(release, name):
    answer, page = answers_of(release)[name][0], release / "report.html"
    book, model = release / "books" / f"{answer['book']}.txt", f"models/{name}.booklens"
    written = booklens.report(book, release / model, answer["told"], out=page)
    probability = written.assessment.verdict.probability
    assert probability == pytest.approx(answer["said"]["probability"], abs=1e-3)
    assert "Book " in page.read_text("utf-8")  # the nearest books, which only the profile knows


@every_model(quick=[])
def test_a_released_model_is_explained(release, name):
    page, model = release / "explanation.html", release / "models" / f"{name}.booklens"
    plots = booklens.explain(model, release, out=page, store=release / "store")
    assert plots
    assert all("<svg" in plot.read_text("utf-8") for plot in plots)
    assert page.read_text("utf-8").count("<img") == len(plots)
