"""liblinear's default SVM (squared hinge, L2 penalty), solved exactly on a kernel matrix."""

from collections.abc import Iterator

import numpy as np
import scipy
from numpy.typing import NDArray

from booklens.arrays import Floats, Indices

_MOST_NEWTON_STEPS = 50


def one_against_rest(
    kernel: Floats, classes: Indices, balanced: bool, costs: list[float]
) -> Iterator[Floats]:
    """For each cost in turn, dual weights (books by classes), as liblinear would find them."""
    members, shares = memberships(classes, balanced)
    dual = np.zeros(members.shape)
    for cost in costs:
        problems = zip(members.T, cost * shares.T, dual.T, strict=True)
        dual = np.stack([_squared_hinge(kernel, *problem) for problem in problems], 1)
        yield both_sides(dual)


def memberships(classes: Indices, balanced: bool) -> tuple[NDArray[np.bool_], Floats]:
    """Books by problems: who is singled out, and each one's cost. Two classes are one problem."""
    _, class_of, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    weights = (len(classes) / len(sizes) / sizes)[class_of] if balanced else np.ones(len(classes))
    members = class_of[:, None] == np.arange(len(sizes))
    if len(sizes) == 2:
        return members[:, 1:], weights[:, None]
    return members, np.where(members, weights[:, None], 1)  # as liblinear has it


def both_sides(dual: Floats) -> Floats:
    return np.hstack([-dual, dual]) if dual.shape[1] == 1 else dual


def _squared_hinge(
    kernel: Floats, positive: NDArray[np.bool_], costs: Floats, dual: Floats
) -> Floats:
    """Minimise |w|^2 / 2 + sum(cost * hinge^2) by Newton's method, starting from `dual`."""
    signs = np.where(positive, 1.0, -1.0)

    def objective(weights: Floats, decisions: Floats) -> float:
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
