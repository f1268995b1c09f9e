"""The 2017 paper's linear SVMs, solved on the Gram matrix."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import scipy
from numpy.typing import NDArray

from booklens.arrays import Floats, Indices
from booklens.fusion.solvers.gram import filled, gram, mapped_back, mean_row
from booklens.fusion.solvers.streaming import SAMPLE_BOOKS, Centred, Scalable, sample_of, solve
from booklens.fusion.solvers.svm import both_sides, memberships, one_against_rest
from booklens.plugin.encoder import Outcomes
from booklens.plugin.method import Input, Method, Prediction
from booklens.plugin.papers import PAPER_2017
from booklens.scoring.metrics import log_loss, weighted_f1
from booklens.splits.folds import splits
from booklens.targets.calibration import of_logits

COSTS = [10.0**power for power in range(-4, 5)]
_GRID_FOLDS = 3


class SingleTaskSvm(Scalable, Method):
    """A linear SVM on all modalities side by side."""

    citation = PAPER_2017
    name = "svm-st"

    def classes(self, outcomes: Outcomes) -> Indices:
        return outcomes.labels

    def fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> None:
        classes, streams = self.classes(outcomes), self.streams(outcomes)
        rows = sample_of(inputs, outcomes, SAMPLE_BOOKS) if streams else np.arange(len(classes))
        kernel = _kernel(
            {name: each.take(rows) for name, each in inputs.items()} if streams else inputs
        )
        (balanced, cost), margins = _best_setting(kernel, classes[rows], outcomes.take(rows), seed)
        if streams:
            dual = _streamed(inputs, classes, balanced, cost)
        else:
            *_, dual = one_against_rest(kernel, classes, balanced, COSTS[: COSTS.index(cost) + 1])
        self.state = {
            "cost": cost,
            "balanced": balanced,
            "owners": _owners(classes, outcomes.labels),
            "class_count": outcomes.class_count,
            "slope": _slope(margins, outcomes.labels[rows]),
            "intercept": dual.sum(0),
            "inputs": {},
        }
        for name, each in inputs.items():
            # A book that lacks the input stands at its mean; the streaming solver centres on that.
            own = dual[each.present]
            share = -own.mean(0) if streams else dual[~each.present].sum(0) / len(own)
            weights = mapped_back(each.values, own + share)
            mean = mean_row(each.values) @ weights
            self.state["inputs"][name] = {"weights": weights, "mean": mean}
            self.state["intercept"] = self.state["intercept"] - streams * mean

    def predict(self, inputs: Mapping[str, Input], genres: NDArray[np.int64]) -> Prediction:
        decisions = self.state["intercept"] + sum(
            inputs[name].spread(inputs[name].values @ part["weights"], missing=part["mean"])
            for name, part in self.state["inputs"].items()
        )
        margins = _margins(decisions, self.state["owners"], self.state["class_count"])
        return Prediction(of_logits(self.state["slope"] * margins))


class MultitaskSvm(SingleTaskSvm):
    """A linear SVM that tells pairs of genre and label apart, and keeps the label."""

    name = "svm-mt"

    def classes(self, outcomes: Outcomes) -> Indices:
        return outcomes.strata


def _kernel(inputs: Mapping[str, Input]) -> Floats:
    """The added 1 is liblinear's intercept: a constant feature, regularised like the others."""
    kernel = np.ones((len(next(iter(inputs.values())).present),) * 2)
    for each in inputs.values():
        kernel += filled(each.shared(gram), each.present)
    return kernel


def _streamed(inputs: Mapping[str, Input], classes: Indices, balanced: bool, cost: float) -> Floats:
    members, shares = memberships(classes, balanced)
    parts = [each.shared(Centred) for each in inputs.values()]
    weights, one_group = np.tile([0.0, 1.0], (len(parts) + 1, 1)), np.zeros_like(classes)
    signs = np.where(members, 1.0, -1.0)
    return both_sides(solve(parts, weights, one_group, signs, 0.5 / (cost * shares), hinge=True)[0])


def _owners(classes: Indices, labels: Indices) -> Indices:
    """The label of each of the SVM's classes."""
    return labels[np.unique(classes, return_index=True)[1]]


def _margins(decisions: Floats, owners: Indices, labels: int) -> Floats:
    """Each label's best decision. Of two labels, only how far the second leads."""
    lowest = decisions.min(1) - 1  # for a label that no training book had
    best = [
        decisions[:, owners == label].max(1) if label in owners else lowest
        for label in range(labels)
    ]
    return np.stack([best[1] - best[0]] if labels == 2 else best, axis=1)


def _best_setting(
    kernel: Floats, classes: Indices, outcomes: Outcomes, seed: int
) -> tuple[tuple[bool, float], Floats]:
    """The setting with the best cross-validated weighted F1, and its held-out margins."""
    width = 1 if outcomes.class_count == 2 else outcomes.class_count
    margins = {
        setting: np.empty((len(classes), width)) for setting in product((True, False), COSTS)
    }
    folds = outcomes.folds(_GRID_FOLDS, np.random.default_rng(seed))
    for (train, held), balanced in product(splits(folds), (True, False)):
        owners = _owners(classes[train], outcomes.labels[train])
        path = one_against_rest(kernel[np.ix_(train, train)], classes[train], balanced, COSTS)
        for cost, dual in zip(COSTS, path, strict=True):
            decisions = kernel[np.ix_(held, train)] @ dual
            margins[balanced, cost][held] = _margins(decisions, owners, outcomes.class_count)
    everyone = np.ones((1, len(classes)))
    best = max(
        margins,
        key=lambda key: weighted_f1(outcomes.labels, of_logits(margins[key]), everyone)[0],
    )
    return best, margins[best]


def _slope(margins: Floats, labels: Indices) -> float:
    """Platt's scaling without an intercept, so that 0.5 falls on the SVM's own boundary."""
    centred = margins if margins.shape[1] == 1 else margins - margins.mean(1, keepdims=True)
    spread = float(np.sqrt(np.mean(centred**2))) or 1.0
    best = scipy.optimize.minimize_scalar(
        lambda slope: log_loss(labels, of_logits(slope * centred / spread)), bounds=(0.01, 6)
    )
    return float(best.x / spread)
