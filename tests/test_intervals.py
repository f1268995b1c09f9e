import json
import runpy
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, softmax
from scipy.stats import binom, spearmanr
from sklearn.metrics import roc_auc_score

from booklens.evaluation.exports import as_json
from booklens.evaluation.held_out import HeldOut
from booklens.evaluation.results import Result
from booklens.pages.explanation import plots
from booklens.plugin.method import Prediction
from booklens.scoring import measuring
from booklens.scoring.metrics import Estimate
from booklens.scoring.sample import NumberSample, Sample
from booklens.targets.binary import BinaryTarget
from booklens.targets.multiclass import MulticlassTarget
from booklens.targets.target import Observed

SIMULATION = runpy.run_path(Path(__file__).parents[1] / "benchmarks" / "interval_coverage.py")


def scored(labels, said, authors=None, folds=None, genres=None, **baselines):
    """The result of these predictions, which are for one split or else repeats by books."""
    labels, count = np.asarray(labels, np.int64), len(labels)
    said, folds = np.atleast_2d(said), None if folds is None else np.atleast_2d(folds)
    is_binary = said.ndim == 2 and labels.max() < 2
    held = HeldOut(
        list(map(str, range(count))),
        [""] * count if genres is None else list(map(str, genres)),
        Observed(labels, 3.0 + labels, labels),
        BinaryTarget() if is_binary else MulticlassTarget("period", list("abcd")),
        {"majority": Prediction(np.zeros_like(said))}
        | {name: Prediction(each[None]) for name, each in baselines.items()},
        folds=folds,
        clusters=None if authors is None else np.asarray(authors),
    )
    return Result("model", [], 0, held, said, 3 + said if is_binary else None, folds=folds)


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def width(estimate):
    return estimate.high - estimate.low


@pytest.mark.parametrize("books", [3, 8, 20])
def test_accuracy_is_covered_whatever_it_truly_is(books):
    labels = np.arange(books) % 2
    found = [
        scored(labels, 1.0 * np.where(np.arange(books) < right, labels, 1 - labels)).scores
        for right in range(books + 1)
    ]
    for truth in np.linspace(0.01, 0.99, 50):
        covered = [holds(each["accuracy"], truth) for each in found]
        assert binom.pmf(range(books + 1), books, truth) @ covered >= 0.95


def test_an_auc_of_noise_seldom_excludes_chance_with_three_liked_books():
    random, labels = np.random.default_rng(0), np.arange(60) < 3
    covered = [holds(scored(labels, random.random(60)).scores["auc"], 0.5) for _ in range(150)]
    assert np.mean(covered) >= 0.92


def test_a_perfect_score_of_a_few_books_is_uncertain():
    labels = np.arange(20) < 5
    scores = scored(labels, 0.1 + 0.8 * labels).scores
    for metric in ("auc", "accuracy", "weighted_f1", "average_precision"):
        assert scores[metric].low < 0.85 < scores[metric].value == scores[metric].high == 1


def test_many_books_get_the_usual_width_and_repeats_do_not_narrow_it():
    labels, said = np.ones(400), np.repeat([1.0, 0.0], [300, 100])
    for repeats in (1, 3):
        scores = scored(labels, [said] * repeats).scores
        found, half = scores["accuracy"], 1.96 * (0.75 * 0.25 / 400) ** 0.5
        assert (found.low, found.high) == pytest.approx((0.75 - half, 0.75 + half), abs=0.006)
        assert np.isnan(scores["auc"].value)


def test_copies_of_a_book_tell_no_more_than_the_book():
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 60)
    first, second = expit(random.normal(labels - 0.5, 1, (2, 60)))
    copied = np.repeat(np.arange(60), 8)
    once, rival = scored(labels, first), scored(labels, second)
    copies, rivals = (scored(labels[copied], each[copied], copied) for each in (first, second))
    for metric, estimate in once.scores.items():
        assert width(copies.scores[metric]) == pytest.approx(width(estimate), rel=0.2), metric
    alone, together = once.against(rival), copies.against(rivals)
    assert width(together.auc) == pytest.approx(width(alone.auc), rel=0.2)
    assert together.mcnemar_p == pytest.approx(alone.mcnemar_p)


