"""Cross-fitting, so that an encoder cannot leak a training book's label into that book's row.

A copy of the encoder is fitted without each fold, and gives that fold's rows. A new book's row is
the mean over the copies.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from booklens.arrays import Indices, numbered
from booklens.errors import TrainingError
from booklens.extraction.columns import taken
from booklens.fusion.alignment import columns_agree, read_out, readouts
from booklens.fusion.encoders.checking import checked
from booklens.plugin.encoder import Encoder, Matrix, Outcomes, State
from booklens.splits.folds import splits

_FOLDS = 3
_KEY = "$copies"


@dataclass(frozen=True, eq=False)
class Copies:
    """An encoder's fitted copies: only itself, unless it was cross-fitted.

    Attributes:
        readouts: for each, None if its columns serve as they are.
        folds: for each training book, the copy that did not see it. It is not saved.
    """

    encoders: Sequence[Encoder]
    readouts: Sequence[State | None]
    folds: Indices | None = None

    @classmethod
    def of(cls, encoder: Encoder) -> Copies:
        if not (saved := getattr(encoder, "state", {}).get(_KEY)):
            return cls([encoder], [None])
        encoders = [encoder.configured({}) for _ in saved]
        for each, about in zip(encoders, saved, strict=True):
            each.state = about["state"]
        return cls(encoders, [about["readout"] for about in saved])

    @classmethod
    def fitted(
        cls,
        blank: Encoder,
        values: Sequence[Any],
        outcomes: Outcomes,
        seed: int,
        keep_columns: bool,
    ) -> Copies:
        if len(values) < 2:
            raise TrainingError(f"{blank.name} learns from labels, and needs more than one book.")
        folds = outcomes.folds(_FOLDS, np.random.default_rng(seed))
        encoders, fits = [], []
        for train, _ in splits(folds):
            encoders.append(encoder := deepcopy(blank))
            rows = encoder.fit_transform(taken(values, train), outcomes.take(train), seed)
            fits.append((checked(rows, len(train)), train))
        are_alike = columns_agree(fits) if blank.same_columns is None else blank.same_columns
        maps = [None] * len(fits) if are_alike else readouts(fits, outcomes, keep_columns)
        return cls(encoders, maps, folds)

    @property
    def state(self) -> State:
        pairs = zip(self.encoders, self.readouts, strict=True)
        return {_KEY: [{"state": getattr(e, "state", {}), "readout": each} for e, each in pairs]}

    def transform(self, values: Sequence[Any], folds: Indices | None = None) -> Matrix:
        """New books' rows or, given their `folds`, training books'."""
        if len(self.encoders) == 1:
            return self._rows(0, values)
        if folds is None:
            first, *others = (self._rows(at, values) for at in range(len(self.encoders)))
            return checked(sum(others, first) / len(self.encoders), len(values))
        parts = [self._rows(folds[held[0]], taken(values, held)) for _, held in splits(folds)]
        rows = sparse.vstack(parts, "csr") if sparse.issparse(parts[0]) else np.vstack(parts)
        return rows[np.argsort(np.argsort(folds, kind="stable"))]

    def folds_of_all(self, outcomes: Outcomes, sample: Indices) -> Indices | None:
        """If they were fitted on a `sample`: for each book, a copy that saw none of its group."""
        if self.folds is None:
            return None
        groups = np.arange(len(outcomes)) if outcomes.groups is None else outcomes.groups
        groups = numbered(groups)
        by_group = np.arange(len(outcomes)) % len(self.encoders)
        by_group[groups[sample]] = self.folds
        folds = by_group[groups]
        folds[sample] = self.folds  # for a group that had to be divided
        return folds

    def _rows(self, at: int, values: Sequence[Any]) -> Matrix:
        rows = checked(self.encoders[at].transform(values), len(values))
        return read_out(rows, self.readouts[at])
