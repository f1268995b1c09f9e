"""Genre-aware multiple-kernel regression."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from booklens.arrays import Indices
from booklens.fusion.methods.scalable import ScalableMethod
from booklens.fusion.solvers.exact import Solver
from booklens.fusion.solvers.kernels import kernel_outputs, kernels_of
from booklens.plugin.method import Input, Prediction
from booklens.targets.calibration import calibration_of
from booklens.targets.heads import Head, RegressionHead, predicted, standardised

_SOFTNESS = 1.5  # more than the networks take, so that books far from the cut still tell something


class GenreKernel(ScalableMethod):
    """Kernel regression that learns how much each modality counts, overall and by genre."""

    name = "genre-kernel"
    citation = "Rasmussen and Williams (MIT Press, 2006), Gaussian Processes for Machine Learning."

    def _fit(self, inputs: Mapping[str, Input], head: Head, solver: Solver, seed: int) -> None:
        head = type(head)(head.outcomes, _SOFTNESS)
        outcomes, rating_head = head.outcomes, head.rating_head()
        targets = np.hstack([standardised(h.training_targets) for h in (head, rating_head) if h])
        fit = solver.kernel_regression(inputs, outcomes, targets, head.width)
        main, extra = np.hsplit(fit.held_outputs, [head.width])
        in_genre = np.eye(outcomes.genre_count)[outcomes.genres]
        self.state = {
            "inputs": list(inputs),
            "offsets": fit.weights.offset * in_genre.T @ fit.dual,
            "calibration": head.calibration(main, fit.held, calibration_of),
            "rating": rating_head and rating_head.calibration(extra, fit.held, calibration_of),
            "kernels": [],
        }
        self.held_out = fit.held, predicted(self.state["calibration"], main)
        for (name, _), kernel, shared, own in zip(
            kernels_of(inputs), fit.kernels, fit.weights.shared, fit.weights.own, strict=True
        ):
            for_each_genre = (shared + own * in_genre)[:, :, None] * fit.dual[:, None, :]
            predictor = kernel.predictor(for_each_genre.reshape(len(outcomes), -1))
            self.state["kernels"].append({"input": name, "weight": shared + own, **predictor})

    def _predict(self, inputs: Mapping[str, Input], genres: Indices) -> Prediction:
        state, books = self.state, np.arange(len(genres))
        outputs, shares = state["offsets"][genres], np.zeros((len(genres), len(state["inputs"])))
        for kernel in state["kernels"]:
            new, place = inputs[kernel["input"]], state["inputs"].index(kernel["input"])
            for_each_genre = kernel_outputs(kernel, new).reshape(-1, *state["offsets"].shape)
            outputs += for_each_genre[books, genres]
            shares[:, place] += (kernel["weight"][genres] + 1e-12) * new.present
        shares /= np.maximum(shares.sum(1, keepdims=True), 1e-30)
        if state["rating"] is None:
            return replace(predicted(state["calibration"], outputs), attention=shares)
        probability = predicted(state["calibration"], outputs[:, :-1]).probability
        rating = RegressionHead.calibrated(state["rating"], outputs[:, -1:])
        return Prediction(probability, shares, rating[:, 0], rating[:, 1:])
