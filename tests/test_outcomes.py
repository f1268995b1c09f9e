"""Named classes and numbers as outcomes, from the manifest to the predictions."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import booklens
from booklens.errors import BooklensError, PluginError
from booklens.targets.numbers import log_unit_for
from booklens.targets.regression import RegressionTarget
from helpers import edit_manifest, made_up_words, slow, write_corpus

PERIODS = {"adventure": "Early", "mystery": "Middle", "romance": "Late"}


@pytest.fixture(scope="module")
def study(extracted_once, tmp_path_factory):
    """No genres. The period and the year follow the subject, and the sales the rating."""
    folder = shutil.copytree(extracted_once, tmp_path_factory.mktemp("study") / "corpus")
    random = np.random.default_rng(0)

    def outcomes(row):
        rating, period = float(row["rating"]), PERIODS[row["genre"]]
        return {
            "path": row["path"],
            "period": period if random.random() < 0.7 else f" {period.upper()}",
            "year": 1800 + 40 * list(PERIODS).index(row["genre"]) + random.integers(20),
            "sales": int(10 ** (2 * rating - 4)),
            "sex": "m" if rating > 3.5 else "f",
            "Bestseller": "yes" if rating > 3.6 else "no",
            "stars": rating,
        }

    edit_manifest(folder, outcomes)
    return folder


@pytest.fixture
def own(study, tmp_path):
    return shutil.copytree(study, tmp_path / "own")


def evaluated(cli, corpus, *arguments):
    """The JSON, and the predictions file."""
    file = cli.folder / "predictions.csv"
    arguments = corpus, "--plugins", "unigram,bigram", "--folds", 3, *arguments
    (said,) = json.loads(cli("evaluate", *arguments, "--predictions", file, "--json").stdout)
    return said, pd.read_csv(file)


@pytest.mark.parametrize(
    ("column", "classes"), [("period", ["Early", "Late", "Middle"]), ("sex", ["f", "m"])]
)
def test_words_are_classes(study, cli, column, classes):
    said, rows = evaluated(cli, study, "--target", column)
    assert said["target"] == column
    assert said["accuracy"] == pytest.approx((rows.true == rows.predicted).mean())
    assert said["accuracy"] > 0.7
    assert said["macro_f1"] == pytest.approx(
        metrics.f1_score(rows.true, rows.predicted, average="macro")
    )
    confusion = pd.DataFrame(said["confusion"]).T
    assert list(confusion.index) == list(confusion.columns) == classes
    assert (confusion.to_numpy() == metrics.confusion_matrix(rows.true, rows.predicted)).all()
    table = rows[[f"probability_{name}" for name in classes]].to_numpy()
    np.testing.assert_allclose(table.sum(1), 1, atol=1e-6)
    assert list(np.take(classes, table.argmax(1))) == list(rows.predicted)
    assert not any("genre" in name for name in said["baselines"])


def test_numbers_are_a_regression(study, cli):
    said, rows = evaluated(cli, study, "--target", "year", "--ablate", "--control", "stars")
    assert said["spearman"] == pytest.approx(scipy.stats.spearmanr(rows.true, rows.predicted)[0])
    assert said["r2"] == pytest.approx(metrics.r2_score(rows.true, rows.predicted))
    assert said["mse"] == pytest.approx(metrics.mean_squared_error(rows.true, rows.predicted))
    assert said["intervals"]["r2"][0] > 0.7
    covered = rows.true.between(rows.predicted_low, rows.predicted_high).mean()
    assert said["interval_coverage"] == pytest.approx(covered)
    assert covered > 0.85
    assert list(said["baselines"]) == ["mean", "length", "stars", "all together"]
    best = max(each["spearman"] for each in said["baselines"].values())
    assert said["gain"]["spearman"] == pytest.approx(said["spearman"] - best)
    assert f"Spearman {said['gain']['spearman']:+.3f}" in said["verdict"]
    assert {"spearman", "r2"} <= set(said["ablation"]["bigram"])


def test_a_skewed_number_is_scored_on_a_log_scale_and_predicted_in_its_own(study, cli):
    said, rows = evaluated(cli, study, "--target", "sales")
    assert said["scale"] == "log"
    assert said["r2"] == pytest.approx(metrics.r2_score(*np.log1p([rows.true, rows.predicted])))
    assert said["r2"] > 0.4
    assert 0.5 < rows.predicted.median() / rows.true.median() < 2
    assert rows.predicted_low.min() >= 0


@pytest.mark.parametrize(
    ("draw", "unit"),
    [
        (lambda r: r.lognormal(8, 2, 300).round(), 1),
        (lambda r: r.lognormal(8, 2, 300).round() * (r.random(300) < 0.3), 1),
        (lambda r: 0.001 + r.lognormal(-5, 2, 300), 0.001),
        (lambda r: r.normal(3.8, 0.3, 300), None),
        (lambda r: np.append(r.integers(1800, 1920, 299), -560.0), None),
        (lambda r: np.append(r.integers(1800, 1920, 299), 19_045.0), None),
        (lambda r: np.zeros(300), None),
    ],
    ids=["sales", "mostly none", "shares", "ratings", "an ancient book", "a typo", "constant"],
)
def test_only_a_long_upper_tail_gets_a_log_scale(draw, unit):
    assert log_unit_for(draw(np.random.default_rng(0))) == unit


@given(st.lists(st.floats(-1e12, 1e12), min_size=1), st.sampled_from([1, 0.01, None]))
def test_a_scale_keeps_the_order_and_can_be_undone(numbers, unit):
    target, numbers = RegressionTarget("x", 0, unit), np.sort(numbers)
    assert (np.diff(target.scaled(numbers)) >= 0).all()
    np.testing.assert_allclose(target.unscaled(target.scaled(numbers)), numbers, 1e-9, 1e-12)


@pytest.mark.parametrize("column", [slow("period"), "sales"])
def test_a_saved_model_says_what_fuse_said_and_is_explained(study, cli, tmp_path, column):
    model, scored = tmp_path / "m.booklens", tmp_path / "test.csv"
    arguments = "--plugins", "unigram,bigram", "--out", model, "--predictions", scored
    printed = cli("fuse", study, "--target", column, *arguments).stdout
    row = pd.read_csv(scored).iloc[0]
    verdicts = booklens.predict([study / "books" / f"{row.id}.txt", study / "books.csv"], model)
    expected = row.predicted if column == "period" else pytest.approx(row.predicted, rel=1e-4)
    assert verdicts[0].predicted == expected
    frame = verdicts.to_frame()
    assert frame["probability" if column == "period" else "predicted"].is_monotonic_decreasing
    plots = booklens.explain(model, study, out=tmp_path / "page.html")
    assert ("predicted-against-true.svg" in [plot.name for plot in plots]) == (column == "sales")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert {"period": "for “Middle”", "sales": "for “higher sales”"}[column] in page
    for text in (printed, str(verdicts), page):
        assert "liked" not in text
        assert "genre baseline" not in text


def test_the_rating_is_cut_unless_the_threshold_is_none(study):
    def target(**arguments):
        return booklens.fuse(study, "svm-st", "unigram", target="stars", **arguments).model.target

    assert str(target()) == "stars at least 3.5"
    assert target(threshold=" None").kind == "regression"


def test_a_label_is_called_by_its_own_header(study):
    corpus = booklens.Corpus(study, {"label": "Bestseller"})
    fusion = booklens.fuse(corpus, plugins="unigram")
    verdicts = booklens.predict(study / "books" / "book-001.txt", fusion.path)
    for text in (str(fusion), str(verdicts)):
        assert "Outcome: bestseller: yes" in text
        assert "liked" not in text


def test_an_author_is_told_from_their_other_books(tmp_path, caplog):
    names = ["Austen, Jane, 1775-1817", "JANE AUSTEN", "Mark Twain", "Mark Twain", "Ouida"]
    authors = [*names * 8, "Once Only", "Anonymous"]
    habits = [f"{'dear ' * ('usten' in a.lower())}{'raft ' * ('Twain' in a)}" * 30 for a in authors]
    texts = [f"{made_up_words(600, at)} {habit}" for at, habit in enumerate(habits)]
    corpus = write_corpus(tmp_path / "corpus", texts, [{"author": name} for name in authors])
    (result,) = booklens.evaluate(corpus, target="author", folds=3, all_books=True)
    assert len(result.books.target.classes) == 3
    assert len(result.books.ids) == 40
    assert "'Once Only'" in caplog.text
    assert result.scores["accuracy"].value > 0.9
    assert not any("author" in name for name in result.baselines)
    assert result.baselines["all together"]["accuracy"].value < 0.8
    fusion = booklens.fuse(corpus, target="author")
    assert fusion.result.books.authorship.new == 0
    booklens.explain(fusion.path, corpus, out=tmp_path / "page.html")
    assert f"On the {len(fusion.result.books.ids)} books" in (tmp_path / "page.html").read_text(
        "utf-8"
    )


def test_a_class_that_only_test_books_have_is_missed_and_keeps_its_name(own, tmp_path):
    def mark(row):
        number = int(row["path"][-7:-4])
        period = "Modern" if number < 4 else row["period"]
        return {**row, "period": period, "split": "test" if number < 30 else "train"}

    edit_manifest(own, mark)
    fusion = booklens.fuse(
        own, "svm-st", "unigram", target="period", predictions=tmp_path / "p.csv"
    )
    assert sum(fusion.result.diagnostics["confusion"]["Modern"].values()) == 4
    assert fusion.result.scores["accuracy"].value == pytest.approx(26 / 30)
    assert (pd.read_csv(tmp_path / "p.csv").true == "Modern").sum() == 4


class Logistic(booklens.Method):
    """Written for a contract that knew no regression."""

    name = "logistic"

    def fit(self, inputs, outcomes, seed):
        model = LogisticRegression(C=100).fit(inputs["unigram"].values, outcomes.labels)
        self.state = {"weights": model.coef_.T}

    def predict(self, inputs, genres):
        logits = inputs["unigram"].values @ self.state["weights"]
        if logits.shape[1] == 1:
            return booklens.Prediction(scipy.special.expit(logits[:, 0]))
        return booklens.Prediction(scipy.special.softmax(logits, 1))


class Coin(Logistic):
    name = "coin"

    def predict(self, inputs, genres):
        return booklens.Prediction(np.full(len(genres), 0.5))


def test_a_plugins_method_serves_classes_and_refuses_numbers_before_any_work(study, tmp_path):
    (result,) = booklens.evaluate(study, Logistic, "unigram", target="period", folds=2)
    assert result.scores["macro_f1"].value > 0.9
    with pytest.raises(BooklensError, match=r"logistic cannot predict year.*can: genre-kernel"):
        booklens.evaluate(study, Logistic, target="year", store=tmp_path / "empty")
    with pytest.raises(BooklensError, match="elastic-net predicts a number"):
        booklens.evaluate(study, "elastic-net", target="sex", store=tmp_path / "empty")
    with pytest.raises(PluginError, match="For 3 classes"):
        booklens.evaluate(study, Coin, "unigram", target="period", folds=2)


@pytest.mark.parametrize(
    ("cells", "arguments", "message"),
    [
        (lambda n: n + 1800 if n != 7 else "c. 1850", {}, "book-007 has 'c. 1850'"),
        (lambda n: ["yes", "no"][n % 2] if n != 7 else "yse", {}, "book-007 has 'yse'"),
        (lambda n: f"name {n}", {}, "No two books have the same x"),
        (lambda n: 1900, {}, "nothing to learn"),
        (lambda n: "prose", {}, "needs two classes"),
        (lambda n: n, {"controls": "x"}, "is the outcome itself"),
        (lambda n: "abc"[n % 3], {"group_by": "x"}, "would hide"),
        (lambda n: "abc"[n % 3], {"threshold": "median"}, "should hold yes or no, or numbers"),
    ],
)
def test_a_column_that_is_no_outcome_is_explained(own, cells, arguments, message):
    edit_manifest(own, lambda row: {**row, "x": cells(int(row["path"][-7:-4]))})
    with pytest.raises(BooklensError, match=message):
        booklens.evaluate(own, plugins="unigram", target="x", all_books=True, **arguments)


def test_other_classes_under_the_header_label_get_the_way_to_predict_them(own):
    edit_manifest(own, lambda row: {**row, "label": row["period"]})
    with pytest.raises(BooklensError, match="call the column 'class' and give --target class"):
        booklens.Corpus(own)


def test_dates_are_predicted_as_years(own):
    edit_manifest(own, lambda row: {**row, "published": f"{row['year']}-07-02"})
    (result,) = booklens.evaluate(own, "svm-st", "unigram", target="published", folds=2)
    assert result.scores["spearman"].value > 0.8
    assert 1800 < result.books.ratings.min() < result.books.ratings.max() < 1901
