"""From a method's raw outputs to probabilities."""

import numpy as np
import scipy

from booklens.errors import TrainingError
from booklens.fusion.gram import Dense
from booklens.plugin.encoder import Outcomes, State


def of_logits(logits: Dense) -> Dense:
    """One column is the log-odds of class 1; several are one for each class."""
    logits = logits.astype(np.float64)
    if logits.shape[1] == 1:
        return np.asarray(scipy.special.expit(logits[:, 0]))
    return np.asarray(scipy.special.softmax(logits, axis=1))


def check_ratings(outcomes: Outcomes, who: str) -> None:
    if missing := int(np.isnan(outcomes.ratings).sum()):
        raise TrainingError(
            f"{who} predicts a number, and {missing} of the {len(outcomes)} training books have "
            "none of which their label is a cut. Name a numeric column: --target rating."
        )


def rating_scale(outcomes: Outcomes, errors: Dense) -> State:
    """What turns a predicted rating into a probability: the cut, and the typical error."""
    highest_below = outcomes.ratings[outcomes.labels == 0].max()
    cut = (highest_below + outcomes.ratings[outcomes.labels == 1].min()) / 2
    return {"cut": float(cut), "error": float(np.sqrt(np.mean(errors**2))) or 1.0}


def of_ratings(ratings: Dense, scale: State) -> Dense:
    """The chance that the true rating is past the cut, if errors are normal."""
    return np.asarray(scipy.special.ndtr((ratings - scale["cut"]) / scale["error"]))
