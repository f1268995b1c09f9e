"""Genre-aware multiple-kernel regression."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import scipy
from numpy.typing import NDArray

from booklens.arrays import Floats, Indices
from booklens.fusion.solvers.kernel_weights import Evidence, Weights
from booklens.fusion.solvers.kernels import Kernel, StreamedKernel, predicted
from booklens.fusion.solvers.streaming import LEFT_OUT, SAMPLE_BOOKS, Scalable, sample_of, solve
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.method import Input, Method, Prediction
from booklens.splits.folds import separable
from booklens.targets.calibration import calibration_of, of_logits, rating_scores, soft_labels

# The kernels, their weights, the dual weights, and some books with their held-out outputs.
Solution = tuple[Sequence[Kernel | StreamedKernel], Weights, Floats, tuple[Indices, Floats]]


class GenreKernel(Scalable, Method):
    """Kernel regression that learns how much each modality counts, overall and by genre."""

    name = "genre-kernel"

    def fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> None:
        genres, scores = outcomes.genres, rating_scores(outcomes)
        targets: Floats
        if outcomes.class_count > 2:
            targets = np.eye(outcomes.class_count)[outcomes.labels]
        else:
            targets = soft_labels(outcomes)[:, None]
        targets = (targets - targets.mean(0)) / np.sqrt(targets.var(0).mean())
        outputs = targets if scores is None else np.column_stack([targets, scores - scores.mean()])
        solver = _streamed if self.streams(outcomes) else _exact
        kernels, weights, dual, (rows, left_out) = solver(inputs, outcomes, targets, outputs)
        in_genre, held_out = np.eye(outcomes.genre_count)[genres], np.full(len(outcomes), np.nan)
        held_out[rows] = left_out[:, -1]
        self.state = {
            "inputs": list(inputs),
            "offsets": weights.offset * in_genre.T @ dual,
            "calibration": calibration_of(left_out[:, : targets.shape[1]], outcomes.labels[rows]),
            "rating": None if scores is None else _rating_scale(outcomes, scores, held_out),
            "kernels": [],
        }
        parts = zip(_kinds(inputs), kernels, weights.shared, weights.own, strict=True)
        for (name, _), kernel, shared, own in parts:
            for_each_genre = (shared + own * in_genre)[:, :, None] * dual[:, None, :]
            predictor = kernel.predictor(for_each_genre.reshape(len(dual), -1))
            self.state["kernels"].append({"input": name, "weight": shared + own, **predictor})

    def predict(self, inputs: Mapping[str, Input], genres: NDArray[np.int64]) -> Prediction:
        state, books = self.state, np.arange(len(genres))
        outputs, shares = state["offsets"][genres], np.zeros((len(genres), len(state["inputs"])))
        for kernel in state["kernels"]:
            new = inputs[kernel["input"]]
            outputs += predicted(kernel, new).reshape(len(genres), *state["offsets"].shape)[
                books, genres
            ]
            shares[:, state["inputs"].index(kernel["input"])] += (
                kernel["weight"][genres] + 1e-12
            ) * new.present
        shares /= np.maximum(shares.sum(1, keepdims=True), 1e-30)
        slope, intercepts = state["calibration"]["slope"], state["calibration"]["intercepts"]
        probability = of_logits(slope * outputs[:, : len(intercepts)] + intercepts)
        if (scale := state["rating"]) is None:
            return Prediction(probability, shares)
        likely, ends = (
            np.interp(outputs[:, -1:] + scale[name], scale["scores"], scale["ratings"])
            for name in ("errors", "ends")
        )
        return Prediction(probability, shares, likely.mean(1), ends)


def _kinds(inputs: Mapping[str, Input]) -> list[tuple[str, bool]]:
    """Each kernel's input, and whether it is radial."""
    return [
        (name, radial)
        for name, each in inputs.items()
        for radial in ((False, True) if isinstance(each.values, np.ndarray) else (False,))
    ]


