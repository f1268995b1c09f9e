"""Encoders that give a short row of standardised numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from booklens.arrays import Floats
from booklens.errors import PluginError
from booklens.plugin import features
from booklens.plugin.encoder import Encoder, Outcomes, State

_MOST_DEVIATIONS = 8.0  # keeps one outlier from deciding a prediction


def scaling_of(rows: Floats) -> State:
    """The mean and spread of each column, over its defined values."""
    defined = np.ma.masked_invalid(rows.astype(np.float64))
    mean, spread = defined.mean(0).filled(0.0), defined.std(0).filled(0.0)
    varies = spread > 1e-12 * np.abs(mean)
    return {"mean": mean, "factor": varies / np.where(varies, spread, 1.0)}


def scaled(rows: Floats, scaling: State) -> NDArray[np.float32]:
    """Standard scores, 0 where undefined, shrunk so that a row's length is about 1."""
    scores = np.where(np.isfinite(rows), rows - scaling["mean"], 0) * scaling["factor"]
    columns = int(np.count_nonzero(scaling["factor"])) or 1
    clipped = np.clip(scores, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
    return np.asarray(clipped / np.sqrt(columns), np.float32)


def check_width(values: Sequence[features.Vector | features.Sequence], width: int) -> None:
    if widths := {value.values.shape[-1] for value in values} - {width}:
        raise PluginError(
            f"It gives {width} features for one book and {widths.pop()} for another. "
            "Give every book the same features, with NaN where one is undefined."
        )


class Standardise(Encoder):
    """Fill undefined values with the training mean, and standardise."""

    name = "standardise"

    def fit_transform(self, values: Sequence[Any], outcomes: Outcomes | None, seed: int) -> Floats:
        # Named values are matched by name, so a book may lack some or list them in another order.
        names = list(dict.fromkeys(name for value in values for name in value.names or ()))
        self.state = {"names": names, "width": len(names) or values[0].values.shape[-1]}
        rows = self.table(values)
        self.state |= scaling_of(rows)
        return scaled(rows, self.state)

    def transform(self, values: Sequence[Any]) -> Floats:
        return scaled(self.table(values), self.state)

    def _row(self, value: Any) -> Floats:
        return np.asarray(value.values)

    def table(self, values: Sequence[Any]) -> Floats:
        """The values before scaling, books by features. A subclass may transform them."""
        names = self.state["names"]
        table = np.empty((len(values), self.state["width"]))
        for at, value in enumerate(values):
            if names and value.names and value.names != names:
                by_name = dict(zip(value.names, self._row(value), strict=True))
                table[at] = [by_name.get(name, np.nan) for name in names]
            else:
                check_width([value], self.state["width"])
                table[at] = self._row(value)
        return table


class MeanPool(Standardise):
    """The mean of a sequence's steps, standardised."""

    name = "mean-pool"

    def _row(self, value: Any) -> Floats:
        return np.asarray(value.means())
