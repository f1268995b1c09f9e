"""Feature importance for any method: the counted features that go most with its score."""

from collections.abc import Iterator, Mapping

import numpy as np

from booklens.arrays import Floats
from booklens.extraction.lazy_books import LazyBooks
from booklens.extraction.tabulating import feature_names
from booklens.fusion.dataset import Dataset
from booklens.fusion.pipeline import Pipeline
from booklens.fusion.solvers.gram import mapped_back
from booklens.model.statistics import TopFeatures
from booklens.plugin.encoder import State
from booklens.plugin.method import Input

_SHOWN = 15


def top_features(
    model: Pipeline,
    fits: Mapping[str, State],
    books: Dataset,
    encoded: Mapping[str, Input],
    score: Floats,
) -> Iterator[TopFeatures]:
    """The features that covary most with the score, once genre and length are taken out."""
    longest_first = books.take(np.argsort(books.lengths)[::-1])  # so that few need be read
    sources = {record.id: record.source for record in longest_first.records}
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
        rising, falling = order[::-1][:_SHOWN], order[:_SHOWN]
        rising, falling = rising[covariance[rising] > 0], falling[covariance[falling] < 0]
        recipe, keys = model.recipes[name], part.keys[np.append(rising, falling)]
        texts = LazyBooks.of_sources(sources, recipe.max_sentences)
        extract = recipe.extractor(fits.get(name, {}).copy)
        names = feature_names(keys, longest_first.values[name], texts, extract)
        yield TopFeatures(name, names[: len(rising)], names[len(rising) :])
