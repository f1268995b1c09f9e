"""The paper's network, as the modality's encoder and as a method of its own."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import booklens

CITATION = (
    "Maharjan, Kar, Montes, González and Solorio (NAACL 2018), Letting Emotions Flow: "
    "Success Prediction by Modeling the Flow of Emotions in Books."
)
Array = NDArray[Any]


class FlowOptions:
    hidden = booklens.Option(32, "Units in each direction", least=1)
    epochs = booklens.Option(8, "Passes over the books", least=1)
    learning_rate = booklens.Option(0.003, "Adam's step size", least=0, below=1)
    dropout = booklens.Option(
        0.5, "Share of the book's vector dropped in training", least=0, below=1
    )


class FlowEncoder(FlowOptions, booklens.Encoder):
    """A bidirectional GRU with attention, trained on the outcome and the genre together."""

    name = "bigru-attention"
    uses_labels = True
    same_columns = False

    def fit_transform(
        self, values: Sequence[booklens.Sequence], outcomes: booklens.Outcomes | None, seed: int
    ) -> Array:
        from booklens_emotion_flow.network import trained

        assert outcomes is not None
        steps = np.vstack([value.values for value in values]).astype(np.float32)
        self.state = {"mean": np.nanmean(steps, 0), "spread": np.nanstd(steps, 0) + 1e-6}
        with booklens.seeded(seed):
            self.state["weights"] = trained(self._standardised(values), outcomes, self.options)
        self.state["classes"] = outcomes.class_count
        vectors = self._vectors(values)
        self.state |= {
            "centre": vectors.mean(0),
            "length": float(np.sqrt(vectors.var(0).sum())) or 1.0,
        }
        return self._rows(vectors)

    def transform(self, values: Sequence[booklens.Sequence]) -> Array:
        return self._rows(self._vectors(values))

    def _standardised(self, values: Sequence[booklens.Sequence]) -> list[Array]:
        scores = ((value.values - self.state["mean"]) / self.state["spread"] for value in values)
        return [np.nan_to_num(each).clip(-8, 8).astype(np.float32) for each in scores]

    def _vectors(self, values: Sequence[booklens.Sequence]) -> Array:
        from booklens_emotion_flow.network import book_vectors

        return book_vectors(self._standardised(values), self.state["weights"], self.hidden)

    def _rows(self, vectors: Array) -> Array:
        return np.asarray((vectors - self.state["centre"]) / self.state["length"])


class _FlowLogits(FlowEncoder):
    name = "bigru-attention-logits"
    is_whole_model = True

    def _rows(self, vectors: Array) -> Array:
        weights = self.state["weights"]
        logits = vectors @ weights["heads.weight"].T + weights["heads.bias"]
        return np.asarray(logits[:, : self.state["classes"]])


class EmotionGru(FlowOptions, booklens.Method):
    """The emotion-flow paper's model: the network's own answer, with no fusion after it."""

    name = "emotion-gru"
    kinds = ("sequence",)
    citation = CITATION

    def encoder(self) -> booklens.Encoder:
        return _FlowLogits(**self.options)

    def fit(
        self, inputs: Mapping[str, booklens.Input], outcomes: booklens.Outcomes, seed: int
    ) -> None:
        self.state = {name: each.values.mean(0) for name, each in inputs.items()}

    def predict(self, inputs: Mapping[str, booklens.Input], genres: Array) -> booklens.Prediction:
        logits = np.mean([each.spread(each.values, self.state[n]) for n, each in inputs.items()], 0)
        odds = np.exp(logits - logits.max(1, keepdims=True))
        softmax = odds / odds.sum(1, keepdims=True)
        return booklens.Prediction(softmax[:, 1] if softmax.shape[1] == 2 else softmax)
