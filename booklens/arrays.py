"""Names for numpy's array types, numbering, and even sampling."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.int64]


def numbered(values: ArrayLike) -> Indices:
    """Each value's place among the distinct values, in sorted order."""
    return np.unique(values, return_inverse=True)[1]


def evenly_spaced(count: int, most: int) -> Indices:
    """At most `most` of `count` indices."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)
