"""Dual coordinate ascent (Hsieh et al., 2008; Shalev-Shwartz and Zhang, 2013).

It visits one book at a time and keeps only the weights on the features, so it needs no matrix of
books by books. The number of passes that it takes does not grow with the corpus.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from booklens.arrays import Floats, Indices
from booklens.compiled import compiled
from booklens.fusion.solvers.gram import mean_row
from booklens.fusion.solvers.out_of_core import blocks
from booklens.plugin.method import Input

_MOST_PASSES = 50
_TOLERANCE = 0.01  # the root mean square of a pass's corrections, in units of the targets


class CentredInput:
    """An input less its mean row. The mean is never subtracted, as that would make rows dense.

    Attributes:
        dot_mean: for each book that has the input, the inner product of its row with the mean.
        squared_norms: of its centred row.
    """

    def __init__(self, encoded: Input) -> None:
        self.encoded, self.rows = encoded, sparse.csr_array(encoded.values)
        self.mean = mean_row(self.rows)
        self.dot_mean = (self.rows @ self.mean).astype(float)
        raw = np.concatenate([self.rows[at].power(2).sum(1) for at in blocks(len(self.dot_mean))])
        self.squared_norms = np.maximum(raw - 2 * self.dot_mean + self.dot_mean.mean(), 0)


def solve(
    parts: Sequence[CentredInput],
    weights: Floats,
    tasks: Indices,
    lower: Floats,
    upper: Floats,
    noise: Floats,
) -> tuple[Floats, Floats]:
    """The dual weights and the outputs that minimise |w|^2 + sum(distance^2 / noise).

    The distance is from a book's output to the interval from `lower` to `upper`. That is ridge
    regression if the interval is a point, and an SVM otherwise. The three are books by outputs.

    Args:
        weights: of the kernels. A row for each part, and a last one for the constant kernel; a
            column for each task, and a last one that all the tasks share.
        tasks: each book's, such as its genre.
    """
    from numba.typed import List

    books, outputs = noise.shape
    present = np.array([part.encoded.present for part in parts])
    rows = np.where(present, np.cumsum(present, 1) - 1, -1)
    dot_mean, squared_norms = np.zeros(present.shape), np.ones((len(weights), books))
    dot_mean[present] = np.concatenate([part.dot_mean for part in parts])
    squared_norms[:-1] = [part.encoded.spread(part.squared_norms) for part in parts]
    diagonal = (squared_norms * (weights[:, tasks] + weights[:, -1:])).sum(0)
    # numba's lists hold one type, so 32-bit and 64-bit indices are both seen as 32-bit words.
    csr = (
        List([np.asarray(part.rows.data, np.float32) for part in parts]),
        List([part.rows.indices.view(np.uint32) for part in parts]),
        np.array([part.rows.indices.itemsize // 4 for part in parts]),
        List([part.rows.indptr.astype(np.int64) for part in parts]),
    )
    means = dot_mean, np.array([part.dot_mean.mean() for part in parts])
    loss = [np.ascontiguousarray(each, float) for each in (lower, upper, noise)]
    primal = List([np.zeros((weights.shape[1], len(p.mean), outputs), np.float32) for p in parts])
    sums, dual, fitted = np.zeros((2, *weights.shape, outputs)), *np.zeros((2, books, outputs))
    random = np.random.default_rng(0)
    for _ in range(_MOST_PASSES):
        order, state = random.permutation(books), (primal, *sums, dual, fitted)
        change = _pass(order, tasks, rows, *csr, *means, weights, diagonal, *loss, *state)
        if np.sqrt(change / dual.size) < _TOLERANCE:
            break
    return dual, fitted


@compiled
def _pass(
    order: Indices,
    tasks: Indices,
    rows: Indices,
    data: Any,
    columns: Any,
    strides: Indices,
    starts: Any,
    dot_mean: Floats,
    mean_norms: Floats,
    weights: Floats,
    diagonal: Floats,
    lower: Floats,
    upper: Floats,
    noise: Floats,
    primal: Any,
    dual_sums: Floats,
    mean_sums: Floats,
    dual: Floats,
    fitted: Floats,
) -> float:
    """Visit each book once: compute its output, then move its dual weights to their optimum.

    For each part and task it keeps three sums over the books up to date: `primal`, of each row
    times its dual weight; `dual_sums`, of the dual weights; and `mean_sums`, of `dot_mean` times
    them. The last two centre the first. Gives the sum of the squared changes to the outputs.
    """
    change, step = 0.0, np.zeros(dual.shape[1], np.float32)
    for book in order:
        own_and_shared, output = (tasks[book], weights.shape[1] - 1), fitted[book]
        output[:] = 0
        for is_update in (False, True):
            for task in own_and_shared:
                if is_update:
                    dual_sums[-1, task] += step
                else:
                    output += weights[-1, task] * dual_sums[-1, task]
                for part in range(len(data)):
                    row, weight = rows[part, book], weights[part, task]
                    if row < 0 or weight == 0:
                        continue
                    low, high, stride = starts[part][row], starts[part][row + 1], strides[part]
                    values = data[part][low:high]
                    places = columns[part][low * stride : high * stride : stride]
                    if is_update:
                        _add(primal[part][task], places, values, step)
                        dual_sums[part, task] += step
                        mean_sums[part, task] += step * dot_mean[part, book]
                    else:
                        centring = dual_sums[part, task] * (mean_norms[part] - dot_mean[part, book])
                        product = _product(primal[part][task], places, values)
                        output += weight * (product + centring - mean_sums[part, task])
            if not is_update:
                by_others = output - diagonal[book] * dual[book]
                gap = np.minimum(np.maximum(by_others, lower[book]), upper[book]) - by_others
                step[:] = gap / (diagonal[book] + noise[book]) - dual[book]
                dual[book] += step
                change += np.sum((step * diagonal[book]) ** 2)
    return change


@compiled
def _product(table: NDArray[np.float32], places: NDArray[Any], values: NDArray[Any]) -> Floats:
    product = np.zeros(table.shape[1], np.float32)
    for at in range(len(values)):
        for output in range(len(product)):
            product[output] += values[at] * table[places[at], output]
    return product


@compiled
def _add(
    table: NDArray[np.float32], places: NDArray[Any], values: NDArray[Any], step: Floats
) -> None:
    for at in range(len(values)):
        for output in range(len(step)):
            table[places[at], output] += values[at] * step[output]
