"""Fitting any number of models on one set of training books, each encoder only once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from booklens.arrays import evenly_spaced
from booklens.errors import TrainingError, UsageError, missing_package
from booklens.extraction.columns import are_many, taken
from booklens.files import json_digest
from booklens.fusion.dataset import Dataset
from booklens.fusion.encoding import (
    Encoding,
    FittedEncoder,
    blamed_on,
    fitted,
    input_encoder,
    kind_of,
    present_in,
)
from booklens.fusion.metadata_names import LEVEL, is_metadata
from booklens.fusion.pipeline import Pipeline
from booklens.fusion.solvers.gram import mean_row
from booklens.libraries import lacking
from booklens.plugin.method import Input, Method, Prediction
from booklens.plugin.registry import registry
from booklens.progress import bar, notes
from booklens.targets.target import Observed, Target

EncoderOptions = Mapping[str, Mapping[str, object]]

_FEWEST_BOOKS = 3
_BOOKS_TO_FIT_ON = 4_000  # of many, so that neither memory nor the vocabulary grows with them


def check_serves(method: Method, target: Target, train: Observed) -> None:
    """Refuse an outcome that the method cannot learn."""
    if target.kind not in method.targets:
        offers = registry().methods.offers
        able = [name for name, ((each, _), *_) in offers.items() if target.kind in each.targets]
        raise UsageError(
            f"{method.name} cannot predict {target}, which is a {target.kind} outcome. "
            f"These methods can: {', '.join(able)}."
        )
    no_genres = [""] * len(train.labels)
    with blamed_on(method.name):
        method.check_outcomes(target.outcomes(train, no_genres, no_genres, None))


class Fitter:
    """Caches the encoded training books, and the `held_out` ones, for all methods."""

    def __init__(
        self,
        train: Dataset,
        held_out: Dataset | None = None,
        options: EncoderOptions | None = None,
        seed: int = 0,
    ) -> None:
        train.check_can_train()
        self.train, self.held_out = train, held_out or train.take(np.arange(0))
        self.options, self.seed = options or {}, seed
        self._fitted: dict[str, tuple[FittedEncoder, Input] | None] = {}
        self._kinds: dict[str, str] = {}
        self._joined: dict[tuple[FittedEncoder, ...], Input] = {}
        self._held_out: dict[FittedEncoder, Input] = {}

    def fit(self, method: Method, inputs: Sequence[str] | None = None) -> Pipeline:
        """A model over `inputs`, by default all that the dataset has."""
        wanted = {key: key.split("+") for key in inputs or self.train.inputs}
        names = dict.fromkeys(name for names in wanted.values() for name in names)
        found = {name: each for name in names if (each := self._encoded(name, method))}
        usable = {key: [name for name in names if name in found] for key, names in wanted.items()}
        if not found.keys() - {LEVEL}:
            raise TrainingError(
                f"None of {', '.join(wanted)} has features that {method.name} can use. "
                "Choose other modalities with --plugins."
            )
        parts = {name: part for name, (part, _) in found.items()}
        encoding = Encoding({key: names for key, names in usable.items() if names}, parts)
        rows = {key: self._input(encoding, names, found) for key, names in encoding.inputs.items()}
        method = method.configured({})
        method.held_out = None
        with bar(f"Training {method.name}"), blamed_on(method.name):
            method.fit(rows, self.train.outcomes(), self.seed)
        recipes = {name: self.train.recipes[name] for name in parts if not is_metadata(name)}
        genres = dict(sorted(Counter(self.train.genres).items()))
        return Pipeline(method, encoding, recipes, genres, self.train.target, self.train.ids)

    def encoded(self, model: Pipeline) -> dict[str, Input]:
        """The training books as a model that was fitted here has them, by modality."""
        rows = dict(filter(None, self._fitted.values()))
        return {name: rows[part] for name, part in model.encoding.parts.items()}

    def predict(self, model: Pipeline) -> Prediction:
        """What a model that was fitted here says of the held-out books."""
        for name, part in model.encoding.parts.items():
            if part not in self._held_out:
                self._held_out[part] = part.transform(name, self.held_out.values[name])
        encoded = {name: self._held_out[part] for name, part in model.encoding.parts.items()}
        return model.predict_inputs(model.encoding.joined(encoded), self.held_out.genres)

    def _input(self, encoding: Encoding, names: list[str], found: Mapping[str, Any]) -> Input:
        key = tuple(encoding.parts[name] for name in names)
        if key not in self._joined:
            encoded = {name: found[name][1] for name in names}
            for name in names if len(names) > 1 else ():
                encoding.parts[name].mean = mean_row(encoded[name].values)
            self._joined[key] = encoding.join(names, encoded)
        return self._joined[key]

    def _encoded(self, name: str, method: Method) -> tuple[FittedEncoder, Input] | None:
        column, sample = self.train.values[name], None
        is_sampled = are_many(len(column))
        rows = evenly_spaced(len(column), _BOOKS_TO_FIT_ON if is_sampled else len(column))
        if name not in self._kinds:
            held = present_in(sample := list(taken(column, rows)))[1]
            if len(held) < _FEWEST_BOOKS:
                notes.warning(
                    f"{name} is left out: only {len(held)} of the training books have it."
                )
                return None
            self._kinds[name] = kind_of(name, held)
        kind = self._kinds[name]
        encoder = input_encoder(method, name, kind, self.train.recipes, self.options)
        if encoder is None:
            what = "metadata" if is_metadata(name) else kind
            notes.warning(f"{name} is left out of {method.name}, which takes no {what}.")
            return None
        if absent := lacking(encoder.libraries):
            notes.warning(f"{name} is left out: its encoder cannot run. {missing_package(*absent)}")
            return None
        is_own = method.encoder() is not None
        key = json_digest([name, encoder.name, encoder.options, is_own and encoder.uses_labels])
        if key not in self._fitted:
            outcomes, sample = self.train.outcomes(), sample or list(taken(column, rows))
            part, encoded = fitted(name, encoder, sample, outcomes.take(rows), self.seed, is_own)
            if is_sampled and part.width:
                folds = part.copies.folds_of_all(outcomes, rows[encoded.present])
                with bar(f"Encoding {name}"):
                    encoded = part.transform(name, column, folds)
            self._fitted[key] = (part, encoded) if part.width else None
            if not part.width:
                notes.warning(f"{name} is left out: the training books share none of its features.")
        return self._fitted[key]
