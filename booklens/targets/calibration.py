"""From a method's raw outputs to probabilities."""

import numpy as np
import scipy

from booklens.arrays import Floats, Indices
from booklens.errors import TrainingError
from booklens.plugin.encoder import Outcomes, State
from booklens.scoring.influence import placements
from booklens.scoring.metrics import log_loss

_SOFTNESS = 0.6  # in standard deviations of the rating


def of_logits(logits: Floats) -> Floats:
    """One column is the log-odds of class 1; several are one for each class."""
    logits = logits.astype(np.float64)
    if logits.shape[1] == 1:
        return np.asarray(scipy.special.expit(logits[:, 0]))
    return np.asarray(scipy.special.softmax(logits, axis=1))


def check_ratings(outcomes: Outcomes, who: str) -> None:
    if (missing := np.isnan(outcomes.ratings)).any():
        books = "the training books" if missing.all() else "some of the training books"
        raise TrainingError(
            f"{who} predicts a number, and {books} have none of which their label is a cut. "
            "Name a numeric column: --target rating."
        )


def rating_scale(outcomes: Outcomes, errors: Floats) -> State:
    """What turns a predicted rating into a probability: the cut, and the typical error."""
    highest_below = outcomes.ratings[outcomes.labels == 0].max()
    cut = (highest_below + outcomes.ratings[outcomes.labels == 1].min()) / 2
    return {"cut": float(cut), "error": float(np.sqrt(np.mean(errors**2))) or 1.0}


def of_ratings(ratings: Floats, scale: State) -> Floats:
    """The chance that the true rating is past the cut, if errors are normal."""
    return np.asarray(scipy.special.ndtr((ratings - scale["cut"]) / scale["error"]))


def rating_scores(outcomes: Outcomes) -> Floats | None:
    """Ratings as normal scores, 0 at the cut, or None unless both classes have some.

    Ranks make stars and sales alike. A book without a rating gets its class's mean score.
    """
    known, labels = np.isfinite(outcomes.ratings), outcomes.labels
    if known.mean() < 0.5 or len(set(labels[known])) < 2:
        return None
    shares = np.where(known, placements(outcomes.ratings, outcomes.ratings[known]), 0.5)
    scores = scipy.special.ndtri(shares) - scipy.special.ndtri(1 - labels[known].mean())
    means = np.array([scores[known & (labels == label)].mean() for label in (0, 1)])
    return np.where(known, scores, means[labels])


def soft_labels(outcomes: Outcomes) -> Floats:
    """From 0 to 1. A book just past the cut might have fallen short, and counts for less."""
    scores = rating_scores(outcomes)
    return (
        outcomes.labels.astype(float) if scores is None else (1 + np.tanh(scores / _SOFTNESS)) / 2
    )


def base_logits(outcomes: Outcomes) -> Floats:
    """What the classes' sizes alone say."""
    logs = np.log(np.bincount(outcomes.labels, minlength=outcomes.class_count) + 0.5)
    return np.asarray(np.diff(logs) if len(logs) == 2 else logs)


def trust_in(logits: Floats, base: Floats, labels: Indices) -> float:
    """The best share for held-out logits in a mean with the base ones. It never sharpens them."""
    best = scipy.optimize.minimize_scalar(
        lambda share: log_loss(labels, of_logits(share * logits + (1 - share) * base)),
        bounds=(0.01, 1),
    )
    return float(best.x)


def calibration_of(outputs: Floats, labels: Indices) -> State:
    """One slope, and an intercept for each output, that make held-out outputs into logits."""

    def loss(parameters: Floats) -> float:
        fit = log_loss(labels, of_logits(parameters[0] * outputs + parameters[1:]))
        return len(labels) * fit + float(parameters @ parameters) / 50  # finite when all are right

    # Without signal, left-out outputs run against the labels: a negative slope would learn that.
    bounds = [(0.01, None), *[(None, None)] * outputs.shape[1]]
    best = scipy.optimize.minimize(
        loss, np.append(1.0, np.zeros(outputs.shape[1])), bounds=bounds
    ).x
    return {"slope": best[0], "intercepts": best[1:]}
