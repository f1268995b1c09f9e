"""Each score with its interval. Predictions are repeats by books, and scores means over repeats."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy

from booklens.arrays import Array
from booklens.scoring import classification, pooling, regression
from booklens.scoring.influence import Score, averaged, of_mean
from booklens.scoring.intervals import Measured, Z, design_effect, gamma, student, wilson
from booklens.scoring.metrics import Estimate, decide
from booklens.scoring.sample import Sample, effective_count

_UNDEFINED = Measured.certain(np.nan)

# In a cross-validation each book helps to predict the others. The noise of a pair of books then
# counts twice, once in the fold of each, which doubles the variance of a score at chance.
_CROSS_VALIDATED = 2
_CROSS_VALIDATED_RATING = 1.25  # most of a squared error is the rating's own noise
_CROSS_VALIDATED_MSE = 1.5  # more of it is the model's, where that is fitted to the number
_CROSS_VALIDATED_MCNEMAR = 1.5  # a small change in a probability seldom changes the class
_HEAVY_TAILS = 2  # what errors that are not normal may do to the variance of their mean square


class _Size(NamedTuple):
    """The sample size behind a score from 0 to 1.

    Attributes:
        books: a share of so many independent books varies as the score does.
        step: the least by which the score can change.
        worst, dof: from `Sample.design`.
    """

    books: float
    step: float
    worst: float
    dof: float

    @classmethod
    def of(cls, sample: Sample, counted: Array | None = None) -> "_Size":
        """For a share of all the books, or of those in a mask."""
        counted = np.ones(len(sample.labels), bool) if counted is None else counted
        return cls(counted.sum(), 1 / counted.sum(), *sample.design(counted))


def of_classes(sample: Sample, tables: Array) -> dict[str, Measured]:
    """The scores of probabilities that are repeats by books by classes."""
    predicted, size = np.array([decide(table) for table in tables]), _Size.of(sample)
    f1, accuracy = (
        _proportion(sample, averaged(metric(sample.labels, each) for each in predicted), size)
        for metric in (classification.weighted_f1, classification.accuracy)
    )
    macro_f1, auc = _macro_f1(sample, predicted), _auc(sample, tables)
    return {"weighted_f1": f1, "macro_f1": macro_f1, "accuracy": accuracy, "auc": auc}


def of_two_classes(sample: Sample, tables: Array) -> dict[str, Measured]:
    """Those of `of_classes`, the rarer class's average precision, and the calibration error."""
    positive, probabilities = sample.labels == 1, tables[..., 1]
    return of_classes(sample, tables) | {
        "average_precision": _average_precision(sample, positive, probabilities),
        "calibration_error": _calibration_error(sample, positive, probabilities),
    }


def of_numbers(sample: Sample, predicted: Array) -> dict[str, Measured]:
    """The scores of a regression. Only the MSE is defined if the true numbers are all equal."""
    varies, predicted = np.ptp(sample.labels) > 0, predicted.astype(np.float64)
    return {
        "spearman": _spearman(sample, predicted) if varies else _UNDEFINED,
        "r2": _r2(sample, predicted) if varies else _UNDEFINED,
        "mse": _mse(sample, predicted),
    }


def of_ratings(sample: Sample, ratings: Array, predicted: Array) -> Measured:
    """The mean squared error over the books that have a rating, whose errors have light tails."""
    if not (known := np.isfinite(ratings)).any():
        return _UNDEFINED
    score = averaged(regression.mse(ratings[known], each[known]) for each in predicted)
    if not (value := score.value) > 0:
        return Measured.certain(value)
    by_book = np.zeros(len(ratings))
    by_book[known] = score.influence
    influence, shape = sample.totals(by_book), known.sum() / 2  # the shape for normal errors
    worst, dof = sample.design(known)
    effect = design_effect(influence @ influence * shape / value**2, 1, _HEAVY_TAILS * worst, dof)
    effect *= 1 if sample.folds is None else _CROSS_VALIDATED_RATING
    low, high = gamma(value, max(shape / effect, 0.5))
    return Measured(value, value, value - low, high - value, influence, dof)


def of_share(happened: Array, clusters: Array) -> Estimate:
    """The share of the books of which something is true."""
    sample, score = Sample.of(happened, clusters), Score(float(happened.mean()), of_mean(happened))
    return _proportion(sample, score, _Size.of(sample)).estimate


def mcnemar(sample: Sample, first: Array, second: Array) -> float:
    """The two-sided p-value that two sets of predicted classes are right equally often.

    It is the exact test, on counts that are divided by the design effect.
    """
    ahead = 1.0 * (first == sample.labels) - (second == sample.labels)
    fewer, more = sorted([(ahead > 0).sum(), (ahead < 0).sum()])
    if fewer == more:
        return 1.0
    effect = max((sample.totals(ahead) ** 2).sum() / (fewer + more), 1)
    effect *= 1 if sample.folds is None else _CROSS_VALIDATED_MCNEMAR
    return float(min(2 * scipy.special.betainc(more / effect, fewer / effect + 1, 0.5), 1))


