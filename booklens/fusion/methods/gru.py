"""The 2017 paper's GRU as a model of its own: its heads give the answer, with no fusion after."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from booklens.arrays import Floats, Indices
from booklens.fusion.encoders.gru import GruOptions, GruOutputs
from booklens.plugin.encoder import Encoder, Outcomes
from booklens.plugin.method import Input, Method, Prediction
from booklens.plugin.papers import PAPER_2017
from booklens.targets.calibration import no_scaling
from booklens.targets.heads import (
    ThresholdHead,
    head_for,
    predicted,
    regression_head_for,
    saved_head,
)


class SingleTaskGru(GruOptions, Method):
    """The GRU alone, trained on the outcome only."""

    citation = PAPER_2017
    name = "gru-st"
    kinds = ("sequence",)
    targets: tuple[str, ...] = ("binary", "multiclass", "regression")
    search_space: ClassVar[Mapping[str, Any]] = {
        "learning_rate": (0.0003, 0.001, 0.003, 0.01),
        "dropout": (0.0, 0.2, 0.5),
        "epochs": (4, 8, 16),
    }
    task: ClassVar[dict[str, bool]] = {"multitask": False}

    def encoder(self) -> Encoder:
        return GruOutputs(**self.options, **self.task)

    def fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> None:
        head = head_for(outcomes)
        self.state = {"kind": head.kind, "means": dict.fromkeys(inputs, head.prior())}

    def _outputs(self, inputs: Mapping[str, Input]) -> Floats:
        means = self.state["means"]
        rows = [
            inputs[name].spread(inputs[name].values, missing=mean) for name, mean in means.items()
        ]
        return np.asarray(np.mean(rows, axis=0, dtype=np.float64))

    def predict(self, inputs: Mapping[str, Input], genres: Indices) -> Prediction:
        return saved_head(self.state).prediction(self._outputs(inputs))


class MultitaskGru(SingleTaskGru):
    """The GRU alone, trained on the outcome and the genre together."""

    name = "gru-mt"
    task: ClassVar[dict[str, bool]] = {"multitask": True}


class GruRegressor(SingleTaskGru):
    """The GRU alone, trained on the rating and the genre together."""

    name = "gru-regressor"
    targets = ("binary", "regression")
    task: ClassVar[dict[str, bool]] = {"multitask": True, "regress": True}

    def check_outcomes(self, outcomes: Outcomes) -> None:
        regression_head_for(outcomes, self.name)

    def fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> None:
        head, rows = regression_head_for(outcomes, self.name), np.arange(len(outcomes))
        self.state = {"means": {name: each.values.mean(0) for name, each in inputs.items()}}
        # The encoder was cross-fitted, so every book's output is a held-out one.
        self.state["scale"] = head.calibration(self._outputs(inputs), rows, no_scaling)

    def predict(self, inputs: Mapping[str, Input], genres: Indices) -> Prediction:
        return predicted(self.state["scale"], self._outputs(inputs), ThresholdHead)
