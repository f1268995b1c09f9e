"""The encoder of sequences."""

from collections.abc import Sequence

import numpy as np

from booklens.arrays import Floats, Indices
from booklens.devices import current_device
from booklens.fusion.encoders.dense import check_width, scaled, scaling_of
from booklens.plugin import features
from booklens.plugin.encoder import Encoder, Outcomes
from booklens.plugin.options import Option
from booklens.splits.folds import splits
from booklens.targets.calibration import shrinkage
from booklens.targets.heads import Head, head_for, regression_head_for, saved_head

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
    citation = (
        "Cho, van Merriënboer, Gulcehre, Bahdanau, Bougares, Schwenk and Bengio (EMNLP 2014), "
        "Learning Phrase Representations using RNN Encoder-Decoder for Statistical Machine "
        "Translation."
    )
    uses_labels = True
    same_columns = False
    multitask = Option(True, "Learn the genre too")
    regress = Option(False, "Learn the rating in place of the label")

    def fit_transform(self, values: Books, outcomes: Outcomes | None, seed: int) -> Floats:
        assert outcomes is not None
        head = regression_head_for(outcomes, "The GRU") if self.regress else head_for(outcomes)
        self._train(values, head, seed)
        states = self._states(values)
        self.state["scaling"] = scaling_of(states)
        return self._rows(states)

    def transform(self, values: Books) -> Floats:
        check_width(values, self.state["width"])
        return self._rows(self._states(values))

    def _rows(self, states: Floats) -> Floats:
        return scaled(states, self.state["scaling"])

    def _train(self, values: Books, head: Head, seed: int) -> None:
        from booklens.fusion import torch_state
        from booklens.fusion.encoders.recurrent import ChunkGru, train

        check_width(values, width := values[0].values.shape[1])
        books = [value.values for value in values]
        loss = head.without_ratings().network_loss(self.multitask)
        sample = np.vstack([book[:: len(book) // _STEPS_FOR_SCALING + 1] for book in books])
        with torch_state.seeded(seed):
            network = ChunkGru(width, loss.outputs, self.hidden, self.chunk)
            network.standardise_by(scaling_of(sample))
            train(
                network.to(current_device()),
                books,
                loss,
                seed,
                learning_rate=self.learning_rate,
                dropout=self.dropout,
                epochs=self.epochs,
                chunks_a_book=self.chunks_a_book,
            )
        self.state = {
            "width": width,
            "outputs": loss.outputs,
            "main": {"outputs": loss.main, "mean": 0.0, "spread": 1.0},
            "weights": torch_state.weights_of(network),
        }

    def _states(self, values: Books) -> Floats:
        from booklens.fusion import torch_state
        from booklens.fusion.encoders.recurrent import ChunkGru

        with torch_state.seeded(0):
            network = ChunkGru(self.state["width"], self.state["outputs"], self.hidden, self.chunk)
        torch_state.load_weights(network, self.state["weights"])
        return network.to(current_device()).book_states([value.values for value in values])


def calibration_split(outcomes: Outcomes, seed: int) -> tuple[Indices, Indices]:
    return next(splits(outcomes.folds(5, np.random.default_rng(seed))))


class GruOutputs(Gru):
    """The same GRU, giving its own answer: the mean over the chunks of the main head's outputs."""

    name = "gru-outputs"
    same_columns = True

    @property
    def is_whole_model(self) -> bool:  # type: ignore[override]
        return not self.regress  # the regressor's calibration needs its errors on unseen books

    def fit_transform(self, values: Books, outcomes: Outcomes | None, seed: int) -> Floats:
        """A fifth of the books is held out, to calibrate the outputs."""
        assert outcomes is not None
        if self.regress:
            return super().fit_transform(values, outcomes, seed)
        train, held = calibration_split(outcomes, seed)
        self._train([values[row] for row in train], head_for(outcomes.take(train)), seed)
        check_width(values, self.state["width"])
        states = self._states(values)
        outputs = self._rows(states[held])
        self.state["calibration"] = head_for(outcomes).calibration(outputs, held, shrinkage)
        return self._rows(states)

    def _rows(self, states: Floats) -> Floats:
        weights, main = self.state["weights"], self.state["main"]
        outputs = (states @ weights["heads.weight"].T + weights["heads.bias"])[:, : main["outputs"]]
        # Older models keep their calibration in `main`.
        linear = {"slope": main["spread"], "intercepts": main["mean"]}
        calibration = self.state.get("calibration", linear)
        return saved_head(calibration).calibrated(calibration, outputs)
