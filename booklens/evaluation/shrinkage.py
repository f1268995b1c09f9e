"""How hard to shrink each block of a regression's columns, by empirical Bayes (MacKay, 1992).

Under one penalty for all, columns that hold nothing would add noise, and make the baseline too easy
to beat.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from booklens.arrays import Floats, evenly_spaced

_MOST_BOOKS = 2_000
_ROUNDS = 12
_PRIOR_VARIANCE = 0.02  # of a coefficient, as a share of the noise's; worth one coefficient


def block_scales(blocks: Sequence[Any], outcomes: Floats) -> list[float]:
    """The factor for each block that makes a ridge penalty of 1 the likeliest.

    The blocks' first rows are those of the `outcomes`, which are books by outputs.
    """
    rows = evenly_spaced(len(outcomes), _MOST_BOOKS)
    owners = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    table = sparse.hstack(blocks, "csr")[rows]
    shared = np.flatnonzero((table != 0).sum(0) > 1)  # a column of one book is only more noise
    x, y, owners = table[:, shared].toarray(), outcomes[rows], owners[shared]
    x, y = x - x.mean(0), y - y.mean(0)
    products, moments, variances = x.T @ x, x.T @ y, np.ones(len(blocks))
    for _ in range(_ROUNDS if y.any() else 0):
        inverse = np.linalg.inv(products + np.diag(1 / variances[owners]))
        weights = inverse @ moments
        fitted = np.bincount(owners, 1 - inverse.diagonal() / variances[owners], len(blocks))
        noise = np.sum((y - x @ weights) ** 2) / max(len(y) - 1 - fitted.sum(), 1)
        squares = np.bincount(owners, (weights**2).sum(1), len(blocks)) / max(noise, 1e-3 * y.var())
        variances = (squares + _PRIOR_VARIANCE) / (fitted + 1)
    return list(np.sqrt(variances))
