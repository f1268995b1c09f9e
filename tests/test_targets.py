import numpy as np
import pytest

import booklens
from booklens.errors import BooklensError, TrainingError
from helpers import edit_manifest, quick, read_csv, slow


@pytest.mark.parametrize(
    "method",
    ["genre-kernel", "gru-mt", *map(slow, ["svm-st", "svm-mt", "genre-attention", "cover-mt"])],
)
def test_the_genre_as_target(extracted, tmp_path, method):
    options = {"rnn.chunk": 8} if method.startswith("gru") else quick(method)
    fusion = booklens.fuse(
        extracted, method, target="Genre", options=options, predictions=tmp_path / "p.csv"
    )
    assert fusion.result.scores["weighted_f1"].value > 0.9
    assert list(fusion.result.baselines) == ["majority", "length", "all together"]
    row = read_csv(tmp_path / "p.csv")[0]
    (verdict,) = booklens.predict(extracted / "books" / f"{row['id']}.txt", fusion.path)
    assert verdict.predicted == row["predicted"] in ("adventure", "mystery", "romance")
    assert verdict.probability == pytest.approx(float(row["probability"]), abs=1e-5)


def test_the_genre_as_target_is_no_input(extracted):
    shuffled = iter(np.random.default_rng(0).choice(["a", "b", "c"], 120))
    edit_manifest(extracted, lambda row: {**row, "genre": next(shuffled)})
    (result,) = booklens.evaluate(extracted, plugins="unigram", target="genre", folds=2)
    assert result.scores["auc"].value < 0.62


@pytest.fixture
def with_outcomes(extracted):
    def more(row):
        rating = float(row["rating"])
        return {**row, "sales": round(10**rating), "Prize won": "Yes" if rating > 4 else "no"}

    edit_manifest(extracted, more)
    return extracted


@pytest.mark.parametrize(("threshold", "share"), [slow("median", 0.5), ("top:20%", 0.2)])
def test_a_threshold_is_worked_out_on_the_training_books(with_outcomes, threshold, share):
    def model():
        return booklens.fuse(
            with_outcomes, "svm-st", "bigram", target="sales", threshold=threshold
        ).model

    before = model()
    train = [record for record in booklens.Corpus(with_outcomes) if not record.is_test]
    sales = np.array([int(record.columns["sales"]) for record in train])
    assert np.mean(sales >= before.target.cut) == pytest.approx(share, abs=0.03)
    ids = tuple(f"{record.id}.txt" for record in train)
    edit_manifest(
        with_outcomes, lambda row: row if row["path"].endswith(ids) else {**row, "sales": 10**9}
    )
    assert model().target == before.target


def test_a_rare_outcome_is_named_and_gets_average_precision(with_outcomes, cli):
    printed = cli(
        "fuse", with_outcomes, "--method", "svm-st", "--plugins", "bigram", "--target", "prize won"
    ).stdout
    assert "Outcome: prize won: yes" in printed
    assert "average precision" in printed


def test_the_rating_is_predicted_beside_the_mean(extracted):
    fusion = booklens.fuse(extracted, "elastic-net", "bigram")
    result = fusion.result
    assert result.scores["mse"].high < result.baselines["majority"]["mse"].value
    assert result.scores["mse"].value == pytest.approx(
        np.mean((result.ratings[0] - result.books.ratings) ** 2)
    )
    (verdict,) = booklens.predict(extracted / "books" / f"{result.books.ids[0]}.txt", fusion.path)
    assert verdict.rating == pytest.approx(result.ratings[0, 0], abs=1e-5)


def test_ratings_do_not_train_where_the_label_is_no_cut_of_them(extracted):
    edit_manifest(extracted, lambda row: {**row, "label": int(row["title"][-1]) % 2})
    with pytest.raises(TrainingError, match="--target rating"):
        booklens.fuse(extracted, "elastic-net", "unigram")
    assert (
        booklens.fuse(extracted, "elastic-net", "bigram", target="rating")
        .result.scores["auc"]
        .value
        > 0.8
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "sale"}, "Did you mean 'sales'"),
        ({"target": "sales", "threshold": "most"}, "A threshold is a number"),
        ({"target": "sales", "threshold": 1}, "needs two classes"),
        ({"target": "title", "threshold": 1}, "has .Book "),
        ({"threshold": 4}, "Name a numeric column"),
    ],
)
def test_a_wrong_target_is_explained(with_outcomes, arguments, message):
    with pytest.raises(BooklensError, match=message):
        booklens.fuse(with_outcomes, "svm-st", "unigram", **arguments)
