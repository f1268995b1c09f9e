"""Scores without the bias that comes from pooling the folds of a cross-validation.

The higher a fold's outcomes, the lower those that its model was trained on, and so the lower its
predictions. Across folds, a model with no skill therefore scores worse than chance.
"""

import numpy as np

from booklens.arrays import Array, numbered
from booklens.scoring import classification, regression
from booklens.scoring.influence import placements
from booklens.scoring.sample import Sample

_CLUSTERS_A_FOLD = 3  # fewer may well share a genre, and so a prediction that has skill


def auc_within_folds(positive: Array, scores: Array, folds: Array) -> float:
    """The AUC over the pairs of books that share a fold.

    NaN unless they take in half of the rarer class, as when each fold is one book.
    """
    sizes, own = np.bincount(folds), np.bincount(folds, positive)
    pairs = own * (sizes - own)
    rarer = own if positive.mean() <= 0.5 else sizes - own
    if 2 * rarer[pairs > 0].sum() < rarer.sum():
        return np.nan
    # Ranked by fold first, a book beats every book of an earlier fold, and those wins come off.
    ranked = folds * len(folds) + numbered(scores)
    wins = _auc(positive, ranked) * positive.sum() * (~positive).sum()
    earlier = np.cumsum(sizes - own) - (sizes - own)
    return float((wins - own @ earlier) / pairs.sum())


def auc(sample: Sample, table: Array, folds: Array) -> float:
    """The AUC within folds or, where they are too small for that, with near ties as ties."""
    classes, found = classification.ranked_classes(sample.labels, table), []
    cells = numbered(folds * len(folds) + sample.genres)
    left_out = np.bincount(cells)[cells]
    # The most by which leaving out a book's fold can have lowered its genre's share of a class.
    shift = 1.001 * left_out / np.maximum(np.bincount(sample.genres)[sample.genres] - left_out, 1)
    for label in classes:
        own, scores = sample.labels == label, table[:, label]
        if np.isnan(value := auc_within_folds(own, scores, folds)):
            value = max((_auc(own, scores) + _auc(own, scores + own * shift)) / 2, 0.5)
        found.append(value)
    return float(np.average(found, weights=np.bincount(sample.labels)[classes]))


def spearman(sample: Sample, predicted: Array, folds: Array) -> float:
    """The rank correlation within folds or, where they are too small for that, between genres."""
    if _few_clusters(sample, folds):
        by_genre = _group_means(regression.centred_ranks(predicted), sample.genres)
        return max(regression.spearman(sample.labels, by_genre).value, 0.0)
    ranks = map(regression.centred_ranks, (sample.labels, predicted))
    first, second = (each - _group_means(each, folds) for each in ranks)
    scale = np.linalg.norm(first) * np.linalg.norm(second)
    return float(first @ second / scale) if scale > 1e-9 else 0.0


def r2(sample: Sample, predicted: Array, folds: Array) -> float:
    """The R² once every fold's predictions have the same mean."""
    levelled = predicted - _group_means(predicted, folds) + predicted.mean()
    return regression.r2(sample.labels, levelled).value


def is_constant(sample: Sample, predicted: Array) -> bool:
    """Whether each fold's model gave all its books one number, as the mean baseline does."""
    if sample.folds is None or _few_clusters(sample, sample.folds):
        return not np.ptp(predicted, axis=1).any()
    return all(
        np.array_equal(each, each[np.unique(folds, return_index=True)[1][folds]])
        for each, folds in zip(predicted, sample.folds, strict=True)
    )


def _few_clusters(sample: Sample, folds: Array) -> bool:
    return bool(sample.clusters.max() + 1 < _CLUSTERS_A_FOLD * (folds.max() + 1))


def _group_means(values: Array, groups: Array) -> Array:
    return np.asarray((np.bincount(groups, values) / np.bincount(groups))[groups])


def _auc(positive: Array, scores: Array) -> float:
    return float(placements(scores[positive], scores[~positive]).mean())
