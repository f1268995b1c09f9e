"""The neural fusion methods: several small networks, each stopped early on its own fold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from booklens.arrays import Floats, Indices
from booklens.devices import current_device
from booklens.fusion.methods.scalable import ScalableMethod
from booklens.fusion.solvers.exact import Solver
from booklens.fusion.solvers.gram import mapped_back, mean_row
from booklens.fusion.solvers.span import Span
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.method import Input, Prediction
from booklens.plugin.options import Option
from booklens.plugin.papers import PAPER_2018
from booklens.splits.folds import splits
from booklens.targets.heads import Head, predicted

if TYPE_CHECKING:
    import torch

_VALIDATION_FOLDS = 5  # a fifth of the training books decides when to stop, as in the paper
_INPUT_LENGTH = 3.0
_EXTRA_AXES = 2  # kept for each fit, beyond one for each output


class NeuralMethod(ScalableMethod):
    """`architecture` names a class of `networks`, which is imported only when it is needed."""

    citation = PAPER_2018
    libraries = ("torch",)
    architecture: str
    search_space: ClassVar[Mapping[str, Sequence[Any]]] = {
        "dropout": (0.2, 0.4, 0.5),
        "initialisation": ("glorot", "lecun"),
        "learning_rate": (0.0001, 0.001, 0.01, 0.1),
        "hidden": (100, 200),
        "batch_size": (1, 4, 8),
    }
    concat_genre = Option(True, "Give the last layer the genre's vector too")
    multitask = Option(False, "Learn the genre too, from a second head")
    use_ratings = Option(True, "Learn from how far each rating is from the cut")
    initialisation = Option(
        "torch", "Of the layers after the first", choices=("torch", "glorot", "lecun")
    )
    hidden = Option(32, "Units in each hidden layer", least=1)
    dropout = Option(0.5, "Share of hidden units dropped in training", least=0, below=1)
    learning_rate = Option(0.003, "Adam's step size", least=0, below=1)
    batch_size = Option(16, "Books in a step", least=1)
    epochs = Option(200, "Most passes over the books", least=1)
    patience = Option(5, "Stop after this many passes without a gain", least=1)
    fits = Option(5, "Networks whose predictions are averaged", least=1)

    def _network(self, x: Sequence[torch.Tensor]) -> torch.nn.Module:
        from booklens.fusion.methods import networks

        widths, state = [x_i.shape[1] for x_i in x], self.state
        spec = networks.NetworkSpec(
            widths, state["genres"], self.hidden, state["outputs"], self.dropout, self.concat_genre
        )
        network: networks.FusionNetwork = getattr(networks, self.architecture)(spec)
        network.initialise(self.initialisation)
        return network

    def is_wide(self, encoded: Input) -> bool:
        """Whether to train this input's first layer in the span of the training books."""
        books, features = encoded.values.shape
        return features > books or not isinstance(encoded.values, np.ndarray)

    def _fit(self, inputs: Mapping[str, Input], head: Head, solver: Solver, seed: int) -> None:
        import torch

        from booklens.fusion import torch_state
        from booklens.fusion.methods.training import Examples, train

        outcomes = head.outcomes
        wide = {name: solver.span(each) for name, each in inputs.items() if self.is_wide(each)}
        rows = {
            name: wide[name].coordinates if name in wide else each.values
            for name, each in inputs.items()
        }
        loss = (head if self.use_ratings else head.without_ratings()).network_loss(self.multitask)
        self.state = {
            "outputs": loss.outputs,
            "main_outputs": loss.main,
            "genres": outcomes.genre_count,
            "inputs": {name: _centring(rows[name]) for name in inputs},
            "fits": [],
            "epochs": [],
        }
        x, present = self._tensors(inputs, rows)
        device, genres = current_device(), torch.tensor(outcomes.genres)
        x = [x_i.to(device) for x_i in x]
        examples = Examples(x, present.to(device), genres.to(device), loss)
        random, held_out = np.random.default_rng(seed), []
        for kept, held in islice(_validation_splits(outcomes, random), self.fits):
            with torch_state.seeded(int(random.integers(2**31))), torch_state.threads_for(x):
                network = self._network(x).to(device)
                epochs, outputs = train(
                    network,
                    examples,
                    torch.from_numpy(kept),
                    torch.from_numpy(held),
                    learning_rate=self.learning_rate,
                    batch_size=self.batch_size,
                    epochs=self.epochs,
                    patience=self.patience,
                )
            self.state["fits"].append(torch_state.weights_of(network))
            self.state["epochs"].append(epochs)
            held_out.append((outputs[:, : loss.main].cpu().numpy().astype(float), held))
        held_outputs, held = map(np.concatenate, zip(*held_out, strict=True))
        self.state |= head.calibration(held_outputs, held, head.network_scaling)
        self.held_out = held, predicted(self.state, held_outputs)
        for place, name in enumerate(inputs):
            if name in wide:
                self._map_back(name, f"W_h.{place}.weight", inputs[name], wide[name])

    def _map_back(self, name: str, layer: str, encoded: Input, basis: Span) -> None:
        """Give a layer that was trained in the span the features themselves as its input.

        Whole, it would be features by hidden units for each fit: 300 MB for character 5-grams.
        It is nearly of low rank, so only its leading singular vectors are kept.
        """
        stacked = np.vstack([weights[layer] for weights in self.state["fits"]])
        rank = (_EXTRA_AXES + self.state["outputs"]) * self.fits
        leading = np.linalg.svd(stacked, full_matrices=False)[2][:rank].T
        for weights in self.state["fits"]:
            weights[layer] = weights[layer] @ leading
        axes = mapped_back(encoded.values[basis.rows], basis.dual @ leading)
        self.state["inputs"][name] |= {"axes": axes, "mean": mean_row(encoded.values) @ axes}

    def _tensors(
        self, inputs: Mapping[str, Input], rows: Mapping[str, Floats]
    ) -> tuple[list[torch.Tensor], torch.Tensor]:
        import torch

        parts = self.state["inputs"]
        x = [
            inputs[name].spread((rows[name] - p["mean"]) * p["factor"]) for name, p in parts.items()
        ]
        present = np.stack([inputs[name].present for name in parts], axis=1)
        return [torch.from_numpy(x_i) for x_i in x], torch.from_numpy(present)

    def _predict(self, inputs: Mapping[str, Input], genres: Indices) -> Prediction:
        import torch

        from booklens.fusion import torch_state

        rows = {
            name: inputs[name].values @ part["axes"] if "axes" in part else inputs[name].values
            for name, part in self.state["inputs"].items()
        }
        x, present = self._tensors(inputs, rows)
        answers: list[dict[str, Any]] = []
        for weights in self.state["fits"]:
            with torch_state.seeded(0), torch.no_grad():
                network = self._network(x).eval()
                torch_state.load_weights(network, weights)
                outputs, attention = network(x, present, torch.tensor(genres))
            answer = predicted(self.state, outputs[:, : self.state["main_outputs"]].numpy())
            answers.append(vars(answer) | {"attention": attention})
        names = [name for name, value in answers[0].items() if value is not None]
        return Prediction(**{name: np.stack([a[name] for a in answers]).mean(0) for name in names})


def _validation_splits(
    outcomes: Outcomes, random: np.random.Generator
) -> Iterator[tuple[Indices, Indices]]:
    while True:
        yield from splits(outcomes.folds(_VALIDATION_FOLDS, random))


def _centring(rows: Floats) -> State:
    """What centres the rows and gives them one typical length, whatever the modality."""
    mean = rows.mean(0, dtype=np.float64)
    length = np.sqrt(sum(float(np.square(row - mean).sum()) for row in rows) / len(rows))
    return {
        "mean": mean.astype(np.float32),
        "factor": float(_INPUT_LENGTH / length) if length > 1e-6 else 0.0,
    }
