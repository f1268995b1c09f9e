"""Output heads: all that a method must do differently for each kind of outcome.

A method learns to give its head's `training_targets`. From its outputs on held-out books the head
makes a `calibration`, with which `predicted` turns new books' outputs into a `Prediction`.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np
import scipy

from booklens.arrays import Floats, Indices
from booklens.errors import TrainingError
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.method import Prediction
from booklens.scoring.classification import weighted_f1
from booklens.scoring.influence import placements
from booklens.scoring.metrics import decide
from booklens.splits.folds import separable
from booklens.targets.calibration import (
    Scaling,
    calibration_of,
    no_scaling,
    of_logits,
    quantile_map,
    residuals_of,
    temperature_scaling,
)
from booklens.targets.losses import NetworkLoss, SquaredEpsilonInsensitive, SquaredHinge, SvmLoss

_EPSILONS = (0.0, 0.5)  # in standard deviations of the rating
_GENRE_WEIGHTS = (0.03, 0.3)  # of a multitask regression's kernel within a genre
_PRIOR_BOOKS = 20  # shrinks a bias that only a few held-out books show


class Head:
    """The head of some training books' outcomes. `rows` are always indices of those books.

    Attributes:
        kind: its name in a saved calibration.
        loss: the networks' loss function.
        network_scaling: how their outputs become logits.
        svm_loss: the class of its `svm_losses`.
        softness: of soft labels, in standard deviations of the rating.
    """

    kind: str
    loss: str
    network_scaling: Scaling = staticmethod(no_scaling)
    svm_loss: type[SvmLoss]

    def __init__(self, outcomes: Outcomes, softness: float = 0.6) -> None:
        self.outcomes, self.softness = outcomes, softness

    @cached_property
    def training_targets(self) -> Floats:
        """Books by outputs: what a method should learn to give."""
        raise NotImplementedError

    @property
    def width(self) -> int:
        return int(self.training_targets.shape[1])

    def rating_head(self) -> RegressionHead | None:
        """A second head, if there are ratings to predict beside the outcome."""
        return None

    def without_ratings(self) -> Head:
        """The head that learns from the outcome alone."""
        return self

    def network_loss(self, multitask: bool) -> NetworkLoss:
        return NetworkLoss(
            self.loss, self.training_targets, self.outcomes.side if multitask else None
        )

    def svm_losses(self, rows: Indices, multitask: bool) -> list[SvmLoss]:
        """One for each setting that a grid search should try."""
        raise NotImplementedError

    def error(self, outputs: Floats, rows: Indices) -> float:
        """What a grid search minimises."""
        raise NotImplementedError

    def calibration(self, outputs: Floats, rows: Indices, scaling: Scaling) -> State:
        """Learned from held-out outputs. `scaling` is how classes get their logits."""
        raise NotImplementedError

    def prior(self) -> Floats:
        """What `calibrated` should give for a book of which nothing is known."""
        nothing, rows = np.zeros_like(self.training_targets), np.arange(len(self.training_targets))
        calibration = self.calibration(nothing, rows, calibration_of)
        return self.calibrated(calibration, nothing[:1]).ravel()

    @staticmethod
    def calibrated(calibration: State, outputs: Floats) -> Floats:
        """Outputs on their final scale. Older models lack some of the keys."""
        return np.asarray(calibration.get("slope", 1) * outputs + calibration.get("intercepts", 0))

    @staticmethod
    def prediction(calibrated: Floats) -> Prediction:
        raise NotImplementedError


class MulticlassHead(Head):
    """An output for each class. Calibrated, they are logits."""

    kind, loss, svm_loss = "multiclass", "cross_entropy", SquaredHinge
    # Early stopping leaves a network of many classes too unsure.
    network_scaling: Scaling = staticmethod(temperature_scaling)

    @cached_property
    def training_targets(self) -> Floats:
        return np.eye(self.outcomes.class_count)[self.outcomes.labels]

    def svm_losses(self, rows: Indices, multitask: bool) -> list[SvmLoss]:
        outcomes = self.outcomes.take(rows)
        return [SquaredHinge(outcomes, multitask, balanced) for balanced in (True, False)]

    def error(self, outputs: Floats, rows: Indices) -> float:
        return -weighted_f1(self.outcomes.labels[rows], decide(of_logits(outputs))).value

    def calibration(self, outputs: Floats, rows: Indices, scaling: Scaling) -> State:
        """Only classes of several groups count: a class's one group, held out, is always missed.

        The other classes get the intercept of the smallest that count.
        """
        labels, base = self.outcomes.labels, self._log_sizes()
        pairs = np.unique([labels, separable(labels, self.outcomes.groups)], axis=1)
        classes = np.intersect1d(labels[rows], np.flatnonzero(np.bincount(pairs[0]) > 1))
        if len(classes) < 2:
            classes = np.arange(self.width)
        kept = np.isin(labels[rows], classes)
        renumbered = np.searchsorted(classes, labels[rows[kept]])
        found = scaling(outputs[kept][:, classes], renumbered, base[classes])
        own, sizes = np.broadcast_to(found["intercepts"], len(classes)), base[classes]
        intercepts = np.full(self.width, own[sizes == sizes.min()].mean())
        intercepts[base < 0] -= 3  # no training book is of the class
        intercepts[classes] = own
        return {"kind": self.kind, "slope": found["slope"], "intercepts": intercepts}

    def _log_sizes(self) -> Floats:
        sizes = np.bincount(self.outcomes.labels, minlength=self.outcomes.class_count)
        return np.asarray(np.log(sizes + 0.5))

    @staticmethod
    def prediction(calibrated: Floats) -> Prediction:
        return Prediction(of_logits(calibrated))


class BinaryHead(MulticlassHead):
    """One output. Calibrated, it is the log-odds of class 1."""

    kind, loss = "binary", "binary_cross_entropy_with_logits"
    network_scaling = staticmethod(no_scaling)

    @cached_property
    def training_targets(self) -> Floats:
        """Soft labels, given ratings: a book just past the cut might have fallen short."""
        labels = self.outcomes.labels
        if self.rating_head() is None:
            return labels[:, None].astype(float)
        cut = scipy.special.ndtri(1 - labels[np.isfinite(self.outcomes.ratings)].mean())
        return np.asarray((1 + np.tanh((_normal_scores(self.outcomes) - cut) / self.softness)) / 2)

    def rating_head(self) -> RegressionHead | None:
        known = np.isfinite(self.outcomes.ratings)
        are_enough = known.mean() >= 0.5 and len(set(self.outcomes.labels[known])) == 2
        return RegressionHead(self.outcomes) if are_enough else None

    def without_ratings(self) -> Head:
        return BinaryHead(replace(self.outcomes, ratings=np.full(len(self.outcomes), np.nan)))

    def calibration(self, outputs: Floats, rows: Indices, scaling: Scaling) -> State:
        labels, base = self.outcomes.labels[rows], np.diff(self._log_sizes())
        return {"kind": self.kind, **scaling(outputs, labels, base)}


class RegressionHead(Head):
    """One output, the number's normal score. Calibrated, it is the number and its interval."""

    kind, loss, svm_loss = "regression", "mse_loss", SquaredEpsilonInsensitive

    @cached_property
    def training_targets(self) -> Floats:
        return standardised(_normal_scores(self.outcomes))

    def svm_losses(self, rows: Indices, multitask: bool) -> list[SvmLoss]:
        outcomes, targets = self.outcomes.take(rows), self.training_targets[rows]
        settings = product(_EPSILONS, _GENRE_WEIGHTS if multitask else (0.0,))
        return [SquaredEpsilonInsensitive(outcomes, targets, *setting) for setting in settings]

    def error(self, outputs: Floats, rows: Indices) -> float:
        return float(np.mean((outputs - self.training_targets[rows]) ** 2))

    def calibration(self, outputs: Floats, rows: Indices, scaling: Scaling) -> State:
        ratings, scores = self.outcomes.ratings, self.training_targets[:, 0]
        known = np.isfinite(ratings)
        outputs, rows = outputs[known[rows]], rows[known[rows]]
        state = residuals_of(outputs[:, 0], scores[rows])
        state |= quantile_map(scores[known], ratings[known])
        # Smearing takes errors to be alike for all books, and many ties make it biased.
        errors = ratings[rows].clip(*state["fences"]) - self.calibrated(state, outputs)[:, 0]
        return {"kind": self.kind, **state, "bias": errors.sum() / (len(rows) + _PRIOR_BOOKS)}

    @staticmethod
    def calibrated(calibration: State, outputs: Floats) -> Floats:
        """The mean is taken over the errors that a book may have: Duan's smearing estimate."""
        scores = Head.calibrated(calibration, outputs)
        likely, ends = (
            np.interp(scores + calibration[name], calibration["scores"], calibration["ratings"])
            for name in ("errors", "ends")
        )
        fences = calibration.get("fences", (-np.inf, np.inf))
        mean = likely.clip(*fences).mean(1) + calibration.get("bias", 0)
        return np.column_stack([mean.clip(*fences), ends])

    @staticmethod
    def prediction(calibrated: Floats) -> Prediction:
        # A skewed outcome's mean may lie outside the middle 95%. The interval takes it in.
        ends = np.column_stack([calibrated.min(1), calibrated.max(1)])
        return Prediction(rating=calibrated[:, 0], rating_interval=ends)


