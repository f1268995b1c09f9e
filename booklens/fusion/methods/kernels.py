"""An input's kernels: centred, of mean variance 1, and zero for a book that lacks the input."""

import numpy as np

from booklens.fusion.gram import Dense, gram, mapped_back
from booklens.plugin.encoder import State
from booklens.plugin.method import Input

_LEAST_VARIANCE = 1e-6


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
        centred = products - self._means - self._means[:, None] + self._means.mean()
        variance = centred.diagonal().mean()
        self._scale = 1 / variance if variance > _LEAST_VARIANCE else 0.0
        self.matrix = np.zeros((len(train.present),) * 2, np.float32)
        self.matrix[np.ix_(train.present, train.present)] = centred * self._scale

    def predictor(self, dual: Dense) -> State:
        """What `predicted` needs to give `kernel(new books, training books) @ dual`."""
        own = dual[self._train.present] * self._scale
        own = own - own.mean(0)
        offset = self._means @ own
        if self._radial:
            return {"rows": self._train.values, "width": self._width, "dual": own, "offset": offset}
        return {"weights": mapped_back(self._train.values, own), "offset": offset}


def predicted(predictor: State, new: Input) -> Dense:
    if "weights" in predictor:
        return new.spread(new.values @ predictor["weights"] - predictor["offset"])
    rows, known = new.values.astype(float), predictor["rows"].astype(float)
    squares = _squared_distances(rows @ known.T, (rows**2).sum(1), (known**2).sum(1))
    return new.spread(
        np.exp(-squares / predictor["width"]) @ predictor["dual"] - predictor["offset"]
    )


def _squared_distances(products: Dense, row_squares: Dense, column_squares: Dense) -> Dense:
    return np.asarray(np.maximum(row_squares[:, None] + column_squares - 2 * products, 0))
