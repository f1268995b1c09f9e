"""Each score with its interval. Predictions are repeats by books, and scores means over repeats."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from booklens.arrays import Array
from booklens.scoring import influence, metrics, pooling
from booklens.scoring.influence import of_mean
from booklens.scoring.intervals import Measured, Z, design_effect, gamma, wilson
from booklens.scoring.metrics import Estimate, Metric
from booklens.scoring.sample import Sample

_UNDEFINED = Measured.certain(np.nan)

# In a cross-validation each book helps to predict the others. The luck of a pair of books then
# counts twice, once in the fold of each, which doubles the variance of a score at chance.
_CROSS_VALIDATED = 2
_CROSS_VALIDATED_MSE = 1.25  # most of a squared error is the rating's own noise
_CROSS_VALIDATED_MCNEMAR = 1.5  # a small change in a probability seldom changes the class
_HEAVY_TAILS = 2  # what errors that are not normal may do to the variance of their mean square


@dataclass(frozen=True)
class _Size:
    """What a score from 0 to 1 rests on, if the books are independent.

    Attributes:
        books: a share of so many books varies as the score does.
        step: the least by which it can change.
        groups: masks of the books whose means it is made of.
    """

    books: float
    step: float
    groups: Sequence[Array]

    @classmethod
    def of(cls, counted: Array) -> "_Size":
        return cls(counted.sum(), 1 / counted.sum(), [counted])


def of_probabilities(sample: Sample, probabilities: Array) -> dict[str, Measured]:
    if probabilities.ndim == 2 and sample.labels.max() > 1:  # a class that training never saw
        probabilities = np.stack([1 - probabilities, probabilities], -1)
    found = {
        "weighted_f1": _of_classes(
            sample, probabilities, metrics.weighted_f1, influence.weighted_f1
        ),
        "accuracy": _of_classes(sample, probabilities, metrics.accuracy, influence.accuracy),
        "auc": _auc(sample, probabilities),
    }
    if probabilities.ndim == 2:
        found["average_precision"] = _average_precision(sample, probabilities)
        found["calibration_error"] = _calibration_error(sample, probabilities)
    return found


def of_ratings(sample: Sample, ratings: Array, predicted: Array) -> Measured:
    """The mean squared error, over the books that have a rating."""
    known = np.isfinite(ratings)
    value = _mean(metrics.mean_squared_error, ratings, predicted)
    if not value > 0:
        return Measured.certain(value)
    moved = np.zeros(len(ratings))
    moved[known] = of_mean(((ratings - predicted)[:, known] ** 2).mean(0))
    moved, shape = sample.totals(moved), known.sum() / 2  # the shape for normal errors
    worst, freedom = sample.design([known])
    effect = design_effect(moved @ moved * shape / value**2, 1, _HEAVY_TAILS * worst, freedom)
    effect *= 1 if sample.folds is None else _CROSS_VALIDATED_MSE
    low, high = gamma(value, max(shape / effect, 0.5))
    return Measured(value, value, value - low, high - value, moved, freedom)


def of_share(happened: Array, clusters: Array) -> Estimate:
    """The share of the books of which something is true."""
    value, size = float(happened.mean()), _Size.of(np.ones(len(happened), bool))
    return _bounded(Sample.of(happened, clusters), value, value, of_mean(happened), size).estimate


def mcnemar(sample: Sample, first: Array, second: Array) -> float:
    """The two-sided p-value that two sets of predictions are right equally often.

    It is the exact test, on counts cut down to as many independent books as they are worth.
    """
    ahead = 1.0 * (metrics.decide(first) == sample.labels) - (
        metrics.decide(second) == sample.labels
    )
    fewer, more = sorted([(ahead > 0).sum(), (ahead < 0).sum()])
    if fewer == more:
        return 1.0
    effect = max((sample.totals(ahead) ** 2).sum() / (fewer + more), 1)
    effect *= 1 if sample.folds is None else _CROSS_VALIDATED_MCNEMAR
    return float(min(2 * scipy.special.betainc(more / effect, fewer / effect + 1, 0.5), 1))


def _mean(metric: Metric, truth: Array, predictions: Array) -> float:
    once = np.ones((1, len(truth)))
    return float(np.mean([metric(truth, each, once) for each in predictions]))


def _moved(of: Callable[[Array, Array], Array], sample: Sample, probabilities: Array) -> Array:
    return np.asarray(np.mean([of(sample.labels, each) for each in probabilities], 0))


def _bounded(sample: Sample, value: float, chance: float, moved: Array, size: _Size) -> Measured:
    """A score from 0 to 1. After a cross-validation it is taken to be worth `chance` at least."""
    moved = sample.totals(moved)
    worst, freedom = sample.design(size.groups)
    expected = 4 * value * (1 - value)
    # A nearly perfect AUC may hide books that it would get quite wrong, and then varies as much as
    # a share of its smaller class (Birnbaum and Klose).
    worst *= expected + (1 - expected) * max(size.books / min(map(np.sum, size.groups)), 1)
    effect = design_effect(4 * size.books * float(moved @ moved), expected, worst, freedom)
    books, step, unpooled = size.books / effect, size.step * effect, value
    if sample.folds is not None:
        unpooled = max(value, chance)
        # Less than double where the score cannot be near a half, as less of it is then luck.
        nearest = np.clip(0.5, *wilson(value, books / _CROSS_VALIDATED, step))
        books /= 1 + (_CROSS_VALIDATED - 1) * 4 * nearest * (1 - nearest)
    low, high = wilson(value, books, step)[0], wilson(unpooled, books, step)[1]
    return Measured(value, unpooled, value - low, high - unpooled, moved, freedom)


def _of_classes(
    sample: Sample, probabilities: Array, metric: Metric, moving: Callable[[Array, Array], Array]
) -> Measured:
    labels = sample.labels
    chance = float(np.mean([pooling.by_chance(metric, labels, each) for each in probabilities]))
    moved, size = _moved(moving, sample, probabilities), _Size.of(np.ones(len(labels), bool))
    return _bounded(sample, _mean(metric, labels, probabilities), chance, moved, size)


def _auc(sample: Sample, probabilities: Array) -> Measured:
    value, labels, unpooled = _mean(metrics.auc, sample.labels, probabilities), sample.labels, 0.5
    if np.isnan(value) or not np.ptp(probabilities, axis=1).any():
        return Measured.certain(value)
    if sample.folds is not None:
        repeats = zip(probabilities, sample.folds, strict=True)
        unpooled = float(np.mean([pooling.unpooled_auc(sample, *each) for each in repeats]))
        value = max(value, min(unpooled, 0.5))
    counts = np.unique(labels, return_counts=True)[1]
    pairs = counts * (len(labels) - counts)
    # Mann and Whitney's variance at chance, (n + 1) / 12 pairs, is that of a share of these books.
    books = 3 * pairs / (len(labels) + 1)
    if len(counts) == 2:
        size = _Size(books[0], 1 / pairs[0], [labels == label for label in np.unique(labels)])
    else:
        together = ((counts / len(labels)) ** 2 / books).sum() * len(counts) / (len(counts) - 1)
        size = _Size(1 / together, 1 / pairs.max(), [np.ones(len(labels), bool)])
    moved = _moved(influence.auc, sample, probabilities)
    return _bounded(sample, value, max(unpooled, 0.5), moved, size)


def _average_precision(sample: Sample, probabilities: Array) -> Measured:
    rare = metrics.for_rarer_class(sample.labels, probabilities)[0] == 1
    if not rare.any():
        return _UNDEFINED
    value = _mean(metrics.average_precision, sample.labels, probabilities)
    moved = _moved(influence.average_precision, sample, probabilities)
    return _bounded(sample, value, rare.mean(), moved, _Size.of(rare))


def _calibration_error(sample: Sample, probabilities: Array) -> Measured:
    """Noise only adds to a sum of gaps, so the interval reaches further down than up."""
    count, labels = len(sample.labels), sample.labels
    worst, freedom = sample.design([np.ones(count, bool)])
    reaches, moved = [], []
    for probability in probabilities:
        bins, missed = metrics.calibration_bins(probability), probability - labels
        gaps, overall = bins * missed[:, None], of_mean(missed)
        seen, expected = sample.totals(overall), overall @ overall
        effect = design_effect(4 * count * seen @ seen, 4 * count * expected, worst, freedom)
        by_bin = np.array([sample.totals(each) for each in of_mean(gaps).T])
        if_calibrated = effect * (probability * (1 - probability)) @ bins / count**2
        variances = np.maximum((by_bin**2).sum(1), if_calibrated)
        # The mean and the spread of a sum of half-normal gaps; 2.4 spreads, since it is skewed.
        noise = np.sqrt(2 / np.pi * variances).sum() + 2.4 * np.sqrt(
            (1 - 2 / np.pi) * variances.sum()
        )
        unseen = Z**2 / 2 * effect / count  # as in Wilson's interval, for misses that none showed
        reaches.append((noise + unseen, unseen + np.sqrt(Z**2 * variances.sum() + unseen**2)))
        moved.append(np.sign(gaps.sum(0)) @ by_bin)
    value, (below, above) = (
        _mean(metrics.calibration_error, labels, probabilities),
        np.mean(reaches, 0).tolist(),
    )
    return Measured(
        value, value, min(below, value), min(above, 1 - value), np.mean(moved, 0), freedom
    )
