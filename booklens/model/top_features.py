"""The counted features that tell most for and against a book, in any method's eyes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import scipy

from booklens.arrays import Array
from booklens.extraction.extractor import Extractor
from booklens.extraction.lazy_books import LazyBooks
from booklens.extraction.tabulating import feature_names
from booklens.fusion.dataset import Dataset
from booklens.fusion.model import Model
from booklens.fusion.solvers.gram import mapped_back
from booklens.plugin.method import Input
from booklens.text.ngrams import Keys

_TELLING = 15


@dataclass(frozen=True)
class TopFeatures:
    modality: str
    for_it: list[str]
    against_it: list[str]


def top_features(
    model: Model, books: Dataset, encoded: Mapping[str, Input], probability: Array
) -> Iterator[TopFeatures]:
    """The features that go most with a high and a low score, at a given genre and length."""
    score = scipy.special.logit(probability.clip(1e-4, 1 - 1e-4))
    genres = np.equal.outer(books.genres, sorted(set(books.genres)))
    for name, part in model.encoding.parts.items():
        if part.kind != "counts" or part.keys is None:
            continue
        # In rows of length 1 a short book's every feature is large, "the" included.
        present, rows = encoded[name].present, encoded[name].values
        sizes = np.asarray((rows != 0).sum(1)).clip(1)
        known = np.column_stack([genres[present], sizes**-0.5, np.log(sizes)])
        own = score[present] - known @ np.linalg.lstsq(known, score[present])[0]
        covariance = mapped_back(rows, own)
        order = np.argsort(covariance)
        rising, falling = order[::-1][:_TELLING], order[:_TELLING]
        rising, falling = rising[covariance[rising] > 0], falling[covariance[falling] < 0]
        names = _feature_names(model, books, name, part.keys[np.append(rising, falling)])
        yield TopFeatures(name, names[: len(rising)], names[len(rising) :])


def _feature_names(model: Model, books: Dataset, name: str, keys: Keys) -> list[str]:
    longest_first = books.take(np.argsort(books.lengths)[::-1])  # so that few need be read
    recipe, sources = model.recipes[name], {r.id: r.source for r in longest_first.records}
    extract = Extractor(recipe.modality, model.corpus_fits.get(name, {}).copy)
    shelf = LazyBooks.of_sources(sources, recipe.max_sentences)
    return feature_names(keys, longest_first.values[name], shelf, extract)
