"""A PCA index of the training books, which gives a new book's genre and nearest neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from booklens.arrays import Floats
from booklens.fusion.solvers.exact import leave_group_out
from booklens.model.length_baseline import LengthBaseline
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.method import Input
from booklens.splits.folds import separable
from booklens.targets.calibration import calibration_of, of_logits

_FEATURES = 6_000  # in all, those that vary most
_AXES = 64
_NARROW = 50  # a modality with fewer features would crowd the first axes
_RIDGE = 0.05


@dataclass(frozen=True)
class PcaIndex:
    """The leading principal components of the books' residuals from the length baseline.

    Attributes:
        columns: by modality, the features that are used.
        places: the training books' coordinates.
        genre: a calibrated ridge regression from a book's coordinates and length to its genre.
    """

    columns: dict[str, NDArray[np.int64]]
    axes: Floats
    places: Floats
    genre: State

    @classmethod
    def learned(
        cls,
        encoded: Mapping[str, Input],
        baseline: LengthBaseline,
        lengths: Sequence[int],
        outcomes: Outcomes,
    ) -> "PcaIndex":
        wide = {name: each for name, each in encoded.items() if each.values.shape[1] >= _NARROW}
        used = wide or encoded
        columns = {
            name: _most_variable(each, _FEATURES // len(used)) for name, each in used.items()
        }
        table = _residuals(columns, encoded, baseline, lengths)
        variances, vectors = np.linalg.eigh((table @ table.T).astype(float))
        kept = slice(-min(_AXES, len(table) // 3), None)
        # Half way to whitening, so that weak components (subject) count beside strong ones (form).
        shrink = np.maximum(variances[kept], 1e-4 * variances[-1] + 1e-12) ** -0.75
        axes = table.T @ (vectors[:, kept] * shrink)
        axes = (axes / (np.sqrt(np.mean((table @ axes) ** 2)) or 1.0)).astype(np.float32)
        index = cls(columns, axes, table @ axes, {})
        if outcomes.genre_count < 2:
            return index
        design = np.hstack([index.places, 3 * baseline.terms(lengths)])
        return replace(index, genre=_genre_fit(design, outcomes))

    def project(
        self, encoded: Mapping[str, Input], baseline: LengthBaseline, lengths: Sequence[int]
    ) -> Floats:
        return np.asarray(_residuals(self.columns, encoded, baseline, lengths) @ self.axes)

    def genre_probabilities(self, coordinates: Floats, terms: Floats) -> Floats:
        """Books by genres."""
        outputs = np.hstack([coordinates, 3 * terms]) @ self.genre["weights"]
        return of_logits(self.genre["slope"] * outputs + self.genre["intercepts"])

    @property
    def tells_books_apart(self) -> bool:
        """With only a few features, any book lies beside some training book."""
        return len(self.axes) >= _NARROW

    def similarity(self, coordinates: Floats) -> Floats:
        """The cosine similarity of new books by training books."""
        return np.asarray(_unit(coordinates) @ _unit(self.places).T)


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12))


def _most_variable(encoded: Input, most: int) -> NDArray[np.int64]:
    values, share = encoded.values, np.full(encoded.values.shape[0], 1, np.float32)
    squares = values.power(2) if sparse.issparse(values) else values**2
    variances = share @ squares - (share @ values) ** 2 / max(len(share), 1)
    return np.sort(np.argsort(-variances, kind="stable")[:most])


def _residuals(
    columns: Mapping[str, NDArray[np.int64]],
    encoded: Mapping[str, Input],
    baseline: LengthBaseline,
    lengths: Sequence[int],
) -> Floats:
    terms, blocks = baseline.terms(lengths), []
    for name, chosen in columns.items():
        each, block = encoded[name], encoded[name].values[:, chosen]
        block = block.toarray() if sparse.issparse(block) else block
        blocks.append(each.spread(block - terms[each.present] @ baseline.rows[name][chosen].T))
    return np.hstack(blocks)


def _genre_fit(design: Floats, outcomes: Outcomes) -> State:
    genres = outcomes.genres
    targets = np.eye(outcomes.genre_count)[genres]
    penalty = _RIDGE * len(design) * np.eye(design.shape[1])
    solver = np.linalg.solve(design.T @ design + penalty, design.T)
    precision = np.eye(len(design)) - design @ solver  # up to a factor, which cancels
    left_out = leave_group_out(precision, targets, separable(genres, outcomes.groups))
    return {"weights": solver @ targets, **calibration_of(left_out, genres)}
