import json

import numpy as np
import pytest

import booklens
from booklens.errors import UsageError
from booklens.fusion import tuning
from helpers import QUICK_GRU, edit_manifest, quick, read_csv

METHODS = [listing.name for listing in booklens.list_plugins().methods]


def number(row):
    return int(row["title"].split()[1])


def test_each_book_is_predicted_once_a_repeat_and_groups_stay_whole(extracted, tmp_path):
    edit_manifest(
        extracted,
        lambda row: {
            **row,
            "split": "test" if number(row) < 10 else "",
            "series": number(row) % 10,
        },
    )
    options = {"folds": 3, "repeats": 2, "group_by": "Series", "predictions": tmp_path / "p.csv"}
    results = booklens.evaluate(extracted, "svm-st,svm-mt", "bigram", **options)
    assert all(f"{result.method} gains over" in result.verdict for result in results)
    rows = read_csv(tmp_path / "p.csv")
    assert len({(row["id"], row["method"], row["repeat"]) for row in rows}) == len(rows) == 110 * 4
    assert len({(row["id"][-1], row["repeat"], row["fold"]) for row in rows}) == 10 * 2


@pytest.mark.slow
def test_on_shuffled_labels_every_method_is_at_chance(extracted):
    ratings = [row["rating"] for row in read_csv(extracted / "books.csv")]
    shuffled = np.random.default_rng(0).permutation(ratings)
    edit_manifest(extracted, lambda row: {**row, "rating": shuffled[number(row)]})
    options = {name: value for method in METHODS for name, value in quick(method).items()}
    results = booklens.evaluate(extracted, METHODS, folds=3, options=options)
    # The standard error of an AUC on 120 books is 0.053.
    assert {r.method: r.scores["auc"].value for r in results} == pytest.approx(
        dict.fromkeys(METHODS, 0.5), abs=0.16
    )
    assert not any(" gains over" in result.verdict for result in results)


def test_a_held_out_folds_labels_move_none_of_its_probabilities(extracted):
    edit_manifest(
        extracted, lambda row: {**row, "fold": number(row) % 4 + 1, "author": number(row) % 7}
    )
    (before,) = booklens.evaluate(extracted, options=QUICK_GRU)
    assert before.folds[0].tolist() == [at % 4 + 1 for at in range(120)]
    edit_manifest(
        extracted, lambda row: {**row, "rating": 1 + number(row) % 5} if row["fold"] == "1" else row
    )
    (after,) = booklens.evaluate(extracted, options=QUICK_GRU)
    moved = before.probabilities[0] != after.probabilities[0]
    assert moved.tolist() == [at % 4 > 0 for at in range(120)]
    for name, said in before.books.baselines.items():
        again = after.books.baselines[name].probability
        np.testing.assert_array_equal(said.probability[0, ::4], again[0, ::4])


def test_a_control_that_gives_the_label_away_leaves_no_gain(extracted):
    def with_clues(row):
        liked = float(row["rating"]) >= 3.5
        return {
            **row,
            "year": 1900 + 50 * liked + number(row) % 9,
            "author": f"{liked} {number(row) % 5}",
        }

    edit_manifest(extracted, with_clues)
    (result,) = booklens.evaluate(extracted, "svm-st", "unigram", controls="Year", group_by="none")
    assert list(result.baselines) == [
        "majority",
        "genre",
        "author and genre",
        "length",
        "year",
        "all together",
    ]
    assert (
        result.baselines["year"]["auc"].value
        == result.baselines["author and genre"]["auc"].value
        == 1
    )
    assert "gains nothing" in result.verdict
    (by_author,) = booklens.evaluate(extracted, "svm-st", "unigram")
    assert by_author.baselines["author and genre"] == by_author.baselines["genre"]


def test_a_model_for_each_genre_shows_where_the_signal_is(extracted, caplog):
    edit_manifest(
        extracted, lambda row: {**row, "genre": "haiku"} if number(row) in (0, 2) else row
    )
    (result,) = booklens.evaluate(extracted, "svm-st", "unigram", per_genre=True)
    auc = {genre: part.scores["auc"].value for genre, part in result.by_genre.items()}
    assert min(auc["adventure"], auc["romance"]) > 0.8 > auc["mystery"]
    assert "'haiku' has too few books" in caplog.text


@pytest.mark.slow
def test_the_command_compares_ablates_and_draws_a_learning_curve(extracted, cli):
    @booklens.register
    class Blank(booklens.Modality):
        name = "blank"

        def extract(self, book):
            return booklens.Vector({"one": 1})

    cli("extract", extracted, "--plugins", "blank", "--no-workers")
    command = ["evaluate", extracted, "--method", "svm-st,svm-mt", "--plugins", "bigram,blank"]
    command += ["--folds", 3, "--ablate", "--learning-curve", "2,1000", "--by-genre"]
    one_worker = {"LOKY_MAX_CPU_COUNT": "1"}  # the learning curve extracts openings
    first, second = json.loads(cli(*command, "--json", env=one_worker).stdout)
    assert first["ablation"]["bigram"]["intervals"]["auc"][0] > 0.2
    assert first["ablation"]["bigram"]["mcnemar_p"] < 0.001
    assert first["ablation"]["blank"]["auc"] == 0
    assert first["comparisons"][0]["auc"] == pytest.approx(first["auc"] - second["auc"])
    short, whole = first["learning_curve"]
    assert short["auc"] + 0.1 < whole["auc"] == first["auc"]
    printed = cli(*command, env=one_worker).stdout
    for expected in (
        "svm-st over svm-mt",
        "what each adds",
        "sentences read",
        "mystery",
        "length baseline",
    ):
        assert expected in printed


def test_it_says_when_a_corpus_fit_saw_the_held_out_text(extracted, caplog):
    booklens.evaluate(extracted, "svm-st", "unigram", folds=2)
    assert "saw the text" not in caplog.text
    booklens.evaluate(extracted, "svm-st", "rnn", folds=2, options=QUICK_GRU)
    assert "corpus fit of rnn saw the text" in caplog.text


def test_tuning_mends_a_bad_setting_without_the_test_books(extracted, monkeypatch):
    monkeypatch.setattr(tuning, "TRIALS", 2)
    options = {
        "genre-attention.learning_rate": 0,
        "genre-attention.fits": 1,
        "genre-attention.epochs": 6,
    }
    before = booklens.fuse(extracted, "genre-attention", "bigram", options=options, tune=True)
    assert before.model.method.hidden in (100, 200)
    tests = set(before.result.books.ids)
    edit_manifest(
        extracted, lambda row: {**row, "rating": 2} if f"book-{number(row):03}" in tests else row
    )
    after = booklens.fuse(extracted, "genre-attention", "bigram", options=options, tune=True)
    np.testing.assert_array_equal(after.result.probabilities, before.result.probabilities)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"methods": "bilinear"}, "two or more"),
        ({"ablate": True}, "two or more"),
        ({"group_by": "autor"}, "Unknown column 'autor'"),
        ({"controls": "year"}, "Unknown column 'year'"),
        ({"folds": 1}, "at least 2 folds"),
        ({"methods": "svm-st", "concat_genre": True}, "Unknown option of svm-st"),
    ],
)
def test_a_wrong_call_is_explained(extracted, arguments, message):
    with pytest.raises(UsageError, match=message):
        booklens.evaluate(extracted, plugins="unigram", **arguments)
