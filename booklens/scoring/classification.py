"""Metrics of classifiers, each with its influence function. Their values are scikit-learn's."""

import numpy as np

from booklens.arrays import Array, numbered
from booklens.scoring.influence import Score, of_mean, placements


def class_counts(labels: Array, predicted: Array) -> tuple[Array, Array, Array]:
    """For each class, how many books are in it, are predicted to be, and are both."""
    classes = max(labels.max(), predicted.max()) + 1
    support, called, hits = (
        np.bincount(each, minlength=classes)
        for each in (labels, predicted, labels[labels == predicted])
    )
    return support, called, hits


def accuracy(labels: Array, predicted: Array) -> Score:
    support, called, _ = class_counts(labels, predicted)
    right = labels == predicted
    return Score(float(right.mean()), of_mean(right), float(support @ called / len(labels) ** 2))


def weighted_f1(labels: Array, predicted: Array) -> Score:
    """The mean of the classes' F1 scores, each weighted by its support."""
    return _f1(labels, predicted, weighted=True)


def macro_f1(labels: Array, predicted: Array) -> Score:
    """The plain mean of the F1 scores of the classes that occur or are predicted."""
    return _f1(labels, predicted, weighted=False)


def _f1(labels: Array, predicted: Array, *, weighted: bool) -> Score:
    support, called, hits = class_counts(labels, predicted)
    weights = support if weighted else support + called > 0
    both = np.maximum(support + called, 1)
    f1, slope = 2 * hits / both, weights / weights.sum() / both
    influence = slope[labels] * (2 * (labels == predicted) - f1[labels]) - (slope * f1)[predicted]
    if weighted:  # a book also adds to its class's weight
        influence += of_mean(f1[labels])
    chance = 2 * slope @ (support * called) / len(labels)
    return Score(float(np.average(f1, weights=weights)), influence, float(chance))


def binary_auc(positive: Array, scores: Array) -> Score:
    """The ROC AUC with DeLong's components. `positive` is a mask of some books, but not all."""
    wins = placements(scores[positive], scores[~positive])
    influence = np.empty(len(scores))
    influence[positive] = of_mean(wins)
    influence[~positive] = -of_mean(placements(scores[~positive], scores[positive]))
    return Score(float(wins.mean()), influence, 0.5)


def ranked_classes(labels: Array, table: Array) -> Array:
    """The classes that have a one-vs-rest AUC. Of two, both have the same, so class 1 will do."""
    support = np.bincount(labels, minlength=table.shape[1])
    defined = np.flatnonzero(((support > 0) & (support < len(labels)))[: table.shape[1]])
    return defined[1:] if len(support) == 2 else defined


def auc(labels: Array, table: Array) -> Score:
    """The mean of the one-vs-rest AUCs, each weighted by its support. NaN with one class."""
    classes, influence = ranked_classes(labels, table), np.zeros(len(labels))
    if not len(classes):
        return Score(np.nan, influence)
    counted, of_class = np.isin(labels, classes), np.zeros(table.shape[1])
    weights = np.bincount(labels[counted], minlength=len(of_class)) / counted.sum()
    for label in classes:
        score = binary_auc(labels == label, table[:, label])
        of_class[label] = score.value
        influence += weights[label] * score.influence
    influence[counted] += of_mean(of_class[labels[counted]])
    return Score(float(np.average(of_class[labels[counted]])), influence, 0.5)


def average_precision(positive: Array, scores: Array) -> Score:
    """The area under the precision-recall curve. `positive` is a mask of one book or more."""
    level = numbered(scores)
    hits = np.bincount(level, positive)
    called = np.cumsum(np.bincount(level)[::-1])[::-1]
    precision = np.cumsum(hits[::-1])[::-1] / called
    value = float(hits @ precision / positive.sum())
    # A book also moves the precision at every positive book that is ranked no higher.
    lifted, lowered = np.cumsum(hits / called), np.cumsum(hits * precision / called)
    influence = positive * (precision[level] - value + lifted[level]) - lowered[level]
    return Score(value, influence / positive.sum(), float(positive.mean()))


def calibration_bins(probability: Array) -> Array:
    """Books by ten bins of equal width, one-hot."""
    return np.asarray(np.eye(10)[np.minimum(probability * 10, 9).astype(int)])


def calibration_error(positive: Array, probability: Array) -> Score:
    """The expected calibration error: the bins' mean gap between predicted and observed shares."""
    bins, residuals = calibration_bins(probability), probability - positive
    signed = residuals * (bins @ np.sign(residuals @ bins))
    return Score(float(signed.mean()), of_mean(signed))
