"""Genre-aware multiple-kernel regression."""

from collections.abc import Mapping

import numpy as np
import scipy
from numpy.typing import NDArray

from booklens.fusion.gram import Dense
from booklens.fusion.methods.kernel_weights import Evidence
from booklens.fusion.methods.kernels import Kernel, predicted
from booklens.fusion.probabilities import calibration_of, of_logits, rating_scores, soft_labels
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.method import Input, Method, Prediction


class GenreKernel(Method):
    """Kernel regression that learns how much each modality counts, overall and by genre."""

    name = "genre-kernel"

    def fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> None:
        kernels = [
            (name, Kernel(each, radial))
            for name, each in inputs.items()
            for radial in ((False, True) if isinstance(each.values, np.ndarray) else (False,))
        ]
        genres, scores = outcomes.genres, rating_scores(outcomes)
        targets: Dense
        if outcomes.class_count > 2:
            targets = np.eye(outcomes.class_count)[outcomes.labels]
        else:
            targets = soft_labels(outcomes)[:, None]
        targets = (targets - targets.mean(0)) / np.sqrt(targets.var(0).mean())
        evidence = Evidence(
            np.stack([k.matrix for _, k in kernels]), genres, outcomes.genre_count, targets
        )
        weights = evidence.best_weights()

        precision, _ = evidence.precision(weights)
        outputs = targets if scores is None else np.column_stack([targets, scores - scores.mean()])
        dual = precision @ outputs
        left_out = outputs - dual / precision.diagonal()[:, None]  # each book, from all the others
        in_genre = np.eye(outcomes.genre_count)[genres]
        self.state = {
            "inputs": list(inputs),
            "offsets": weights.offset * in_genre.T @ dual,
            "calibration": calibration_of(left_out[:, : targets.shape[1]], outcomes.labels),
            "rating": None if scores is None else _rating_scale(outcomes, scores, left_out[:, -1]),
            "kernels": [],
        }
        for (name, kernel), shared, own in zip(kernels, weights.shared, weights.own, strict=True):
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


def _rating_scale(outcomes: Outcomes, scores: Dense, left_out: Dense) -> State:
    """The way back from normal scores to ratings, and the errors that a new book may expect."""
    known = np.isfinite(outcomes.ratings)
    centred, levels = (
        (scores - scores.mean())[known],
        scipy.special.ndtr(np.linspace(-3.5, 3.5, 141)),
    )
    errors = centred - left_out[known]
    return {
        "scores": np.quantile(centred, levels),
        "ratings": np.quantile(outcomes.ratings[known], levels),
        "errors": np.quantile(errors, np.linspace(0.005, 0.995, 100)),
        # Weibull's positions allow for the sample's size, as a conformal interval does.
        "ends": np.quantile(errors, [0.025, 0.975], method="weibull"),
    }
