"""Every modality's encoder, fitted on one set of training books."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from booklens.errors import BooklensError, PluginError, TrainingError, describe
from booklens.fusion.dataset import Dataset, Values
from booklens.fusion.encoders.dense import Standardise
from booklens.fusion.encoders.gru import Gru
from booklens.fusion.encoders.tfidf import TfIdf
from booklens.plugin import features
from booklens.plugin.encoder import Encoder, Matrix
from booklens.plugin.features import Feature
from booklens.plugin.method import Input
from booklens.plugin.modality import Modality
from booklens.progress import bar, notes

_DEFAULTS: dict[str, type[Encoder]] = {"Vector": Standardise, "Counts": TfIdf, "Sequence": Gru}
_FEWEST_BOOKS = 3


def encoder_for(modality: Modality, kind: str) -> Encoder:
    own = modality.encoder()
    return own.configured({}) if own else _DEFAULTS[kind]()


@dataclass
class Encoded:
    """A fitted encoder. `mean` is the mean training row, which fills a gap in a joined input."""

    encoder: Encoder
    kind: str
    width: int
    mean: Matrix = None


@dataclass
class Encoding:
    """`inputs` names the modalities that make up each input of the fusion."""

    inputs: dict[str, list[str]]
    parts: dict[str, Encoded]

    @classmethod
    def fit(
        cls, train: Dataset, options: Mapping[str, Mapping[str, object]], seed: int
    ) -> tuple[Encoding, dict[str, Input]]:
        """The encoding, and the training books' inputs."""
        parts, encoded = {}, {}
        with bar("Encoding", len(train.values)) as advance:
            for name in train.values:
                with blamed_on(name):
                    if fitted := _fit_one(train, name, options.get(name, {}), seed):
                        parts[name], encoded[name] = fitted
                advance(1)
        usable = {key: [name for name in key.split("+") if name in parts] for key in train.inputs}
        inputs = {key: names for key, names in usable.items() if names}
        if not inputs:
            raise TrainingError(
                f"None of {', '.join(train.inputs)} has features for the training books. "
                "Choose other modalities with --plugins."
            )
        for name in {name for names in inputs.values() if len(names) > 1 for name in names}:
            parts[name].mean = np.asarray(encoded[name].values.mean(0), np.float32)
        encoding = cls(inputs, parts)
        return encoding, encoding._joined(encoded)

    def transform(self, values: Values) -> dict[str, Input]:
        encoded = {}
        for name, part in self.parts.items():
            present, held = _present(values[name])
            with blamed_on(name):
                rows = part.encoder.transform(held) if held else np.empty((0, part.width))
                encoded[name] = Input(_checked(rows, len(held)), present)
        return self._joined(encoded)

    def _joined(self, encoded: Mapping[str, Input]) -> dict[str, Input]:
        return {
            joined: encoded[names[0]] if len(names) == 1 else self._join(names, encoded)
            for joined, names in self.inputs.items()
        }

    def _join(self, names: list[str], encoded: Mapping[str, Input]) -> Input:
        present = np.any([encoded[name].present for name in names], axis=0)
        blocks = []
        for name in names:
            rows, has = encoded[name].values, encoded[name].present[present]
            if not has.all():
                with_mean = sparse.vstack(
                    [sparse.csr_array(rows), np.atleast_2d(self.parts[name].mean)], "csr"
                )
                rows = with_mean[np.where(has, np.cumsum(has) - 1, -1)]
            blocks.append(rows)
        if any(map(sparse.issparse, blocks)):
            return Input(sparse.hstack(list(map(sparse.csr_array, blocks)), "csr"), present)
        return Input(np.hstack(blocks), present)


def _fit_one(
    train: Dataset, name: str, options: Mapping[str, object], seed: int
) -> tuple[Encoded, Input] | None:
    present, held = _present(train.values[name])
    if len(held) < _FEWEST_BOOKS:
        notes.warning(f"{name} is left out: only {len(held)} of the training books have it.")
        return None
    kind, *other_kinds = sorted({type(value).__name__ for value in held})
    if other_kinds:
        raise PluginError(f"It gives a {kind} for one book and a {other_kinds[0]} for another.")
    encoder = encoder_for(train.recipes[name].modality, kind).configured(options)
    outcomes = train.outcomes().take(present) if encoder.uses_labels else None
    rows = _checked(encoder.fit_transform(held, outcomes, seed), len(held))
    if rows.shape[1] == 0:
        notes.warning(f"{name} is left out: the training books share none of its features.")
        return None
    return Encoded(encoder, kind, rows.shape[1]), Input(rows, present)


def _is_missing(value: Feature | None) -> bool:
    return value is None or (isinstance(value, features.Sequence) and not len(value.values))


def _present(values: Sequence[Any]) -> tuple[np.ndarray[Any, np.dtype[np.bool_]], list[Any]]:
    present = [not _is_missing(value) for value in values]
    return np.array(present, bool), list(compress(values, present))


def _checked(rows: Matrix, books: int) -> Matrix:
    rows = (
        sparse.csr_array(rows, dtype=np.float32)
        if sparse.issparse(rows)
        else np.asarray(rows, np.float32)
    )
    if rows.ndim != 2 or rows.shape[0] != books:
        raise PluginError(f"Its encoder gave the shape {rows.shape} for {books} books.")
    if not np.isfinite(rows.data if sparse.issparse(rows) else rows).all():
        raise PluginError("Its encoder gave NaN or infinity.")
    return rows


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turn what a plugin's code raises into an error that names it."""
    try:
        yield
    except Exception as error:
        if isinstance(error, BooklensError) and not isinstance(error, PluginError):
            raise
        raise PluginError(f"{name} failed. {describe(error)}") from error
