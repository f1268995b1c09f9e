"""What a model has learned and where it errs, worked out the same way for every method."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeGuard

import numpy as np
import scipy

from booklens.arrays import Array, evenly_spaced
from booklens.fusion.dataset import Dataset
from booklens.fusion.solvers.gram import filled, gram
from booklens.model.model import Model
from booklens.plugin.features import Counts, Feature
from booklens.plugin.method import Input

_MOST_NAMED_FEATURES = 40  # a longer vector is an embedding, whose single numbers mean little
_MOST_MAPPED_BOOKS = 3000


@dataclass(frozen=True)
class Association:
    modality: str
    feature: str
    correlation: float
    mutual_information: float
    by_chance: float  # the mutual information with the outcomes shuffled


def associations(books: Dataset, outcome: Array) -> list[Association]:
    """Each named feature's rank correlation and mutual information with the outcome."""
    from sklearn.feature_selection import mutual_info_classif, mutual_info_regression

    information = mutual_info_regression if outcome.dtype.kind == "f" else mutual_info_classif
    found, random = [], np.random.default_rng(0)
    for modality, values in books.values.items():
        named = [v.to_dict() if _has_few_names(v) else {} for v in values]
        features = dict.fromkeys(feature for row in named for feature in row)
        for feature in features:
            column = np.array([row.get(feature, np.nan) for row in named])
            known = np.isfinite(column) & np.isfinite(outcome)
            x, y = scipy.stats.rankdata(column[known]), outcome[known]
            if len(x) >= 10 and np.ptp(x) and np.ptp(y):
                shared = information(np.c_[x, random.permutation(x)], y, random_state=0)
                found.append(
                    Association(modality, feature, scipy.stats.spearmanr(x, y)[0], *shared)
                )
    return sorted(found, key=lambda each: -abs(each.correlation))


def _has_few_names(value: Feature | None) -> TypeGuard[Feature]:
    is_numbers = value is not None and not isinstance(value, Counts)
    return is_numbers and 0 < len(getattr(value, "names", None) or ()) <= _MOST_NAMED_FEATURES


def book_map(inputs: Mapping[str, Input]) -> tuple[Array, Array]:
    """Some books' rows and their places on a t-SNE map, on which each input counts alike."""
    from sklearn.manifold import TSNE

    count = len(next(iter(inputs.values())).present)
    rows = evenly_spaced(count, _MOST_MAPPED_BOOKS)
    squares = np.zeros((len(rows), len(rows)))
    for part in (each.take(rows) for each in inputs.values()):
        if part.present.any():
            products = filled(gram(part), part.present)
            own = np.maximum(products.diagonal() + products.diagonal()[:, None] - 2 * products, 0)
            squares += own / (own.mean() or 1)
    perplexity = min(30, (len(rows) - 1) / 3)
    tsne = TSNE(metric="precomputed", init="random", perplexity=perplexity, random_state=0)
    return rows, tsne.fit_transform(np.sqrt(squares))


@dataclass(frozen=True)
class FlippedPredictions:
    """The rows of the books that are right, or wrong, only because the model has this input."""

    input: str
    right: list[int]
    wrong: list[int]


def flipped_predictions(
    model: Model, inputs: Mapping[str, Input], books: Dataset
) -> Iterator[FlippedPredictions]:
    """The surest misses come first. A number is never simply right, so a regression has none."""

    def misses(given: Mapping[str, Input]) -> dict[int, None]:
        prediction = model.predict_inputs(given, books.genres)
        return dict.fromkeys(row for row, *_ in model.target.misses(books.observed, prediction))

    wrong = misses(inputs)
    for name, each in inputs.items() if len(inputs) > 1 and len(wrong) < len(books) else ():
        without = misses({**inputs, name: Input(each.values[:0], np.zeros_like(each.present))})
        right = [row for row in without if row not in wrong]
        yield FlippedPredictions(name, right, [row for row in wrong if row not in without])
