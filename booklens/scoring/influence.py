"""How far each book moves a score: the score's derivative by the book's weight.

The squares of these, summed by cluster first, add up to the score's variance.
"""

import numpy as np

from booklens.arrays import Array
from booklens.scoring.metrics import decide, for_rarer_class


def of_mean(values: Array) -> Array:
    return np.asarray((values - values.mean(0)) / len(values))


def accuracy(labels: Array, probability: Array) -> Array:
    return of_mean(decide(probability) == labels)


def weighted_f1(labels: Array, probability: Array) -> Array:
    predicted, total = decide(probability), np.zeros(len(labels))
    for label in np.unique(labels):
        own, called = 1.0 * (labels == label), 1.0 * (predicted == label)
        both = own.sum() + called.sum()
        f1 = 2 * (own @ called) / both
        total += f1 * own + own.sum() * (2 * own * called - f1 * (own + called)) / both
    return of_mean(total)


def placements(scores: Array, others: Array) -> Array:
    """For each score, the share of the others that lie under it. A tie counts as a half."""
    ordered = np.sort(others)
    twice = np.searchsorted(ordered, scores, "left") + np.searchsorted(ordered, scores, "right")
    return np.asarray(twice / (2 * len(others)))


def auc(labels: Array, probability: Array) -> Array:
    """DeLong's components. Needs books of two classes."""
    if probability.ndim == 2:
        total, of_class = np.zeros(len(labels)), np.zeros(len(labels))
        for label in np.unique(labels[labels < probability.shape[1]]):
            own, scores = labels == label, probability[:, label]
            total += own.mean() * auc(own, scores)
            of_class[own] = placements(scores[own], scores[~own]).mean()
        return np.asarray(total + of_mean(of_class))
    liked, found = labels == 1, np.empty(len(labels))
    found[liked] = of_mean(placements(probability[liked], probability[~liked]))
    found[~liked] = -of_mean(placements(probability[~liked], probability[liked]))
    return found


def average_precision(labels: Array, probability: Array) -> Array:
    rare, scores = for_rarer_class(labels, probability)
    level = np.unique(scores, return_inverse=True)[1]
    hits = np.bincount(level, rare)
    called = np.cumsum(np.bincount(level)[::-1])[::-1]
    precision = np.cumsum(hits[::-1])[::-1] / called
    own = precision[level] - hits @ precision / rare.sum()
    # A book also moves the precision of every rare book that is ranked no higher.
    lifted, lowered = np.cumsum(hits / called), np.cumsum(hits * precision / called)
    return np.asarray((rare * (own + lifted[level]) - lowered[level]) / rare.sum())