def _proportion(sample: Sample, score: Score, size: _Size) -> Measured:
    """Wilson's interval. After a cross-validation its upper end starts from chance at least."""
    value, influence = score.value, sample.totals(score.influence)
    observed, expected = 4 * size.books * float(influence @ influence), 4 * value * (1 - value)
    effect = design_effect(observed, expected, size.worst, size.dof)
    books, step, unpooled = size.books / effect, size.step * effect, value
    if sample.folds is not None:
        unpooled = max(value, score.chance)
        # Less than double where the score cannot be near a half, as less of it is then noise.
        nearest = np.clip(0.5, *wilson(value, books / _CROSS_VALIDATED, step))
        books /= 1 + (_CROSS_VALIDATED - 1) * 4 * nearest * (1 - nearest)
    low, high = wilson(value, books, step)[0], wilson(unpooled, books, step)[1]
    return Measured(value, unpooled, value - low, high - unpooled, influence, size.dof)


def _unpooled(
    sample: Sample,
    predictions: Array,
    score: Score,
    within: Callable[[Sample, Array, Array], float],
) -> Score:
    """Corrects a cross-validated score by `within`, which gives it without the bias of pooling.

    The value is raised as far as chance at most. `chance` becomes the unbiased score if that is
    higher, since an interval's upper end starts from there.
    """
    if sample.folds is None:
        return score
    repeats = zip(predictions, sample.folds, strict=True)
    unpooled = float(np.mean([within(sample, *each) for each in repeats]))
    value = max(score.value, min(unpooled, score.chance))
    return Score(value, score.influence, max(unpooled, score.chance))


def _macro_f1(sample: Sample, predicted: Array) -> Measured:
    """Small classes make it vary more than accuracy does, and bias it downwards."""
    score = averaged(classification.macro_f1(sample.labels, each) for each in predicted)
    sizes, unions = [], []
    for each in predicted:
        support, called, hits = classification.class_counts(sample.labels, each)
        occurs = support + called > 0
        sizes.append(occurs.sum() / np.mean(2 / (support + called)[occurs]))
        unions.append(np.mean(1 / (support + called - hits)[occurs]))
    books = float(np.mean(sizes))
    found = _proportion(sample, score, _Size(books, 1 / books, *sample.design()))
    # F1 is a concave function of the Jaccard index, which is a share of a class's union.
    jaccard = score.value / (2 - score.value)
    bias = 2 * jaccard * (1 - jaccard) / (1 + jaccard) ** 3 * float(np.mean(unions))
    return replace(found, above=min(found.above + bias, 1 - found.unpooled))


def _auc(sample: Sample, tables: Array) -> Measured:
    labels = sample.labels
    score = averaged(classification.auc(labels, table) for table in tables)
    if np.isnan(score.value) or not np.ptp(tables, axis=1).any():
        return Measured.certain(score.value)
    score = _unpooled(sample, tables, score, pooling.auc)
    classes, counts = np.unique(labels, return_counts=True)
    pairs = counts * (len(labels) - counts)
    # Mann and Whitney's variance at chance, (n + 1) / 12 pairs, is that of a share of these books.
    each = 3 * pairs / (len(labels) + 1)
    if len(classes) == 2:
        books, smallest = each[0], counts.min()
        worst, dof = sample.design(labels == classes[0], labels == classes[1])
    else:
        books = (1 - 1 / len(classes)) / ((counts / len(labels)) ** 2 / each).sum()
        smallest, (worst, dof) = len(labels), sample.design()
    # A nearly perfect AUC may hide books that it would get quite wrong, and then varies as much as
    # a share of its smaller class (Birnbaum and Klose).
    expected = 4 * score.value * (1 - score.value)
    worst *= expected + (1 - expected) * max(books / smallest, 1)
    return _proportion(sample, score, _Size(books, 1 / pairs.max(), worst, dof))


def _average_precision(sample: Sample, positive: Array, probabilities: Array) -> Measured:
    rare, scores = (
        (~positive, -probabilities) if positive.mean() > 0.5 else (positive, probabilities)
    )
    if not rare.any():
        return _UNDEFINED
    score = averaged(classification.average_precision(rare, each) for each in scores)
    return _proportion(sample, score, _Size.of(sample, rare))


