"""The encoder of sequences."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from booklens.arrays import Floats
from booklens.devices import current_device
from booklens.fusion.encoders.dense import check_width, scaled, scaling_of
from booklens.plugin import features
from booklens.plugin.encoder import Encoder, Outcomes
from booklens.plugin.options import Option
from booklens.splits.folds import splits
from booklens.targets.calibration import base_logits, check_ratings, trust_in

Books = Sequence[features.Sequence]

_STEPS_FOR_SCALING = 64  # from each book


class GruOptions:
    libraries: tuple[str, ...] = ("torch",)
    hidden = Option(32, "Units in each of the two layers", least=1)
    chunk = Option(128, "Steps in a chunk", least=1)
    chunks_a_book = Option(8, "Random chunks of each book in an epoch", least=1)
    epochs = Option(8, "Passes over the books", least=1)
    learning_rate = Option(0.003, "Adam's step size", least=0, below=1)
    dropout = Option(0.2, "Share of the last state dropped in training", least=0, below=1)


class Gru(GruOptions, Encoder):
    """The 2017 paper's multitask GRU. A book's row is the mean last state over its chunks."""

    name = "gru"
    uses_labels = True
    same_columns = False
    multitask = Option(True, "Learn the genre too")
    regress = Option(False, "Learn the rating in place of the label")

    def fit_transform(self, values: Books, outcomes: Outcomes | None, seed: int) -> Floats:
        assert outcomes is not None
        self._train(values, outcomes, seed)
        states = self._states(values)
        self.state["scaling"] = scaling_of(states)
        return self._rows(states)

    def transform(self, values: Books) -> Floats:
        check_width(values, self.state["width"])
        return self._rows(self._states(values))

    def _rows(self, states: Floats) -> Floats:
        return scaled(states, self.state["scaling"])

    def _train(self, values: Books, outcomes: Outcomes, seed: int) -> None:
        from booklens.fusion import torch_state
        from booklens.fusion.encoders.recurrent import ChunkReader, train
        from booklens.targets.losses import Objective

        check_width(values, width := values[0].values.shape[1])
        books, mean, spread = [value.values for value in values], 0.0, 1.0
        if self.regress:
            check_ratings(outcomes, "The GRU")
            mean, spread = outcomes.ratings.mean(), outcomes.ratings.std() or 1.0
            outcomes = replace(outcomes, ratings=(outcomes.ratings - mean) / spread)
        objective = Objective(outcomes, multitask=self.multitask, regress=self.regress)
        sample = np.vstack([book[:: len(book) // _STEPS_FOR_SCALING + 1] for book in books])
        with torch_state.seeded(seed):
            network = ChunkReader(width, objective.outputs, self)
            network.standardise_by(scaling_of(sample))
            train(network.to(current_device()), books, objective, self, seed)
        self.state = {
            "width": width,
            "outputs": objective.outputs,
            "main": {"outputs": objective.main, "mean": mean, "spread": spread},
            "weights": torch_state.weights_of(network),
        }

    def _states(self, values: Books) -> Floats:
        from booklens.fusion import torch_state
        from booklens.fusion.encoders.recurrent import ChunkReader

        with torch_state.seeded(0):
            network = ChunkReader(self.state["width"], self.state["outputs"], self)
        torch_state.load_weights(network, self.state["weights"])
        return network.to(current_device()).book_states([value.values for value in values])


class GruOutputs(Gru):
    """The same GRU, giving its own answer: the mean over the chunks of the main head's outputs."""

    name = "gru-outputs"
    same_columns = True

    @property
    def is_whole_model(self) -> bool:  # type: ignore[override]
        return not self.regress  # the regressor's probabilities need its errors on unseen books

    def fit_transform(self, values: Books, outcomes: Outcomes | None, seed: int) -> Floats:
        """A fifth of the books is held out, to see how far the logits can be trusted."""
        assert outcomes is not None
        if self.regress:
            return super().fit_transform(values, outcomes, seed)
        train, held = next(splits(outcomes.folds(5, np.random.default_rng(seed))))
        self._train([values[row] for row in train], outcomes.take(train), seed)
        check_width(values, self.state["width"])
        states, usual = self._states(values), base_logits(outcomes)
        trust = trust_in(self._rows(states[held]), usual, outcomes.labels[held])
        self.state["main"] |= {"spread": trust, "mean": (1 - trust) * usual}
        return self._rows(states)

    def _rows(self, states: Floats) -> Floats:
        weights, main = self.state["weights"], self.state["main"]
        outputs = states @ weights["heads.weight"].T + weights["heads.bias"]
        return np.asarray(outputs[:, : main["outputs"]] * main["spread"] + main["mean"])
