"""The 2017 paper's linear SVMs, solved on the Gram matrix."""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from scipy.optimize import minimize_scalar
from scipy.special import expit

from booklens.fusion.gram import Dense, gram, mapped_back
from booklens.plugin.encoder import Outcomes
from booklens.plugin.method import Input, Method, Prediction
from booklens.scoring.folds import Rows, splits, stratified_folds
from booklens.scoring.metrics import weighted_f1

COSTS = [10.0**power for power in range(-4, 5)]
_GRID_FOLDS = 3
_MOST_NEWTON_STEPS = 50


class SingleTaskSvm(Method):
    """A linear SVM on all modalities side by side."""

    name = "svm-st"

    def classes(self, outcomes: Outcomes) -> Rows:
        return outcomes.labels

    def fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> None:
        fillers = {name: _mean_filler(encoded.present) for name, encoded in inputs.items()}
        # The added 1 is liblinear's intercept: a constant feature, regularised like the others.
        kernel = 1 + sum(
            fill @ inputs[name].shared(gram) @ fill.T for name, fill in fillers.items()
        )
        classes = self.classes(outcomes)
        (balanced, cost), margins = _best_setting(np.asarray(kernel), classes, outcomes, seed)
        *_, dual = one_against_rest(
            np.asarray(kernel), classes, balanced, COSTS[: COSTS.index(cost) + 1]
        )
        self.state = {
            "cost": cost,
            "balanced": balanced,
            "liked": _liked(classes, outcomes.labels),
            "slope": _slope(margins, outcomes.labels),
            "intercept": dual.sum(0),
            "inputs": {},
        }
        for name, fill in fillers.items():
            self.state["inputs"][name] = {
                "weights": mapped_back(inputs[name].values, fill.T @ dual),
                "mean": inputs[name].shared(gram).mean(0) @ (fill.T @ dual),
            }

    def predict(self, inputs: Mapping[str, Input], genres: NDArray[np.int64]) -> Prediction:
        decisions = self.state["intercept"] + sum(
            inputs[name].spread(inputs[name].values @ part["weights"], missing=part["mean"])
            for name, part in self.state["inputs"].items()
        )
        return Prediction(expit(self.state["slope"] * _margin(decisions, self.state["liked"])))


class MultitaskSvm(SingleTaskSvm):
    """A linear SVM that tells pairs of genre and label apart, and keeps the label."""

    name = "svm-mt"

    def classes(self, outcomes: Outcomes) -> Rows:
        return outcomes.strata


def _mean_filler(present: NDArray[np.bool_]) -> Dense:
    """The matrix that gives each book its own row, or the mean row if it has none."""
    filler = np.full((len(present), present.sum()), 1 / present.sum())
    filler[present] = np.eye(present.sum())
    return filler


def _liked(classes: Rows, labels: Rows) -> NDArray[np.bool_]:
    return np.asarray(labels[np.unique(classes, return_index=True)[1]] == 1)


def _margin(decisions: Dense, liked: NDArray[np.bool_]) -> Dense:
    """How far the best class of liked books leads the best of the others."""
    return np.asarray(decisions[:, liked].max(1) - decisions[:, ~liked].max(1))


def _best_setting(
    kernel: Dense, classes: Rows, outcomes: Outcomes, seed: int
) -> tuple[tuple[bool, float], Dense]:
    """The setting with the best cross-validated weighted F1, and its held-out margins."""
    margins = {setting: np.empty(len(classes)) for setting in product((True, False), COSTS)}
    folds = stratified_folds(outcomes.strata, _GRID_FOLDS, np.random.default_rng(seed))
    for (train, held), balanced in product(splits(folds), (True, False)):
        liked = _liked(classes[train], outcomes.labels[train])
        path = one_against_rest(kernel[np.ix_(train, train)], classes[train], balanced, COSTS)
        for cost, dual in zip(COSTS, path, strict=True):
            margins[balanced, cost][held] = _margin(kernel[np.ix_(held, train)] @ dual, liked)
    everyone = np.ones((1, len(classes)))
    best = max(
        margins, key=lambda key: weighted_f1(outcomes.labels, expit(margins[key]), everyone)[0]
    )
    return best, margins[best]


def _slope(margins: Dense, labels: Rows) -> float:
    """Platt's scaling without an intercept, so that 0.5 falls on the SVM's own boundary."""
    spread = float(np.sqrt(np.mean(margins**2))) or 1.0
    signed = (2 * labels - 1) * margins / spread
    best = minimize_scalar(lambda slope: np.logaddexp(0, -slope * signed).sum(), bounds=(0.01, 6))
    return float(best.x / spread)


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
        target[inside] = solve(system, signs[inside], assume_a="pos", check_finite=False)
        reached = kernel @ target
        if np.array_equal(signs * reached < 1, inside):
            return target
        before, step = objective(dual, decisions), 1.0
        towards, change = target - dual, reached - decisions
        while step > 1e-6 and objective(dual + step * towards, decisions + step * change) > before:
            step /= 2
        dual, decisions = dual + step * towards, decisions + step * change
    return dual