class ThresholdHead(RegressionHead):
    """Yes or no, by a regression of the rating of which the label is a cut.

    Calibrated, it gives the rating, and the chance that a normal error leaves it past the cut.
    """

    kind = "threshold"

    @cached_property
    def training_targets(self) -> Floats:
        return standardised(self.outcomes.ratings[:, None])

    def calibration(self, outputs: Floats, rows: Indices, scaling: Scaling) -> State:
        ratings, labels = self.outcomes.ratings, self.outcomes.labels
        return {
            "kind": self.kind,
            "slope": ratings.std(),
            "intercepts": ratings.mean(),
            "cut": (ratings[labels == 0].max() + ratings[labels == 1].min()) / 2,
            "error": ratings.std() * np.sqrt(self.error(outputs, rows)) or 1.0,
        }

    @staticmethod
    def calibrated(calibration: State, outputs: Floats) -> Floats:
        rating = Head.calibrated(calibration, outputs)
        chance = scipy.special.ndtr((rating - calibration["cut"]) / calibration["error"])
        return np.hstack([rating, chance])

    @staticmethod
    def prediction(calibrated: Floats) -> Prediction:
        return Prediction(calibrated[:, 1], rating=calibrated[:, 0])


_HEADS = {head.kind: head for head in (BinaryHead, MulticlassHead, RegressionHead, ThresholdHead)}