def _evidence(
    inputs: Mapping[str, Input], outcomes: Outcomes, targets: Floats
) -> tuple[list[Kernel], Evidence]:
    kernels = [Kernel(inputs[name], radial) for name, radial in _kinds(inputs)]
    matrices = np.stack([kernel.matrix for kernel in kernels])
    return kernels, Evidence(matrices, outcomes.genres, outcomes.genre_count, targets)


def _exact(
    inputs: Mapping[str, Input], outcomes: Outcomes, targets: Floats, outputs: Floats
) -> Solution:
    kernels, evidence = _evidence(inputs, outcomes, targets)
    weights = evidence.best_weights()
    precision, _ = evidence.precision(weights)
    held_out = leave_group_out(precision, outputs, separable(outcomes.labels, outcomes.groups))
    return kernels, weights, precision @ outputs, (np.arange(len(outputs)), held_out)


def leave_group_out(precision: Floats, outputs: Floats, groups: Indices) -> Floats:
    """What the books outside each book's group predict of it, in closed form."""
    # With a free intercept. Kernels and outputs are centred on all the books, so without one the
    # others' sum would give the group's away.
    sums = precision.sum(0)
    precision = precision - np.outer(sums, sums / sums.sum())
    dual = precision @ outputs
    errors = dual / precision.diagonal()[:, None]
    for group in np.flatnonzero(np.bincount(groups) > 1):
        rows = np.flatnonzero(groups == group)
        errors[rows] = np.linalg.solve(precision[np.ix_(rows, rows)], dual[rows])
    return np.asarray(outputs - errors)


def _streamed(
    inputs: Mapping[str, Input], outcomes: Outcomes, targets: Floats, outputs: Floats
) -> Solution:
    """The weights come from a sample. A twin fit without a tenth of the books calibrates."""
    rows = sample_of(inputs, outcomes, SAMPLE_BOOKS)
    sample = {name: each.take(rows) for name, each in inputs.items()}
    weights = _evidence(sample, outcomes.take(rows), targets[rows])[1].best_weights()
    # A kernel of next to no weight would cost as much time as any other.
    totals = weights.shared + weights.own.max(1)
    counts = totals > 1e-3 * totals.sum()
    weights = replace(weights, shared=weights.shared * counts, own=weights.own * counts[:, None])
    kernels = [StreamedKernel(inputs[name], radial) for name, radial in _kinds(inputs)]
    scaled = np.column_stack([weights.own, weights.shared]) * [[each.scale] for each in kernels]
    constant = [*[weights.offset] * outcomes.genre_count, 0]
    held = np.flatnonzero(outcomes.folds(10, np.random.default_rng(0)) == 0)
    width = outputs.shape[1]
    noise = np.full((len(outputs), 2 * width), weights.noise)
    noise[held, width:] = LEFT_OUT
    parts, twice = [kernel.features for kernel in kernels], np.hstack([outputs, outputs])
    dual, fitted = solve(parts, np.vstack([scaled, constant]), outcomes.genres, twice, noise)
    return kernels, weights, dual[:, :width], (held, fitted[held, width:])


def _rating_scale(outcomes: Outcomes, scores: Floats, left_out: Floats) -> State:
    """The way back from normal scores to ratings, and the errors that a new book may expect."""
    known = np.isfinite(outcomes.ratings)
    centred, levels = (
        (scores - scores.mean())[known],
        scipy.special.ndtr(np.linspace(-3.5, 3.5, 141)),
    )
    errors = (scores - scores.mean() - left_out)[np.isfinite(left_out) & known]
    return {
        "scores": np.quantile(centred, levels),
        "ratings": np.quantile(outcomes.ratings[known], levels),
        "errors": np.quantile(errors, np.linspace(0.005, 0.995, 100)),
        # Weibull's positions allow for the sample's size, as a conformal interval does.
        "ends": np.quantile(errors, [0.025, 0.975], method="weibull"),
    }