def test_authors_cost_little_where_their_books_are_not_alike():
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 600)
    said = expit(random.normal(labels - 0.5))
    apart, by_author = scored(labels, said), scored(labels, said, np.arange(600) // 4)
    assert width(by_author.scores["auc"]) < 1.2 * width(apart.scores["auc"])


@pytest.mark.parametrize(("shift", "books"), [(0, 40), (0, 1000), (0.15, 40), (0.15, 1000)])
def test_the_calibration_error_is_covered(shift, books):
    random, covered = np.random.default_rng(0), []
    for _ in range(20):
        said = random.uniform(0.15, 1, books)
        result = scored(random.random(books) < said - shift, said)
        covered.append(holds(error := result.scores["calibration_error"], shift))
    assert sum(covered) >= 18
    assert (error.low > 0) == (shift > 0 and books > 40)


def share_without_the_fold(labels, folds, genres):
    same = np.equal.outer(genres, genres) & ~np.equal.outer(folds, folds)
    return same @ labels / same.sum(1)


@pytest.mark.parametrize(
    "folds", [np.arange(120), np.arange(120) // 10, np.arange(120) ** 2 // 3000]
)
def test_pooled_folds_leave_a_useless_baseline_at_chance(folds):
    labels = np.arange(120) % 2 if folds.max() > 20 else np.arange(120) // 10 % 2
    said = share_without_the_fold(labels, folds, np.zeros(120))
    assert roc_auc_score(labels, said) < 0.45
    scores = scored(labels, said, folds=folds, control=said).baselines["control"]
    assert scores["auc"].value == pytest.approx(0.5)
    assert all(scores[metric].high > 0.5 for metric in ("auc", "accuracy", "weighted_f1"))


@pytest.mark.parametrize("folds", [np.arange(240), np.arange(240) // 4 % 10])
def test_what_pooling_costs_a_baseline_is_no_gain_of_the_model(folds):
    random, genres = np.random.default_rng(0), np.arange(240) % 4
    labels = 1 * (random.random(240) < 0.2 + 0.2 * genres)
    baseline = share_without_the_fold(labels, folds, genres)
    result = scored(labels, 0.2 + 0.2 * genres, folds=folds, genres=genres, genre=baseline)
    best, gain = result.gain("auc")
    assert best == "genre"
    assert gain.low < 0 < gain.value - 0.02


def test_a_cross_validated_auc_above_chance_is_the_pooled_one():
    random, labels = np.random.default_rng(0), np.arange(90) % 2
    said = expit(random.normal(labels - 0.5, 1, (2, 90)))
    found = scored(labels, said, folds=random.integers(0, 5, (2, 90))).scores["auc"]
    assert found.value == pytest.approx(np.mean([roc_auc_score(labels, each) for each in said]))
    assert width(found) > 1.2 * width(scored(labels, said).scores["auc"])


@pytest.mark.parametrize(
    ("labels", "authors", "reason"),
    [
        ([0, 1, 1], None, "too few books were scored (3,"),
        (np.arange(12) % 2, None, "too few books were scored (12,"),
        (np.arange(80) < 4, None, "too few books are in the rarer class (4,"),
        (np.zeros(40), None, "too few books are in the rarer class (0,"),
        (np.arange(80) % 2, np.arange(80) % 8, "are by 4 authors"),
        (np.arange(80) % 2, np.maximum(np.arange(80), 49), "50 of the 80 books share an author"),
    ],
)
def test_too_few_books_give_no_verdict_anywhere(labels, authors, reason):
    result = scored(labels, 0.1 + 0.8 * np.array(labels), authors)
    result.ablation["bigram"] = result.against(scored(labels, np.full(len(labels), 0.6), authors))
    assert reason in result.verdict
    assert " gains" not in str(result)
    assert "No verdict on what bigram adds" in str(result)
    saved = json.loads(json.dumps(as_json(result), allow_nan=False))
    assert reason in saved["too_few"]
    for gain in (saved["gain"], saved["ablation"]["bigram"]):
        assert all(low is None or low <= 0 for low, _ in gain["intervals"].values())


def test_a_clear_gain_on_two_dozen_books_is_found():
    random, labels = np.random.default_rng(0), np.arange(24) % 2
    result = scored(labels, expit(random.normal(3 * labels - 1.5)))
    assert "model gains over" in result.verdict
    assert as_json(result)["too_few"] is None


def test_a_genres_interval_knows_its_authors():
    labels, authors = np.arange(80) % 2, np.r_[np.zeros(40, int), np.arange(1, 41)]
    parts = scored(labels, 0.1 + 0.8 * labels, authors, genres=authors > 0).by_genre
    assert parts["False"].scores["auc"].low < 0.5 < parts["True"].scores["auc"].low


def test_the_calibration_plots_bars_know_the_authors():
    said, happened = np.linspace(0, 1, 90), np.arange(90) // 10 % 2
    apart, alone, by_author = (
        plots.calibration(said, happened, "liked", clusters).svg
        for clusters in (None, np.arange(90), np.arange(90) // 10)
    )
    assert apart == alone != by_author


@settings(max_examples=60)
@given(st.integers(1, 25), st.integers(2, 4), st.integers(0, 25), st.integers(0, 2**32))
@pytest.mark.filterwarnings("error")
def test_any_interval_is_finite_and_holds_its_own_score(books, classes, folds, seed):
    random = np.random.default_rng(seed)
    labels = random.integers(0, classes + seed % 2, books)  # at times, a class that is new
    said = random.dirichlet(np.ones(classes), (2, books)).round(seed % 3)
    said = said[..., 1] if classes == 2 else said
    authors = random.integers(0, 1 + seed % 30, books)
    result = scored(labels, said, authors, random.integers(0, folds, (2, books)) if folds else None)
    difference = result.against(replace(result, probabilities=said[::-1]))
    gains = difference.auc, difference.weighted_f1, result.gain("auc")[1]
    for each in (*result.scores.values(), *gains):
        ends = [each.low - 1e-9, each.value, each.high + 1e-9]
        assert np.isnan(ends).all() or (np.isfinite(ends).all() and sorted(ends) == ends)
    assert 0 <= difference.mcnemar_p <= 1


def of_numbers(numbers, predicted, authors=None, folds=None, genres=()):
    authors = np.arange(len(numbers)) if authors is None else authors
    folds = None if folds is None else np.atleast_2d(folds)
    sample = NumberSample.of(numbers, authors, folds, list(map(str, genres)))
    return measuring.of_numbers(sample, np.atleast_2d(predicted))


def test_the_macro_f1_of_many_small_classes_is_covered_despite_its_bias():
    random, found = np.random.default_rng(0), []
    for _ in range(20):
        labels, guesses = random.integers(0, 70, (2, 120))
        predicted = np.where(random.random(120) < 0.6, labels, guesses)
        sample = Sample.of(labels, np.arange(120))
        found.append(measuring.of_classes(sample, np.eye(70)[predicted][None])["macro_f1"].estimate)
    assert np.mean([each.value for each in found]) < 0.55
    assert sum(holds(each, 0.6 + 0.4 / 70) for each in found) >= 18


def test_many_normal_numbers_get_the_textbook_intervals():
    random = np.random.default_rng(0)
    predicted = random.normal(size=4000)
    found = of_numbers(predicted + random.normal(size=4000), predicted)
    rho = found["spearman"].value
    errors = {
        "spearman": (1 - rho**2) * (1 + rho**2 / 2) ** 0.5,  # Bonett and Wright
        "r2": 2 * 0.5**0.5 * (1 - 0.5),  # Olkin and Finn
        "mse": 2**0.5,
    }
    for name, error in errors.items():
        assert width(found[name].estimate) == pytest.approx(3.92 * error / 4000**0.5, rel=0.12)


def test_copies_of_a_book_tell_no_more_of_a_number_than_the_book():
    numbers, noise = np.random.default_rng(0).normal(size=(2, 80))
    predicted, copied = (numbers + noise) / 2, np.repeat(np.arange(80), 8)
    copies = of_numbers(numbers[copied], predicted[copied], copied)
    for name, once in of_numbers(numbers, predicted).items():
        assert width(copies[name].estimate) == pytest.approx(width(once.estimate), rel=0.25), name


@pytest.mark.parametrize("unit", [1e-9, 1e12])
def test_intervals_and_gains_do_not_depend_on_the_unit(unit):
    numbers, *noise = np.random.default_rng(0).normal(size=(3, 50))
    plain, scaled = (
        [of_numbers(by * (numbers + 9), by * (numbers + 9 + each)) for each in noise]
        for by in (1, unit)
    )
    for name, factor in {"spearman": 1, "r2": 1, "mse": unit**2}.items():
        expected, found = (astuple(a[name].minus(b[name])) for a, b in (plain, scaled))
        assert np.divide(found, factor) == pytest.approx(expected)


def test_one_gross_outlier_widens_r2_and_leaves_spearman():
    years, noise = 30 * np.random.default_rng(0).normal(size=(2, 200))
    predicted = 1860 + 0.8 * (years + noise / 2)
    clean, dirty = (of_numbers(np.r_[first, 1860 + years[1:]], predicted) for first in (1860, -560))
    assert astuple(dirty["spearman"].estimate) == pytest.approx(
        astuple(clean["spearman"].estimate), abs=0.03
    )
    r2 = dirty["r2"].estimate
    assert -0.5 < r2.low < r2.value < 0.1 < 0.6 < r2.high


FOLDS = {"a book": np.arange(240), "an author": np.arange(240) // 4, "many": np.arange(240) // 48}


@pytest.mark.parametrize("each_fold", FOLDS)
@pytest.mark.parametrize("seed", range(3))
def test_pooling_gives_a_useless_model_no_gain_over_the_mean(each_fold, seed):
    random, folds, authors = np.random.default_rng(seed), FOLDS[each_fold], np.arange(240) // 4
    numbers = np.exp(2 * random.normal(size=60))[authors]
    mean = share_without_the_fold(numbers, folds, np.zeros(240))[np.searchsorted(folds, folds)]
    baseline = of_numbers(numbers, mean, authors, folds)
    assert baseline["spearman"].value == 0 > baseline["r2"].value
    constant = of_numbers(numbers, np.full(240, numbers.mean()), authors, folds)
    for name in ("spearman", "r2"):
        assert constant[name].minus(baseline[name]).low <= 0


@pytest.mark.parametrize("each_fold", FOLDS)
def test_what_pooling_costs_the_genres_means_is_no_gain_of_the_model(each_fold):
    random, folds, authors = np.random.default_rng(0), FOLDS[each_fold], np.arange(240) // 4
    genres = authors % 3
    numbers = genres + random.normal(size=240)
    means = share_without_the_fold(numbers, folds, genres)
    clusters = folds if each_fold == "a book" else authors
    model, baseline = (
        of_numbers(numbers, each, clusters, folds, genres) for each in (genres, means)
    )
    assert baseline["spearman"].value == pytest.approx(spearmanr(numbers, means).statistic)
    for name in ("spearman", "r2"):
        gain = model[name].minus(baseline[name])
        assert gain.low < 0 < gain.value


@pytest.mark.parametrize(
    ("numbers", "authors", "reason"),
    [
        (np.arange(9), np.arange(9), "too few books were scored (9,"),
        (np.full(40, 1900), np.arange(40), "too few books have a value other than 1900 (0,"),
        (np.maximum(np.arange(40), 36), np.arange(40), "a value other than 36 (3,"),
        (np.maximum(np.arange(40), 31), np.arange(40) // 4, "other than 31 are by 2 authors"),
        (np.arange(40), np.arange(40) % 4, "the books are by 4 authors"),
        (np.arange(40), np.maximum(np.arange(40), 29), "30 of the 40 books share an author"),
    ],
)
def test_too_few_numbers_are_named_without_classes(numbers, authors, reason):
    assert reason in NumberSample.of(1.0 * numbers, authors).too_few


def test_numbers_that_are_all_different_are_not_too_few():
    assert not NumberSample.of(np.arange(15.0), np.arange(15) % 5).too_few


@settings(max_examples=100)
@given(st.integers(1, 25), st.integers(0, 25), st.integers(0, 2**32))
@pytest.mark.filterwarnings("error")
def test_any_interval_of_numbers_is_finite_and_holds_its_own_score(books, folds, seed):
    random = np.random.default_rng(seed)
    numbers, *noise = random.standard_cauchy((5, books)).round(seed % 3 - 1)
    predicted = numbers * (seed % 2) + np.reshape(noise, (2, 2, books)) * (seed % 5 > 0)
    authors = random.integers(0, 1 + seed % 29, books)
    folds = random.integers(0, folds, (2, books)) if folds else None
    first, second = (of_numbers(numbers, each, authors, folds) for each in predicted)
    for name, greatest in {"spearman": 1 + 1e-9, "r2": 1, "mse": np.inf}.items():
        if name != "mse" and not np.ptp(numbers):
            assert np.isnan(first[name].value)
            continue
        assert first[name].estimate.high <= greatest
        for each in (first[name].estimate, first[name].minus(second[name])):
            assert -np.inf < each.low - 1e-9 <= each.value <= each.high + 1e-9 < np.inf


@pytest.mark.parametrize(
    ("numbers", "text"),
    [
        ((0.7731, 0.709, 0.826), "0.773 (0.709-0.826)"),
        ((-0.012, -0.25, 0.1), "-0.012 (-0.250 to 0.100)"),
        ((40123.4, 9000.1, 250000.9), "40123 (9000-250001)"),
        ((2.5e12, 1e12, 9e12), "2.50e+12 (1.00e+12-9.00e+12)"),
        ((2e-6, 1e-6, 4e-6), "2.00e-06 (1.00e-06 to 4.00e-06)"),
    ],
)
def test_an_estimate_is_legible_in_any_unit(numbers, text):
    assert str(Estimate(*numbers)) == text


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [
        "80 books, 95/5, no signal",
        "12 authors of 8, no signal",
        "one author of 40 in 120",
        "5 folds, 100 books, 95/5, no signal",
        "5 folds, 20 authors of 6, no signal",
        "10 classes, Zipf, uneven authors",
        "80% zeros, uneven authors",
        "normal, 5 folds, 20 authors of 6, no signal",
    ],
)
def test_simulated_intervals_hold_their_level(case):
    cases = SIMULATION["TWO_CLASSES"] | SIMULATION["CLASSES"] | SIMULATION["NUMBERS"]
    found = SIMULATION["coverage"](cases[case], 150)
    assert found.pop("gains") <= 0.05
    assert found.pop("mcnemar", 0) <= 0.09
    assert found.pop("width") < (0.75 if "auc" in found else 1.2)
    assert found.pop("average_precision", 1) >= 0.85  # with even classes, of half the runs only
    assert min(found.values()) >= 0.9, found


@pytest.mark.slow
@pytest.mark.parametrize(("books_each", "liked"), [(1, 0.05), (6, 0.5)])
def test_evaluate_finds_nothing_in_random_labels(books_each, liked):
    found = SIMULATION["through_evaluate"](np.arange(120) // books_each, liked, 20)
    assert found["model's interval excludes 0.5"] <= 0.1
    assert found["control's interval excludes 0.5"] <= 0.1
    assert found["gains"] <= 0.05


def test_many_small_classes_get_a_verdict_and_noise_seldom_gains():
    random, labels = np.random.default_rng(0), np.arange(60) % 20

    def gains(signal):
        model, rival = (
            softmax(random.normal(size=(60, 20)) + s * np.eye(20)[labels], 1) for s in (signal, 0)
        )
        result = scored(labels, model[None], rival=rival)
        assert not result.books.sample.too_few
        return result.gain("auc")[1].low > 0

    assert gains(2)
    assert np.mean([gains(0) for _ in range(40)]) <= 0.05
