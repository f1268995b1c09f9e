"""An input's kernels: centred, of mean variance 1, and zero for a book that lacks the input."""

from collections.abc import Mapping

import numpy as np

from booklens.arrays import Floats, evenly_spaced
from booklens.fusion.solvers.dual_ascent import CentredInput
from booklens.fusion.solvers.gram import centred, gram, mapped_back
from booklens.fusion.solvers.out_of_core import blocks
from booklens.plugin.encoder import State
from booklens.plugin.method import Input

_LEAST_VARIANCE = 1e-6
_NEARLY_CONSTANT = 0.01  # centred variance, as a share of the rows' squared norm
_LANDMARKS = 500


def kernels_of(inputs: Mapping[str, Input]) -> list[tuple[str, bool]]:
    """Each kernel's input, and whether it is radial. A dense input has both kinds."""
    return [
        (name, radial)
        for name, each in inputs.items()
        for radial in ((False, True) if isinstance(each.values, np.ndarray) else (False,))
    ]


class Kernel:
    """Inner products of the rows or, if `radial`, a Gaussian of the distances between them."""

    def __init__(self, train: Input, radial: bool) -> None:
        self._train, self._radial = train, radial
        products = train.shared(gram)
        if radial:
            squares = _squared_distances(products, products.diagonal(), products.diagonal())
            self._width = float(squares.mean()) or 1.0
            products = np.exp(-squares / self._width)
        self._means = products.mean(0)
        matrix = centred(products)
        variance = matrix.diagonal().mean()
        if variance < _NEARLY_CONSTANT * products.diagonal().mean():
            # Scaled up, float32's rounding would leave it far from positive semidefinite.
            values, vectors = np.linalg.eigh(matrix)
            matrix = vectors * values.clip(0) @ vectors.T
        self._scale = 1 / variance if variance > _LEAST_VARIANCE else 0.0
        self.matrix = np.zeros((len(train.present),) * 2, np.float32)
        self.matrix[np.ix_(train.present, train.present)] = matrix * self._scale

    def predictor(self, dual: Floats) -> State:
        """What `kernel_outputs` needs to give `kernel(new books, training books) @ dual`."""
        own = _centred(dual[self._train.present] * self._scale)
        offset = self._means @ own
        if self._radial:
            return {"rows": self._train.values, "width": self._width, "dual": own, "offset": offset}
        return {"weights": mapped_back(self._train.values, own), "offset": offset}


class StreamedKernel:
    """The same kernel for many books, as `features`: a Gaussian one by Nyström's method."""

    def __init__(self, train: Input, radial: bool) -> None:
        self._radial: State = {}
        self.features = train.shared(CentredInput)
        if radial:
            rows = train.values[evenly_spaced(len(train.values), _LANDMARKS)]
            width = 2 * float(self.features.squared_norms.mean()) or 1.0
            variances, axes = np.linalg.eigh(_gaussian(rows, rows, width))
            real = variances > 1e-4
            basis = axes[:, real] / np.sqrt(variances[real])
            self._radial = {"rows": rows, "width": width, "dual": basis, "offset": 0}
            everyone = blocks(len(train.present))
            table = np.vstack(
                [kernel_outputs(self._radial, train.take(block)) for block in everyone]
            )
            self.features = CentredInput(Input(table[train.present], train.present))
        variance = self.features.squared_norms.mean()
        self.scale = 1 / variance if variance > _LEAST_VARIANCE else 0.0

    def predictor(self, dual: Floats) -> State:
        train = self.features.encoded
        weights = mapped_back(train.values, _centred(dual[train.present] * self.scale))
        offset = self.features.mean @ weights
        if self._radial:
            return self._radial | {"dual": self._radial["dual"] @ weights, "offset": offset}
        return {"weights": weights, "offset": offset}


def _centred(dual: Floats) -> Floats:
    return np.asarray(dual - dual.mean(0))


def kernel_outputs(predictor: State, new: Input) -> Floats:
    if "weights" in predictor:
        return new.spread(new.values @ predictor["weights"] - predictor["offset"])
    similarity = _gaussian(new.values, predictor["rows"], predictor["width"])
    return new.spread(similarity @ predictor["dual"] - predictor["offset"])


def _gaussian(rows: Floats, known: Floats, width: float) -> Floats:
    rows, known = rows.astype(float), known.astype(float)
    squares = _squared_distances(rows @ known.T, (rows**2).sum(1), (known**2).sum(1))
    return np.asarray(np.exp(-squares / width))


def _squared_distances(products: Floats, row_squares: Floats, column_squares: Floats) -> Floats:
    return np.asarray(np.maximum(row_squares[:, None] + column_squares - 2 * products, 0))
