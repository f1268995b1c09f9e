"""The 2017 paper's GRU as a model of its own: its heads give the answer, with no fusion after."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from booklens.arrays import Floats, Indices
from booklens.errors import UsageError
from booklens.extraction.columns import are_many
from booklens.fusion.encoders.gru import GruOptions, GruOutputs, calibration_split
from booklens.fusion.metadata_names import is_metadata
from booklens.fusion.methods.genre_kernel import GenreKernel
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
    """The GRU alone, trained on the outcome only.

    It has no place for metadata, so its answer is averaged with genre-kernel's from those.
    """

    citation = PAPER_2017
    name = "gru-st"
    kinds = ("sequence", "metadata")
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
        metadata = {name: each for name, each in inputs.items() if is_metadata(name)}
        if not (own := {name: each for name, each in inputs.items() if name not in metadata}):
            raise UsageError(f"{self.name} needs a sequence, such as rnn, among its --plugins.")
        if any("@" in name and "+" in name for name in inputs):
            raise UsageError(f"{self.name} cannot join metadata with '+'. Use a comma.")
        rows = self._fit(own, outcomes, seed)
        self.held_out = None if rows is None else (rows, self._answer(own, rows))
        if metadata:
            (other := GenreKernel()).fit(metadata, outcomes, seed)
            self.state["metadata"] = other.state

    def _fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> Indices | None:
        """Gives the books that every GRU was trained without, if they are known."""
        head = head_for(outcomes)
        self.state = {"kind": head.kind, "means": dict.fromkeys(inputs, head.prior())}
        saw_all = all(each.present.all() for each in inputs.values()) and not are_many(
            len(outcomes)
        )
        return calibration_split(outcomes, seed)[1] if saw_all else None

    def _outputs(self, inputs: Mapping[str, Input]) -> Floats:
        means = self.state["means"]
        rows = [
            inputs[name].spread(inputs[name].values, missing=mean) for name, mean in means.items()
        ]
        return np.asarray(np.mean(rows, axis=0, dtype=np.float64))

    def _answer(self, inputs: Mapping[str, Input], rows: Any) -> Prediction:
        return saved_head(self.state).prediction(self._outputs(inputs)[rows])

    def predict(self, inputs: Mapping[str, Input], genres: Indices) -> Prediction:
        answer = self._answer(inputs, slice(None))
        if "metadata" not in self.state:
            return answer
        (other := GenreKernel()).state = self.state["metadata"]
        pairs = zip(
            vars(answer).values(), vars(other.predict(inputs, genres)).values(), strict=True
        )
        return Prediction(*(a if a is None or b is None else (a + b) / 2 for a, b in pairs))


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

    def _fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> Indices:
        head, rows = regression_head_for(outcomes, self.name), np.arange(len(outcomes))
        self.state = {"means": {name: each.values.mean(0) for name, each in inputs.items()}}
        # The encoder was cross-fitted, so every book's output is a held-out one.
        self.state["scale"] = head.calibration(self._outputs(inputs), rows, no_scaling)
        return rows

    def _answer(self, inputs: Mapping[str, Input], rows: Any) -> Prediction:
        return predicted(self.state["scale"], self._outputs(inputs)[rows], ThresholdHead)
