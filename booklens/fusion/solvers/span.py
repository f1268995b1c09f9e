"""A lossless projection of wide inputs, onto as many axes as there are training books."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from booklens.arrays import Floats, Indices, evenly_spaced
from booklens.fusion.solvers.gram import centred, gram
from booklens.fusion.solvers.out_of_core import blocks
from booklens.plugin.encoder import Matrix
from booklens.plugin.method import Input

LANDMARKS = 3_000


@dataclass(frozen=True)
class Span:
    """The centred training books in an orthonormal basis of the space that they span.

    A linear layer's gradient never leaves that space, so the layer can be trained there, on as
    many inputs as there are books, and mapped back.

    Attributes:
        coordinates: books by axes.
        rows, dual: the axes are `values[rows].T @ dual`.
    """

    coordinates: Floats
    dual: Floats
    rows: Indices


def span(encoded: Input) -> Span:
    products, rows = encoded.shared(gram), np.arange(encoded.values.shape[0])
    variances, axes = np.linalg.eigh(centred(products))
    # What is smaller is float32's rounding, and dividing by it would magnify it.
    kept = variances > 1e-5 * max(variances[-1], products.diagonal().mean())
    if not kept.any():  # all the books are alike
        return Span(np.zeros((len(products), 1)), np.zeros((len(products), 1)), rows)
    lengths, axes = np.sqrt(variances[kept]), axes[:, kept]
    axes *= np.sign(axes[np.abs(axes).argmax(0), np.arange(axes.shape[1])])
    # Adam sizes its step for each input apart. On principal axes that would lift faint directions
    # to the level of strong ones; after a random rotation, every input holds a share of each.
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(len(lengths),) * 2))[0]
    return Span(axes * lengths @ rotation, axes / lengths @ rotation, rows)


def landmark_span(encoded: Input) -> Span:
    """For many books: the span of some of them, onto which all are projected (Nyström's method)."""
    values = encoded.values
    rows = evenly_spaced(values.shape[0], LANDMARKS)
    landmarks = values[rows]
    dual = span(_whole(landmarks)).dual.astype(np.float32)
    stack = sparse.vstack if sparse.issparse(values) else np.vstack
    coordinates = np.empty((values.shape[0], dual.shape[1]), np.float32)
    for block in blocks(len(coordinates), LANDMARKS):
        products = gram(_whole(stack([landmarks, values[block]])))[len(rows) :, : len(rows)]
        coordinates[block] = (products - products.mean(1, keepdims=True)).astype(np.float32) @ dual
    return Span(coordinates, dual, rows)


def _whole(values: Matrix) -> Input:
    return Input(values, np.ones(values.shape[0], bool))
