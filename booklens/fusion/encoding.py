"""A model's fitted encoders: from books' stored values to the inputs of its method."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from booklens.arrays import Indices
from booklens.errors import BooklensError, PluginError, describe
from booklens.extraction.columns import Column, are_many, taken
from booklens.extraction.recipe import Recipe
from booklens.fusion.cross_fitting import Copies
from booklens.fusion.dataset import Values
from booklens.fusion.encoders.checking import checked
from booklens.fusion.encoders.dense import Standardise
from booklens.fusion.encoders.gru import Gru
from booklens.fusion.encoders.metadata import MetadataEncoder
from booklens.fusion.encoders.tfidf import TfIdf
from booklens.fusion.metadata_names import is_metadata
from booklens.fusion.solvers.out_of_core import blocks, stacked
from booklens.plugin import features
from booklens.plugin.encoder import Encoder, Matrix, Outcomes
from booklens.plugin.method import Input, Method
from booklens.plugin.modality import Modality
from booklens.progress import bar
from booklens.text.ngrams import Keys

DEFAULT_ENCODERS: dict[str, type[Encoder]] = {
    "vector": Standardise,
    "counts": TfIdf,
    "sequence": Gru,
}


def encoder_for(method: Method | None, modality: Modality, kind: str) -> Encoder:
    own = (method.encoder() if method else None) or modality.encoder()
    return own.configured({}) if own else DEFAULT_ENCODERS[kind]()


def input_encoder(
    method: Method,
    name: str,
    kind: str,
    recipes: Mapping[str, Recipe],
    options: Mapping[str, Mapping[str, object]],
) -> Encoder | None:
    """What the method reads this input through, with its options set. None if it cannot read it."""
    if is_metadata(name):
        return _metadata_encoder_for(method)
    if kind not in method.kinds:
        return None
    encoder = encoder_for(method, recipes[name].modality, kind)
    given = options.get(name, {})  # for whichever encoder of it has them
    return encoder.configured({key: given[key] for key in given if key in encoder.options})


def _metadata_encoder_for(method: Method) -> Encoder | None:
    """None for a method that takes its inputs for its own encoder's rows."""
    if "metadata" in method.kinds:
        return MetadataEncoder()
    if method.encoder():
        return None
    takes = "vector" in method.kinds, "counts" in method.kinds
    return MetadataEncoder(layout="dense" if not takes[1] else "any" if takes[0] else "sparse")


@dataclass(eq=False)
class FittedEncoder:
    """A fitted encoder. `mean` is the mean training row, which fills a gap in a joined input."""

    encoder: Encoder
    kind: str
    width: int
    mean: Matrix = None

    @cached_property
    def copies(self) -> Copies:
        return Copies.of(self.encoder)

    @property
    def keys(self) -> Keys | None:
        """Of its columns, if they are counted features."""
        return self._of_columns("keys")  # type: ignore[no-any-return]

    @property
    def names(self) -> list[str] | None:
        return self._of_columns("names")  # type: ignore[no-any-return]

    def _of_columns(self, what: str) -> Any:
        found = getattr(self.copies.encoders[0], "state", {}).get(what, ())
        return found if len(found) == self.width and self.copies.readouts[0] is None else None

    def filled(self, encoded: Input, wanted: NDArray[np.bool_]) -> Matrix:
        """A row for each wanted book: its own, or the mean."""
        if (has := encoded.present[wanted]).all():
            return encoded.values
        with_mean = [sparse.csr_array(encoded.values), sparse.csr_array(self.mean[None])]
        return sparse.vstack(with_mean, "csr")[np.where(has, np.cumsum(has) - 1, -1)]

    def transform(self, name: str, values: Column, folds: Indices | None = None) -> Input:
        """New books' rows. Training books come with their `folds`, if it was cross-fitted."""
        if not are_many(len(values)):
            return self._rows(name, values, folds)
        return stacked(
            self._rows(name, taken(values, rows), None if folds is None else folds[rows])
            for rows in blocks(len(values))
        )

    def _rows(self, name: str, values: Column, folds: Indices | None) -> Input:
        present, held = present_in(values)
        if not held:
            return Input(np.empty((0, self.width), np.float32), present)
        with blamed_on(name):
            rows = self.copies.transform(held, None if folds is None else folds[present])
        return Input(rows, present)


@dataclass
class Encoding:
    """`inputs` names the modalities that make up each input of the fusion."""

    inputs: dict[str, list[str]]
    parts: dict[str, FittedEncoder]

    def encoded(self, values: Values) -> dict[str, Input]:
        return {name: part.transform(name, values[name]) for name, part in self.parts.items()}

    def joined(self, encoded: Mapping[str, Input]) -> dict[str, Input]:
        return {key: self.join(names, encoded) for key, names in self.inputs.items()}

    def join(self, names: list[str], encoded: Mapping[str, Input]) -> Input:
        if len(names) == 1:
            return encoded[names[0]]
        if are_many(books := len(encoded[names[0]].present)):
            parts = ({name: encoded[name].take(rows) for name in names} for rows in blocks(books))
            return stacked(self._side_by_side(names, part) for part in parts)
        return self._side_by_side(names, encoded)

    def _side_by_side(self, names: list[str], encoded: Mapping[str, Input]) -> Input:
        present = np.any([encoded[name].present for name in names], axis=0)
        sides = [self.parts[name].filled(encoded[name], present) for name in names]
        if any(map(sparse.issparse, sides)):
            return Input(sparse.hstack(list(map(sparse.csr_array, sides)), "csr"), present)
        return Input(np.hstack(sides), present)


def present_in(values: Column) -> tuple[NDArray[np.bool_], list[Any]]:
    """Which books have a value, and those values. A sequence without steps is none."""
    values = list(values)
    present = [
        value is not None and not (isinstance(value, features.Sequence) and not len(value.values))
        for value in values
    ]
    return np.array(present, bool), list(compress(values, present))


def kind_of(name: str, held: Sequence[features.Feature]) -> str:
    kind, *others = sorted({type(value).__name__.lower() for value in held})
    if others:
        raise PluginError(f"{name} gives a {kind} for one book and a {others[0]} for another.")
    return kind


def fitted(
    name: str,
    encoder: Encoder,
    values: Column,
    outcomes: Outcomes | None,
    seed: int,
    keep_columns: bool = False,
) -> tuple[FittedEncoder, Input]:
    """The encoder, fitted on these books, and their rows, which are not told their own labels.

    `keep_columns` is for a method's own encoder, since the method may know what each one means.
    """
    present, held = present_in(values)
    known = outcomes.take(present) if outcomes and encoder.uses_labels else None
    with bar(f"Encoding {name}"), blamed_on(name):
        if known is None or encoder.is_whole_model:
            rows = checked(encoder.fit_transform(held, known, seed), len(held))
            copies = Copies.of(encoder)
        else:
            copies = Copies.fitted(encoder, held, known, seed, keep_columns)
            encoder.state, rows = copies.state, copies.transform(held, copies.folds)
    part = FittedEncoder(encoder, kind_of(name, held), rows.shape[1])
    part.copies = copies
    return part, Input(rows, present)


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turn what a plugin's code raises into an error that names it."""
    try:
        yield
    except Exception as error:
        if isinstance(error, BooklensError) and not isinstance(error, PluginError):
            raise
        raise PluginError(f"{name} failed. {describe(error)}") from error
