"""A model's fitted encoders: from books' stored values to the inputs of its method."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from booklens.errors import BooklensError, PluginError, describe
from booklens.fusion.dataset import Values
from booklens.fusion.encoders.dense import Standardise
from booklens.fusion.encoders.gru import Gru
from booklens.fusion.encoders.tfidf import TfIdf
from booklens.plugin import features
from booklens.plugin.encoder import Encoder, Matrix
from booklens.plugin.method import Input, Method
from booklens.plugin.modality import Modality

_DEFAULTS: dict[str, type[Encoder]] = {"vector": Standardise, "counts": TfIdf, "sequence": Gru}


def encoder_for(method: Method, modality: Modality, kind: str) -> Encoder:
    own = method.encoder() or modality.encoder()
    return own.configured({}) if own else _DEFAULTS[kind]()


@dataclass(eq=False)
class Encoded:
    """A fitted encoder. `mean` is the mean training row, which fills a gap in a joined input."""

    encoder: Encoder
    kind: str
    width: int
    mean: Matrix = None

    def transform(self, name: str, values: Sequence[features.Feature | None]) -> Input:
        present, held = present_in(values)
        with blamed_on(name):
            return as_input(
                self.encoder.transform(held) if held else np.empty((0, self.width)), present
            )


@dataclass
class Encoding:
    """`inputs` names the modalities that make up each input of the fusion."""

    inputs: dict[str, list[str]]
    parts: dict[str, Encoded]

    def encoded(self, values: Values) -> dict[str, Input]:
        return {name: part.transform(name, values[name]) for name, part in self.parts.items()}

    def joined(self, encoded: Mapping[str, Input]) -> dict[str, Input]:
        return {key: self.join(names, encoded) for key, names in self.inputs.items()}

    def join(self, names: list[str], encoded: Mapping[str, Input]) -> Input:
        if len(names) == 1:
            return encoded[names[0]]
        present = np.any([encoded[name].present for name in names], axis=0)
        blocks = []
        for name in names:
            rows, has = encoded[name].values, encoded[name].present[present]
            if not has.all():
                with_mean = [sparse.csr_array(rows), sparse.csr_array(self.parts[name].mean[None])]
                rows = sparse.vstack(with_mean, "csr")[np.where(has, np.cumsum(has) - 1, -1)]
            blocks.append(rows)
        if any(map(sparse.issparse, blocks)):
            return Input(sparse.hstack(list(map(sparse.csr_array, blocks)), "csr"), present)
        return Input(np.hstack(blocks), present)


def present_in(values: Sequence[features.Feature | None]) -> tuple[NDArray[np.bool_], list[Any]]:
    """Which books have a value, and those values. A sequence without steps is none."""
    present = [
        value is not None and not (isinstance(value, features.Sequence) and not len(value.values))
        for value in values
    ]
    return np.array(present, bool), list(compress(values, present))


def as_input(rows: Matrix, present: NDArray[np.bool_]) -> Input:
    is_sparse = sparse.issparse(rows)
    rows = sparse.csr_array(rows, dtype=np.float32) if is_sparse else np.asarray(rows, np.float32)
    if rows.ndim != 2 or rows.shape[0] != present.sum():
        raise PluginError(f"Its encoder gave the shape {rows.shape} for {present.sum()} books.")
    if not np.isfinite(rows.data if is_sparse else rows).all():
        raise PluginError("Its encoder gave NaN or infinity.")
    return Input(rows, present)


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turn what a plugin's code raises into an error that names it."""
    try:
        yield
    except Exception as error:
        if isinstance(error, BooklensError) and not isinstance(error, PluginError):
            raise
        raise PluginError(f"{name} failed. {describe(error)}") from error
