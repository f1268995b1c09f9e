"""What scores lose when the predictions of several folds are put together.

The more liked books a fold holds, the fewer its model was trained on, and the lower its
probabilities. Across folds, a model that knows nothing is therefore worse than chance.
"""

import numpy as np

from booklens.arrays import Array
from booklens.scoring import metrics
from booklens.scoring.sample import Sample


def by_chance(metric: metrics.Metric, labels: Array, probability: Array) -> float:
    """Accuracy or F1, were the same classes predicted as often but for books taken at random."""
    classes = max(labels.max() + 1, 2 if probability.ndim == 1 else probability.shape[1])
    table = np.outer(
        *(np.bincount(each, minlength=classes) for each in (labels, metrics.decide(probability)))
    )
    truth, said = np.nonzero(table)
    return float(metric(truth, np.eye(classes)[said], table[truth, said][None])[0])


def within_folds(labels: Array, probability: Array, folds: Array) -> float:
    """The AUC over the pairs of books that share a fold.

    NaN unless they take in half of the rarer class, as when each fold is one book.
    """
    liked = labels == 1
    sizes, own = np.bincount(folds), np.bincount(folds, liked)
    pairs = own * (sizes - own)
    rarer = own if liked.mean() <= 0.5 else sizes - own
    if 2 * rarer[pairs > 0].sum() < rarer.sum():
        return np.nan
    # Ranked by fold first, a book beats every book of an earlier fold, and those wins come off.
    ranked = folds * len(labels) + np.unique(probability, return_inverse=True)[1]
    wins = _auc(liked, ranked) * liked.sum() * (~liked).sum()
    earlier = np.cumsum(sizes - own) - (sizes - own)
    return float((wins - own @ earlier) / pairs.sum())


def unpooled_auc(sample: Sample, probability: Array, folds: Array) -> float:
    """The AUC that is free of the differences between folds, as nearly as they allow."""
    if probability.ndim == 1:
        return _of_class(sample, sample.labels == 1, probability, folds)
    known = np.unique(sample.labels[sample.labels < probability.shape[1]])
    classes = {label: sample.labels == label for label in known}
    each = [_of_class(sample, own, probability[:, label], folds) for label, own in classes.items()]
    return float(np.average(each, weights=[own.sum() for own in classes.values()]))


def _of_class(sample: Sample, own: Array, probability: Array, folds: Array) -> float:
    if np.isfinite(within := within_folds(own, probability, folds)):
        return within
    # A pair is a tie if leaving the fold out of its genre's share could alone have reversed it.
    cells = np.unique(folds * len(own) + sample.genres, return_inverse=True)[1]
    left_out = np.bincount(cells)[cells]
    sway = left_out / np.maximum(np.bincount(sample.genres)[sample.genres] - left_out, 1)
    return max((_auc(own, probability) + _auc(own, probability + own * sway * 1.001)) / 2, 0.5)


def _auc(own: Array, scores: Array) -> float:
    return float(metrics.auc(own, scores, np.ones((1, len(own))))[0])
