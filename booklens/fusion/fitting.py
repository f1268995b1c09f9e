"""Fitting any number of models on one set of training books, each encoder only once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from booklens.errors import PluginError, TrainingError
from booklens.files import json_digest
from booklens.fusion.dataset import Dataset
from booklens.fusion.encoding import Encoded, Encoding, as_input, blamed_on, encoder_for, present_in
from booklens.fusion.model import Model
from booklens.plugin.encoder import Encoder
from booklens.plugin.method import Input, Method, Prediction
from booklens.progress import bar, notes

EncoderOptions = Mapping[str, Mapping[str, object]]

_FEWEST_BOOKS = 3


class Fitter:
    """Holds the encodings of the training books, and of the `held_out` books, for all methods."""

    def __init__(
        self, train: Dataset, held_out: Dataset, options: EncoderOptions, seed: int
    ) -> None:
        train.check_can_train()
        self.train, self.held_out = train, held_out
        self.options, self.seed = options, seed
        self._fitted: dict[str, tuple[Encoded, Input] | None] = {}
        self._joined: dict[tuple[Encoded, ...], Input] = {}
        self._held_out: dict[Encoded, Input] = {}

    def fit(self, method: Method, inputs: Sequence[str] | None = None) -> Model:
        """A model over `inputs`, by default all that the dataset has."""
        wanted = {key: key.split("+") for key in inputs or self.train.inputs}
        names = dict.fromkeys(name for names in wanted.values() for name in names)
        fitted = {name: found for name in names if (found := self._encoded(name, method))}
        usable = {key: [name for name in names if name in fitted] for key, names in wanted.items()}
        if not fitted:
            raise TrainingError(
                f"None of {', '.join(wanted)} has features that {method.name} can use. "
                "Choose other modalities with --plugins."
            )
        parts = {name: part for name, (part, _) in fitted.items()}
        encoding = Encoding({key: names for key, names in usable.items() if names}, parts)
        rows = {key: self._input(encoding, names, fitted) for key, names in encoding.inputs.items()}
        method = method.configured({})
        with bar(f"Training {method.name}"), blamed_on(method.name):
            method.fit(rows, self.train.outcomes(), self.seed)
        recipes = {name: self.train.recipes[name] for name in parts}
        genres = dict(sorted(Counter(self.train.genres).items()))
        return Model(method, encoding, recipes, genres, self.train.target, self.train.ids)

    def encoded(self, model: Model) -> dict[str, Input]:
        """The training books as a model that was fitted here has them, by modality."""
        rows = dict(filter(None, self._fitted.values()))
        return {name: rows[part] for name, part in model.encoding.parts.items()}

    def predict(self, model: Model) -> Prediction:
        """What a model that was fitted here says of the held-out books."""
        for name, part in model.encoding.parts.items():
            if part not in self._held_out:
                self._held_out[part] = part.transform(name, self.held_out.values[name])
        encoded = {name: self._held_out[part] for name, part in model.encoding.parts.items()}
        return model.predict_inputs(model.encoding.joined(encoded), self.held_out.genres)

    def _input(self, encoding: Encoding, names: list[str], fitted: Mapping[str, Any]) -> Input:
        key = tuple(encoding.parts[name] for name in names)
        if key not in self._joined:
            encoded = {name: fitted[name][1] for name in names}
            for name in names if len(names) > 1 else ():
                encoding.parts[name].mean = np.asarray(encoded[name].values.mean(0), np.float32)
            self._joined[key] = encoding.join(names, encoded)
        return self._joined[key]

    def _encoded(self, name: str, method: Method) -> tuple[Encoded, Input] | None:
        present, held = present_in(self.train.values[name])
        if len(held) < _FEWEST_BOOKS:
            notes.warning(f"{name} is left out: only {len(held)} of the training books have it.")
            return None
        kind, *others = sorted({type(value).__name__.lower() for value in held})
        if others:
            raise PluginError(f"{name} gives a {kind} for one book and a {others[0]} for another.")
        if kind not in method.kinds:
            notes.warning(f"{name} is left out of {method.name}, which takes no {kind}.")
            return None
        encoder = encoder_for(method, self.train.recipes[name].modality, kind)
        encoder = encoder.configured(self.options.get(name, {}))
        key = json_digest([name, encoder.name, encoder.options])
        if key not in self._fitted:
            with bar(f"Encoding {name}"), blamed_on(name):
                encoded = self._fit_encoder(encoder, held, present)
            width = encoded.values.shape[1]
            self._fitted[key] = (Encoded(encoder, kind, width), encoded) if width else None
            if not width:
                notes.warning(f"{name} is left out: the training books share none of its features.")
        return self._fitted[key]

    def _fit_encoder(self, encoder: Encoder, held: list[Any], present: Any) -> Input:
        outcomes = self.train.outcomes().take(present) if encoder.uses_labels else None
        return as_input(encoder.fit_transform(held, outcomes, self.seed), present)
