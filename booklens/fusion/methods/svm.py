"""The 2017 paper's linear SVMs, solved on the Gram matrix."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import scipy
from numpy.typing import NDArray

from booklens.fusion.gram import Dense, gram, mapped_back
from booklens.fusion.methods.svm_solver import one_against_rest
from booklens.plugin.encoder import Outcomes
from booklens.plugin.method import Input, Method, Prediction
from booklens.scoring.folds import Rows, splits, stratified_folds
from booklens.scoring.metrics import weighted_f1

COSTS = [10.0**power for power in range(-4, 5)]
_GRID_FOLDS = 3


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
        return Prediction(
            scipy.special.expit(self.state["slope"] * _margin(decisions, self.state["liked"]))
        )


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
        margins,
        key=lambda key: weighted_f1(outcomes.labels, scipy.special.expit(margins[key]), everyone)[
            0
        ],
    )
    return best, margins[best]


def _slope(margins: Dense, labels: Rows) -> float:
    """Platt's scaling without an intercept, so that 0.5 falls on the SVM's own boundary."""
    spread = float(np.sqrt(np.mean(margins**2))) or 1.0
    signed = (2 * labels - 1) * margins / spread
    best = scipy.optimize.minimize_scalar(
        lambda slope: np.logaddexp(0, -slope * signed).sum(), bounds=(0.01, 6)
    )
    return float(best.x / spread)