def _calibration_error(sample: Sample, positive: Array, probabilities: Array) -> Measured:
    """Noise only adds to a sum of gaps, so the interval reaches further down than up."""
    count, (worst, dof), margins = len(positive), sample.design(), []
    for probability in probabilities:
        bins, residuals = classification.calibration_bins(probability), probability - positive
        by_book = of_mean(residuals)
        observed, expected = (each @ each for each in (sample.totals(by_book), by_book))
        effect = design_effect(4 * count * observed, 4 * count * expected, worst, dof)
        by_bin = np.array([sample.totals(each) for each in of_mean(bins * residuals[:, None]).T])
        if_calibrated = effect * (probability * (1 - probability)) @ bins / count**2
        variances = np.maximum((by_bin**2).sum(1), if_calibrated)
        # The mean and the spread of a sum of half-normal gaps; 2.4 spreads, since it is skewed.
        spread = np.sqrt((1 - 2 / np.pi) * variances.sum())
        noise = np.sqrt(2 / np.pi * variances).sum() + 2.4 * spread
        unseen = Z**2 / 2 * effect / count  # as in Wilson's interval, for errors that none showed
        margins.append((noise + unseen, unseen + np.sqrt(Z**2 * variances.sum() + unseen**2)))
    score = averaged(classification.calibration_error(positive, each) for each in probabilities)
    value, (below, above) = score.value, np.mean(margins, 0).tolist()
    influence = sample.totals(score.influence)
    return Measured(value, value, min(below, value), min(above, 1 - value), influence, dof)


def _spearman(sample: Sample, predicted: Array) -> Measured:
    """Wilson's interval for (1 + rho) / 2, which at chance varies as a share of n - 1 books."""
    if pooling.is_constant(sample, predicted):
        return Measured.certain(0.0)
    score = averaged(regression.spearman(sample.labels, each) for each in predicted)
    value, influence, chance = _unpooled(sample, predicted, score, pooling.spearman)
    size = _Size(len(sample.labels) - 1, 0.0, *sample.design())
    half = _proportion(sample, Score((1 + value) / 2, influence / 2, (1 + chance) / 2), size)
    unpooled = value + 2 * (half.unpooled - half.value)
    return Measured(value, unpooled, 2 * half.below, 2 * half.above, 2 * half.influence, half.dof)


def _mse(sample: Sample, predicted: Array) -> Measured:
    score = averaged(regression.mse(sample.labels, each) for each in predicted)
    if not (value := score.value):
        return Measured.certain(0.0)
    influence = sample.totals(score.influence) / value
    inflation = 1 if sample.folds is None else _CROSS_VALIDATED_MSE
    shape = _shape(sample, influence, 2 / len(sample.labels), inflation)
    # A long tail may hold errors that the sample lacks: allow for two more of its worst cluster.
    low, high = gamma(value, shape)[0], gamma(value * (1 + 2 * influence.max()), shape)[1]
    return Measured(value, value, value - low, high - value, influence, sample.design()[1])


def _r2(sample: Sample, predicted: Array) -> Measured:
    """From the interval of 1 - R², the ratio of the squared errors to the variance."""
    numbers = sample.labels
    score = averaged(regression.r2(numbers, each) for each in predicted)
    if not (ratio := 1 - score.value):
        return Measured.certain(1.0)
    unpooled, inflation = score.value, 1.0
    if sample.folds is not None:
        unpooled = max(unpooled, _unpooled(sample, predicted, score, pooling.r2).chance)
        inflation += (_CROSS_VALIDATED - 1) * min(ratio, 1)
    # Normal theory: the log ratio's variance is 4 (1 - r²) / n, with r between error and outcome.
    centred, errors = numbers - numbers.mean(), numbers - predicted
    r_squared = np.mean((errors @ centred) ** 2) / (centred @ centred) ** 2 / ratio
    influence, normal = sample.totals(score.influence), 4 * max(1 - r_squared, 0) / len(numbers)
    # An outlier holds R² near 0 with little influence. The jackknife shows what it hides.
    jackknife = regression.r2_jackknife(numbers, predicted, sample.clusters)
    down, up = (_shape(sample, each, normal, inflation) for each in (influence / ratio, jackknife))
    below, above = gamma(ratio, down)[1] - ratio, (1 - unpooled) * (1 - gamma(1, up)[0])
    return Measured(score.value, unpooled, below, above, influence, sample.design()[1])


def _shape(sample: Sample, influence: Array, normal: float, inflation: float) -> float:
    """The shape of the gamma distribution for a positive score.

    Args:
        influence: of each cluster on the score's logarithm.
        normal: that logarithm's variance for independent books with normal errors.
        inflation: of the variance, by a cross-validation.
    """
    worst, dof = sample.design()
    # One or two clusters cannot show how alike their books are.
    least = max(normal * max(worst / (dof + 1) ** 2, 1), 1e-12)
    variance = max(influence @ influence * (dof + 1) / max(dof, 0.5), least)
    # Where a few clusters make up the variance, it has few degrees of freedom (Satterthwaite).
    dof = min(dof + 1, 2 * effective_count(influence**2 + 1e-30))
    return float(max((Z / student(dof)) ** 2 / variance / inflation, 1))