def head_for(outcomes: Outcomes) -> Head:
    return _HEADS[outcomes.kind](outcomes)


def regression_head_for(outcomes: Outcomes, who: str) -> Head:
    """The head of a method that can only regress, whatever the kind of outcome."""
    if (missing := np.isnan(outcomes.ratings)).any():
        books = "the training books" if missing.all() else "some of the training books"
        raise TrainingError(
            f"{who} predicts a number, and {books} have none of which their label is a cut. "
            "Name a numeric column: --target rating."
        )
    return (RegressionHead if outcomes.is_regression else ThresholdHead)(outcomes)


def saved_head(calibration: State, default: type[Head] = MulticlassHead) -> type[Head]:
    """The head that made a calibration. Older models name none, and have their method's default."""
    return _HEADS.get(calibration.get("kind", ""), default)


def predicted(
    calibration: State, outputs: Floats, default: type[Head] = MulticlassHead
) -> Prediction:
    head = saved_head(calibration, default)
    return head.prediction(head.calibrated(calibration, outputs))


def standardised(targets: Floats) -> Floats:
    """Each column centred, and all scaled alike to a mean variance of 1."""
    return np.asarray((targets - targets.mean(0)) / (np.sqrt(targets.var(0).mean()) or 1.0))


def _normal_scores(outcomes: Outcomes) -> Floats:
    """The ratings' ranks as normal scores, in one column, so that no outlier or skew counts.

    Ties share their middle rank. A book without a rating gets its class's mean score.
    """
    ratings, labels = outcomes.ratings, outcomes.labels
    known, scores = np.isfinite(ratings), np.empty(len(labels))
    scores[known] = scipy.special.ndtri(placements(ratings[known], ratings[known]))
    for label in np.unique(labels[~known]):
        scores[~known & (labels == label)] = scores[known & (labels == label)].mean()
    return scores[:, None]
