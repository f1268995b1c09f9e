"""What a model has learned and where it errs, worked out the same way for every method."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from booklens.arrays import Array, evenly_spaced
from booklens.fusion.dataset import Dataset
from booklens.fusion.solvers.gram import filled, gram
from booklens.model.model import Model
from booklens.plugin.method import Input

_MOST_MAPPED_BOOKS = 3000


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
