import shutil
from pathlib import Path

import numpy as np
import pytest

import booklens
from booklens.errors import StoreError, TrainingError, UsageError
from helpers import edit_manifest, quick, slow, slow_except

METHODS = [listing.name for listing in booklens.list_plugins().methods]
ONE_OF_EACH_FAMILY = [
    "genre-kernel",
    "genre-attention",
    "svm-mt",
    "elastic-net",
    "gru-mt",
    "cover-mt",
]


def held_out(folder):
    return {record.id for record in booklens.Corpus(folder) if record.is_test}


def probabilities(*arguments, **options):
    return booklens.fuse(*arguments, **options).result.probabilities[0]


@pytest.fixture(scope="module", params=slow_except(ONE_OF_EACH_FAMILY, METHODS))
def fusion(request, extracted_once, tmp_path_factory):
    """Each method's model, whose store is gone."""
    folder = shutil.copytree(extracted_once, tmp_path_factory.mktemp("fused") / "corpus")
    fused = booklens.fuse(folder, request.param, options=quick(request.param), out=folder / "model")
    shutil.rmtree(folder / "booklens-store")
    return fused


def test_a_saved_model_gives_a_file_the_probability_that_fuse_gave(fusion):
    result = fusion.result
    # The GRU's word vectors are from too little text here; see test_methods.
    if not result.method.startswith("gru"):
        assert result.scores["auc"].value > 0.75
    for at in (0, -1):
        book = fusion.path.parent / "books" / f"{result.books.ids[at]}.txt"
        (verdict,) = booklens.predict(book, fusion.path, result.books.genres[at].upper())
        assert verdict.probability == pytest.approx(result.probabilities[0, at], abs=1e-5)


def test_the_test_books_labels_and_ratings_move_no_probability(extracted, fusion):
    before, method, tests = fusion.result, fusion.model.method.name, held_out(extracted)

    def turned(row):
        rating = 1 if float(row["rating"]) >= 3.5 else 5
        return {**row, "rating": rating} if Path(row["path"]).stem in tests else row

    edit_manifest(extracted, turned)
    if method == "genre-attention":  # the same from the very start, word vectors included
        shutil.rmtree(extracted / "booklens-store")
        booklens.extract(
            extracted, "unigram,bigram,rnn", options={"rnn.dimensions": 12}, isolate=False
        )
    after = booklens.fuse(extracted, method, options=quick(method)).result
    np.testing.assert_array_equal(after.books.labels, 1 - before.books.labels)
    np.testing.assert_array_equal(after.probabilities, before.probabilities)


def test_one_test_books_text_moves_no_other_probability(extracted):
    before = probabilities(extracted, plugins="bigram")
    (extracted / "books" / f"{min(held_out(extracted))}.txt").write_text(
        "The wild ship left. " * 99
    )
    booklens.extract(extracted, "bigram", isolate=False)
    after = probabilities(extracted, plugins="bigram")
    assert after[0] != before[0]
    np.testing.assert_array_equal(after[1:], before[1:])


