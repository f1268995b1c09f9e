"""A solver for corpora too large for a matrix of books by books.

Dual coordinate ascent (Hsieh et al., 2008; Shalev-Shwartz and Zhang, 2013) visits one book at a
time, and keeps only the weights on the features. It reaches the exact solvers' answer in a number
of passes that does not grow with the corpus.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from booklens.arrays import Floats, Indices, evenly_spaced
from booklens.compiled import compiled
from booklens.extraction.columns import are_many
from booklens.fusion.solvers.gram import mean_row
from booklens.fusion.solvers.out_of_core import blocks
from booklens.plugin.encoder import Outcomes
from booklens.plugin.method import Input
from booklens.plugin.options import Option

SAMPLE_BOOKS = 1_500  # on which a method's settings are chosen, with the exact solver
LEFT_OUT = 1e12  # the noise of a book that must not count
_MOST_PASSES = 50
_TOLERANCE = 0.01  # the root mean square of a pass's corrections, in units of the targets


class Scalable:
    """A method with an exact solver and a streaming one."""

    solver = Option("auto", "auto streams past 5,000 books", choices=("auto", "exact", "streaming"))

    def streams(self, outcomes: Outcomes) -> bool:
        return self.solver == "streaming" or (self.solver == "auto" and are_many(len(outcomes)))


def sample_of(inputs: Mapping[str, Input], outcomes: Outcomes, most: int) -> Indices:
    """About `most` books, evenly spaced, among them a few of each stratum and with each input."""
    strata = outcomes.strata
    kinds = [*(strata == each for each in np.unique(strata)), *(i.present for i in inputs.values())]
    few = (np.flatnonzero(kind)[:3] for kind in kinds)
    return np.unique(np.concatenate([evenly_spaced(len(outcomes), most), *few]))


class Centred:
    """An input less its mean, which is never subtracted, as that would fill sparse rows in.

    Attributes:
        along: for each book that has the input, the product of its row with the mean.
        squares: the square of its centred row's length.
    """

    def __init__(self, encoded: Input) -> None:
        self.encoded, self.rows = encoded, sparse.csr_array(encoded.values)
        books = self.rows.shape[0]
        self.mean = mean_row(self.rows)
        self.along = (self.rows @ self.mean).astype(float)
        squares = [self.rows[rows].power(2).sum(1) for rows in blocks(books)]
        self.squares = np.maximum(np.concatenate(squares) - 2 * self.along + self.along.mean(), 0)


def solve(
    parts: Sequence[Centred],
    weights: Floats,
    groups: Indices,
    targets: Floats,
    noise: Floats,
    hinge: bool = False,
) -> tuple[Floats, Floats]:
    """The dual weights of a kernel ridge regression, or with `hinge` of an SVM, and its outputs.

    Args:
        weights: of each part's kernel, and last of the constant one: within each group, and last
            over all the books.
        targets, noise: books by outputs.
    """
    from numba.typed import List

    books, outputs = targets.shape
    present = np.array([part.encoded.present for part in parts])
    rows = np.where(present, np.cumsum(present, 1) - 1, -1)
    along, squares = np.zeros(present.shape), np.ones((len(weights), books))
    along[present] = np.concatenate([part.along for part in parts])
    squares[:-1] = [part.encoded.spread(part.squares) for part in parts]
    diagonal = (squares * (weights[:, groups] + weights[:, -1:])).sum(0)
    # numba's lists hold one type, so 32-bit and 64-bit indices are both seen as 32-bit words.
    arrays = (
        List([np.asarray(part.rows.data, np.float32) for part in parts]),
        List([part.rows.indices.view(np.uint32) for part in parts]),
        np.array([part.rows.indices.itemsize // 4 for part in parts]),
        List([part.rows.indptr.astype(np.int64) for part in parts]),
    )
    means = along, np.array([part.along.mean() for part in parts])
    tables = List([np.zeros((weights.shape[1], len(p.mean), outputs), np.float32) for p in parts])
    totals, dual = np.zeros((2, *weights.shape, outputs)), np.zeros(targets.shape)
    fitted, random = np.zeros(targets.shape), np.random.default_rng(0)
    problem = diagonal, np.ascontiguousarray(targets, float), np.ascontiguousarray(noise, float)
    for _ in range(_MOST_PASSES):
        order = random.permutation(books)
        state = tables, totals, dual, fitted
        change = _pass(order, groups, rows, *arrays, *means, weights, *problem, hinge, *state)
        if np.sqrt(change / dual.size) < _TOLERANCE:
            break
    return dual, fitted


@compiled
def _pass(
    order: Indices,
    groups: Indices,
    rows: Indices,
    data: Any,
    columns: Any,
    strides: Indices,
    starts: Any,
    along: Floats,
    mean_squares: Floats,
    weights: Floats,
    diagonal: Floats,
    targets: Floats,
    noise: Floats,
    hinge: bool,
    tables: Any,
    totals: Floats,
    dual: Floats,
    fitted: Floats,
) -> float:
    """`tables` sum the rows times their dual weights; `totals` those weights, and `along` times."""
    change, sums, step = 0.0, totals[0], np.zeros(dual.shape[1], np.float32)
    for book in order:
        slots, output = (groups[book], weights.shape[1] - 1), fitted[book]
        output[:] = 0
        for is_update in (False, True):
            for slot in slots:
                if is_update:
                    sums[-1, slot] += step
                else:
                    output += weights[-1, slot] * sums[-1, slot]
                for part in range(len(data)):
                    row, weight = rows[part, book], weights[part, slot]
                    if row < 0 or weight == 0:
                        continue
                    low, high, stride = starts[part][row], starts[part][row + 1], strides[part]
                    values = data[part][low:high]
                    places = columns[part][low * stride : high * stride : stride]
                    if is_update:
                        _add(tables[part][slot], places, values, step)
                        sums[part, slot] += step
                        totals[1, part, slot] += step * along[part, book]
                    else:
                        centring = sums[part, slot] * (mean_squares[part] - along[part, book])
                        product = _product(tables[part][slot], places, values)
                        output += weight * (product + centring - totals[1, part, slot])
            if not is_update:
                gap = targets[book] - output - noise[book] * dual[book]
                wanted = dual[book] + gap / (diagonal[book] + noise[book])
                step[:] = np.where(hinge & (wanted * targets[book] < 0), 0, wanted) - dual[book]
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
