"""A small map of the training books, which tells a new book's genre and its neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from booklens.arrays import Floats
from booklens.fusion.methods.genre_kernel import leave_group_out
from booklens.model.length_baseline import LengthBaseline
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.method import Input
from booklens.splits.folds import separable
from booklens.targets.calibration import calibration_of, of_logits

_FEATURES = 6_000  # in all, those that vary most
_AXES = 64
_NARROW = 50  # a modality with fewer features would crowd the map's first axes
_RIDGE = 0.05


@dataclass(frozen=True)
class PcaIndex:
    """The leading principal axes of how books differ from the typical one of their length.

    Attributes:
        columns: by modality, the features that are used.
        places: training books by axes.
        genre: a calibrated ridge regression from a book's place and length to its genre.
    """

    columns: dict[str, NDArray[np.int64]]
    axes: Floats
    places: Floats
    genre: State

    @classmethod
    def learned(
        cls,
        encoded: Mapping[str, Input],
        typical: LengthBaseline,
        lengths: Sequence[int],
        outcomes: Outcomes,
    ) -> "PcaIndex":
        wide = {name: each for name, each in encoded.items() if each.values.shape[1] >= _NARROW}
        used = wide or encoded
        columns = {name: _liveliest(each, _FEATURES // len(used)) for name, each in used.items()}
        table = _differences(columns, encoded, typical, lengths)
        variances, vectors = np.linalg.eigh((table @ table.T).astype(float))
        kept = slice(-min(_AXES, len(table) // 3), None)
        # Half way to whitening: the faint axes of subject count beside the strong ones of form.
        shrink = np.maximum(variances[kept], 1e-4 * variances[-1] + 1e-12) ** -0.75
        axes = table.T @ (vectors[:, kept] * shrink)
        axes = (axes / (np.sqrt(np.mean((table @ axes) ** 2)) or 1.0)).astype(np.float32)
        atlas = cls(columns, axes, table @ axes, {})
        if outcomes.genre_count < 2:
            return atlas
        design = np.hstack([atlas.places, 3 * typical.terms(lengths)])
        return replace(atlas, genre=_genre_fit(design, outcomes))

    def place(
        self, encoded: Mapping[str, Input], typical: LengthBaseline, lengths: Sequence[int]
    ) -> Floats:
        return np.asarray(_differences(self.columns, encoded, typical, lengths) @ self.axes)

    def genre_probabilities(self, places: Floats, terms: Floats) -> Floats:
        """Books by genres."""
        outputs = np.hstack([places, 3 * terms]) @ self.genre["weights"]
        return of_logits(self.genre["slope"] * outputs + self.genre["intercepts"])

    @property
    def tells_books_apart(self) -> bool:
        """With only a few features, any book lies beside some training book."""
        return len(self.axes) >= _NARROW

    def likeness(self, places: Floats) -> Floats:
        """New books by training books, from -1 to 1."""
        return np.asarray(_unit(places) @ _unit(self.places).T)


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12))


def _liveliest(encoded: Input, most: int) -> NDArray[np.int64]:
    values, share = encoded.values, np.full(encoded.values.shape[0], 1, np.float32)
    squares = values.power(2) if sparse.issparse(values) else values**2
    variances = share @ squares - (share @ values) ** 2 / max(len(share), 1)
    return np.sort(np.argsort(-variances, kind="stable")[:most])


def _differences(
    columns: Mapping[str, NDArray[np.int64]],
    encoded: Mapping[str, Input],
    typical: LengthBaseline,
    lengths: Sequence[int],
) -> Floats:
    terms, blocks = typical.terms(lengths), []
    for name, chosen in columns.items():
        each, block = encoded[name], encoded[name].values[:, chosen]
        block = block.toarray() if sparse.issparse(block) else block
        blocks.append(each.spread(block - terms[each.present] @ typical.rows[name][chosen].T))
    return np.hstack(blocks)


def _genre_fit(design: Floats, outcomes: Outcomes) -> State:
    genres = outcomes.genres
    targets = np.eye(outcomes.genre_count)[genres]
    penalty = _RIDGE * len(design) * np.eye(design.shape[1])
    solver = np.linalg.solve(design.T @ design + penalty, design.T)
    precision = np.eye(len(design)) - design @ solver  # up to a factor, which cancels
    left_out = leave_group_out(precision, targets, separable(genres, outcomes.groups))
    return {"weights": solver @ targets, **calibration_of(left_out, genres)}
