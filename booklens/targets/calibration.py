"""Calibration: from a method's outputs on held-out books to probabilities and intervals.

Each way of scaling gives the `slope` and `intercepts` that turn outputs into logits.
"""

from collections.abc import Callable

import numpy as np
import scipy

from booklens.arrays import Floats, Indices, evenly_spaced
from booklens.plugin.encoder import State
from booklens.scoring.metrics import log_loss

Scaling = Callable[[Floats, Indices, Floats], State]
"""It is given held-out outputs, their books' labels, and the logits of the classes' sizes."""

# Without signal, held-out outputs run against the outcome: a negative slope would learn that.
_LEAST_SLOPE = 0.01
_PRIOR_VARIANCE = 25  # keeps a slope finite when every book is right
_FEWEST_FOR_CONFORMAL = 39  # fewer errors have no 2.5% and 97.5% points
_MOST_KNOTS = 1_000


def of_logits(logits: Floats) -> Floats:
    """Probabilities. One column is the log-odds of class 1; several are one for each class."""
    logits = logits.astype(np.float64)
    if logits.shape[1] == 1:  # in numpy, which spares `predict` the import of scipy.special
        return np.asarray(np.exp(-np.logaddexp(0, -logits[:, 0])))
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True))


def calibration_of(outputs: Floats, labels: Indices, base: Floats | None = None) -> State:
    """Platt scaling: one slope, and an intercept for each output."""
    width = outputs.shape[1]
    truth = np.eye(max(width, 2))[labels, -width:]

    def loss(parameters: Floats) -> tuple[float, Floats]:
        probability = of_logits(parameters[0] * outputs + parameters[1:])
        errors = probability.reshape(truth.shape) - truth
        gradient = np.append(np.sum(errors * outputs), errors.sum(0))
        prior = float(parameters @ parameters) / (2 * _PRIOR_VARIANCE)
        fit = len(labels) * log_loss(labels, probability)
        return fit + prior, gradient + parameters / _PRIOR_VARIANCE

    bounds = [(_LEAST_SLOPE, None), *[(None, None)] * width]
    best = scipy.optimize.minimize(loss, np.eye(width + 1)[0], jac=True, bounds=bounds).x
    return {"slope": best[0], "intercepts": best[1:]}


def temperature_scaling(outputs: Floats, labels: Indices, base: Floats) -> State:
    """A slope alone, so that the predicted class stays the method's own."""
    centred = outputs if outputs.shape[1] == 1 else outputs - outputs.mean(1, keepdims=True)
    spread = float(np.sqrt(np.mean(centred**2))) or 1.0

    def loss(slope: float) -> float:
        fit = log_loss(labels, of_logits(slope * centred / spread))
        return len(labels) * fit + slope**2 / (2 * _PRIOR_VARIANCE)

    best = scipy.optimize.minimize_scalar(loss, bounds=(_LEAST_SLOPE, 50))
    return {"slope": float(best.x / spread), "intercepts": 0.0}


def shrinkage(logits: Floats, labels: Indices, base: Floats) -> State:
    """The best weighted mean of the logits and the base rates' own. It never sharpens them."""
    best = scipy.optimize.minimize_scalar(
        lambda share: log_loss(labels, of_logits(share * logits + (1 - share) * base)),
        bounds=(_LEAST_SLOPE, 1),
    )
    return {"slope": float(best.x), "intercepts": (1 - best.x) * base}


def no_scaling(logits: Floats, labels: Indices, base: Floats) -> State:
    return {"slope": 1.0, "intercepts": 0.0}


def residuals_of(outputs: Floats, scores: Floats) -> State:
    """A slope from held-out outputs to standardised scores, and the errors that are left.

    `errors` are 100 of their quantiles, and `ends` the two that bound a 95% conformal interval.
    """
    # The added 1 is a prior for a slope of 1, which counts when few books are held out.
    slope = max(float((outputs @ scores + 1) / (outputs @ outputs + 1)), _LEAST_SLOPE)
    errors, books = scores - slope * outputs, len(scores)
    low, high = np.quantile(errors, [0.025, 0.975], method="weibull")
    if books < _FEWEST_FOR_CONFORMAL:
        reach = scipy.special.stdtrit(books, 0.975) * np.sqrt(np.mean(errors**2))
        low, high = min(low, -reach), max(high, reach)
    quantiles = np.quantile(errors - errors.mean(), np.linspace(0.005, 0.995, 100))
    return {"slope": slope, "errors": quantiles, "ends": np.array([low, high])}


def quantile_map(scores: Floats, numbers: Floats) -> State:
    """The way back from normal scores to numbers: knots to interpolate between.

    A number that several books share is a plateau, up to halfway to its neighbours. The map goes
    on past the training range, unless such a tie shows a floor or a ceiling there. `fences` are
    Tukey's outer ones, at which outliers are clipped before a mean is taken: at most 5% a side.
    """
    some = np.argsort(numbers)[evenly_spaced(len(numbers), _MOST_KNOTS)]
    ys, firsts, counts = np.unique(numbers[some], return_index=True, return_counts=True)
    xs, (first, third) = scores[some[firsts]], np.quantile(ys, [0.25, 0.75])
    gaps, reach = np.r_[0, np.diff(xs), 0], 3 * (third - first)
    share = (1 - 1 / counts) / 2
    plateaus = np.column_stack([xs - share * gaps[:-1], xs + share * gaps[1:]]).ravel()
    low, high = ys[0] - reach * (counts[0] == 1), ys[-1] + reach * (counts[-1] == 1)
    fences = np.r_[first - reach, third + reach, np.quantile(numbers, [0.05, 0.95])]
    return {
        "scores": np.r_[xs[0] - 4, plateaus, xs[-1] + 4],
        "ratings": np.r_[max(low, 0) if ys[0] >= 0 else low, ys.repeat(2), high],
        "fences": np.clip([fences.min(), fences.max()], ys[0], ys[-1]),
    }
