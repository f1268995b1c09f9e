"""liblinear's SVMs (squared loss, L2 penalty), solved exactly on a kernel matrix."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import scipy

from booklens.arrays import Floats
from booklens.fusion.solvers.gram import filled, gram, mapped_back, mean_row
from booklens.plugin.encoder import State
from booklens.plugin.method import Input
from booklens.targets.losses import SvmLoss

_MOST_NEWTON_STEPS = 50


def linear_kernel(inputs: Mapping[str, Input]) -> Floats:
    """The added 1 is liblinear's intercept: a constant feature, regularised like the others."""
    return np.asarray(sum((filled(each.shared(gram), each.present) for each in inputs.values()), 1))


def svm_path(kernel: Floats, loss: SvmLoss, costs: Sequence[float]) -> Iterator[Floats]:
    """For each cost in turn, the dual weights of `loss.columns`. Each starts from the last."""
    if loss.task_weight:
        kernel = kernel * (1 + loss.task_weight * np.equal.outer(loss.tasks, loss.tasks))
    dual = np.zeros(loss.weights.shape)
    for cost in costs:
        problems = zip(loss.lower.T, loss.upper.T, cost * loss.weights.T, dual.T, strict=True)
        dual = np.stack([_newton(kernel, *problem) for problem in problems], 1)
        yield loss.columns(dual)


def _newton(kernel: Floats, lower: Floats, upper: Floats, costs: Floats, dual: Floats) -> Floats:
    """Minimise |w|^2 / 2 + sum(cost * distance^2) by Newton's method, starting from `dual`."""

    def gaps(decisions: Floats) -> Floats:
        return np.asarray(decisions.clip(lower, upper) - decisions)

    def objective(weights: Floats, decisions: Floats) -> float:
        return float(weights @ decisions / 2 + costs @ gaps(decisions) ** 2)

    decisions = kernel @ dual
    for _ in range(_MOST_NEWTON_STEPS):
        sides = np.sign(gaps(decisions))
        support = np.flatnonzero(sides)
        system = kernel[support][:, support] + np.diag(0.5 / costs[support])
        nearest, target = decisions.clip(lower, upper)[support], np.zeros(len(dual))
        factor = scipy.linalg.cho_factor(system.T, overwrite_a=True, check_finite=False)
        target[support] = scipy.linalg.cho_solve(factor, nearest, check_finite=False)
        reached = kernel @ target
        if np.array_equal(np.sign(gaps(reached)), sides):
            return target
        before, step = objective(dual, decisions), 1.0
        towards, change = target - dual, reached - decisions
        while step > 1e-6 and objective(dual + step * towards, decisions + step * change) > before:
            step /= 2
        dual, decisions = dual + step * towards, decisions + step * change
    return dual


def primal_weights(inputs: Mapping[str, Input], dual: Floats, centred: bool) -> State:
    """The intercept and each input's weights. A book that lacks an input stands at its mean."""
    intercept, parts = dual.sum(0), {}
    for name, each in inputs.items():
        own = dual[each.present]
        share = -own.mean(0) if centred else dual[~each.present].sum(0) / len(own)
        weights = mapped_back(each.values, own + share)
        parts[name] = {"weights": weights, "mean": mean_row(each.values) @ weights}
        intercept = intercept - centred * parts[name]["mean"]
    return {"intercept": intercept, "inputs": parts}
