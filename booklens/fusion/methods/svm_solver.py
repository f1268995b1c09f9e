"""liblinear's default SVM (squared hinge, L2 penalty), solved exactly on a kernel matrix."""

from collections.abc import Iterator

import numpy as np
import scipy
from numpy.typing import NDArray

from booklens.fusion.gram import Dense
from booklens.scoring.folds import Rows

_MOST_NEWTON_STEPS = 50


def one_against_rest(
    kernel: Dense, classes: Rows, balanced: bool, costs: list[float]
) -> Iterator[Dense]:
    """For each cost in turn, dual weights (books by classes), as liblinear would find them."""
    _, class_of, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    weights = (len(classes) / len(sizes) / sizes)[class_of] if balanced else np.ones(len(classes))
    dual = np.zeros((len(classes), len(sizes)))
    for cost in costs:
        dual = dual.copy()
        if len(sizes) == 2:
            dual[:, 1] = _squared_hinge(kernel, class_of == 1, cost * weights, dual[:, 1])
            dual[:, 0] = -dual[:, 1]
        else:
            for one in range(len(sizes)):
                own = class_of == one  # liblinear weights only the class that it singles out
                dual[:, one] = _squared_hinge(
                    kernel, own, cost * np.where(own, weights, 1), dual[:, one]
                )
        yield dual


def _squared_hinge(kernel: Dense, positive: NDArray[np.bool_], costs: Dense, dual: Dense) -> Dense:
    """Minimise |w|^2 / 2 + sum(cost * hinge^2) by Newton's method, starting from `dual`."""
    signs = np.where(positive, 1.0, -1.0)

    def objective(weights: Dense, decisions: Dense) -> float:
        return float(weights @ decisions / 2 + costs @ np.maximum(1 - signs * decisions, 0) ** 2)

    decisions = kernel @ dual
    for _ in range(_MOST_NEWTON_STEPS):
        inside = signs * decisions < 1
        system = kernel[inside][:, inside] + np.diag(0.5 / costs[inside])
        target = np.zeros(len(signs))
        target[inside] = scipy.linalg.solve(
            system, signs[inside], assume_a="pos", check_finite=False
        )
        reached = kernel @ target
        if np.array_equal(signs * reached < 1, inside):
            return target
        before, step = objective(dual, decisions), 1.0
        towards, change = target - dual, reached - decisions
        while step > 1e-6 and objective(dual + step * towards, decisions + step * change) > before:
            step /= 2
        dual, decisions = dual + step * towards, decisions + step * change
    return dual