def test_the_seed_decides_the_result(extracted):
    options = {"genre-attention.fits": 2}
    first, again, other = (
        probabilities(extracted, "genre-attention", "unigram", options=options, seed=seed)
        for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_copy_of_a_training_text_is_not_scored(extracted, caplog):
    copy = min(held_out(extracted))
    original = next(record for record in booklens.Corpus(extracted) if not record.is_test)
    text = original.source.path.read_text().replace("\n", "\r\n")
    (extracted / "books" / f"{copy}.txt").write_bytes(text.encode("utf-16"))
    booklens.extract(extracted, "unigram", isolate=False)
    assert copy not in booklens.fuse(extracted, "svm-st", "unigram").result.books.ids
    assert f"{copy} (as {original.id})" in caplog.text


def test_an_unreadable_book_does_not_hold_the_others_up(extracted, caplog):
    (extracted / "books" / "book-005.txt").write_text("")
    assert booklens.fuse(extracted, "svm-st", "unigram", final=True).to_dict()["n_train"] == 119
    assert "book-005.txt is empty" in caplog.text


def test_a_genre_that_training_never_saw(extracted, caplog):
    stranger = min(held_out(extracted))
    edit_manifest(
        extracted, lambda row: {**row, "genre": "western"} if stranger in row["path"] else row
    )
    fusion = booklens.fuse(extracted, plugins="unigram")
    assert "western" in caplog.text
    book, genres = extracted / "books" / f"{stranger}.txt", fusion.model.genres
    each = [booklens.predict(book, fusion.model, genre)[0].probability for genre in genres]
    mean = pytest.approx(np.average(each, weights=list(genres.values())), abs=1e-5)
    assert fusion.result.probabilities[0, 0] == mean
    with pytest.raises(UsageError, match="The model knows: adventure, mystery, romance"):
        booklens.predict(book, fusion.model, "western")


@pytest.mark.parametrize(
    "method", ["genre-kernel", slow("genre-attention"), "svm-mt", slow("cover-mt")]
)
def test_a_corpus_without_genres_or_ratings(extracted, method):
    edit_manifest(
        extracted, lambda row: {"path": row["path"], "label": float(row["rating"]) >= 3.5}
    )
    assert booklens.fuse(extracted, method, "unigram+bigram").result.scores["auc"].value > 0.75


def test_another_experiment_does_not_overwrite_a_model(extracted):
    setups = ({}, {}, {"target": "genre"}, {"final": True})
    first, again, *others = (
        booklens.fuse(extracted, plugins="unigram", **each).path for each in setups
    )
    assert first == again
    assert len({first, *others}) == 3


def test_final_trains_on_every_labelled_book(extracted):
    edit_manifest(extracted, lambda row: {**row, "rating": ""} if "-00" in row["path"] else row)
    about = booklens.fuse(extracted, "svm-st", "unigram", final=True).to_dict()
    assert (about["n_train"], about["n_test"], about["auc"]) == (110, 0, None)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda row: {**row, "rating": 4}, "needs two classes"),
        (lambda row: row if "-00" in row["path"] else None, "Too few books"),
        (lambda row: {"path": row["path"]}, "has a label"),
        (lambda row: {**row, "split": "train"}, "--final"),
    ],
)
def test_a_corpus_that_cannot_train_is_explained(extracted, change, message):
    edit_manifest(extracted, change)
    with pytest.raises(TrainingError, match=message):
        booklens.fuse(extracted, plugins="unigram")


def test_missing_stale_and_mixed_features_name_the_mending_command(extracted, monkeypatch):
    monkeypatch.chdir(extracted)
    with pytest.raises(
        StoreError, match=r"missing for 120 books.*'booklens extract --plugins char5'"
    ):
        booklens.fuse(plugins="char5")
    Path("books/book-005.txt").write_text("A new ending.")
    command = "'booklens extract --plugins rnn --set rnn.dimensions=12'"
    with pytest.raises(StoreError, match=rf"out of date.*\(book-005\).*{command}"):
        booklens.fuse(plugins="rnn")
    booklens.extract(plugins="unigram", isolate=False)
    Path("few.csv").write_text("path\nbooks/book-001.txt")
    booklens.extract("few.csv", "unigram", max_sentences=3, isolate=False)
    with pytest.raises(StoreError, match=r"other options.*\(book-001\)"):
        booklens.fuse(plugins="unigram")


def test_a_model_is_written_over_an_earlier_one_and_nothing_else(extracted):
    stored_book = next(extracted.glob("booklens-store/**/*.h5"))
    for path in (extracted / "books.csv", extracted / "books" / "book-001.txt", stored_book):
        before = path.read_bytes()
        with pytest.raises(UsageError, match="is there already"):
            booklens.fuse(extracted, "svm-st", "bigram", out=path)
        assert path.read_bytes() == before
    for plugin in ("bigram", "unigram"):
        booklens.fuse(extracted, "svm-st", plugin, out=extracted / "model")
        assert booklens.load_model(extracted / "model").plugins == [plugin]
