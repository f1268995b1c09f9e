"""Fitted encoders and a fitted method: from features to predictions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from booklens.arrays import Floats
from booklens.extraction.recipe import Recipe
from booklens.fusion.encoding import Encoding, blamed_on
from booklens.plugin.method import Input, Method, Prediction
from booklens.targets.target import Target


@dataclass(eq=False, repr=False)
class Pipeline:
    """What training learns, and all that cross-validation needs of a `Model`.

    Attributes:
        method: the fusion method, with its `options` and its learned `state`.
        encoding: the fitted encoders.
        recipes: by name, each modality with its options.
        genres: how many training books each genre had, in alphabetical order.
        target: the outcome that it predicts. `str()` names it.
        trained_on: the ids of the training books.
    """

    method: Method
    encoding: Encoding
    recipes: Mapping[str, Recipe]
    genres: Mapping[str, int]
    target: Target
    trained_on: Sequence[str]

    @property
    def plugins(self) -> list[str]:
        """The names of its inputs."""
        return list(self.encoding.inputs)

    @property
    def metadata(self) -> list[str]:
        """Those that are a manifest's columns or tables, such as "@year"."""
        return [name for name in self.encoding.parts if name not in self.recipes]

    def genre_weights(self, genres: Sequence[str | None]) -> Floats:
        """Books by known genres. A book of no known genre is shared among them by their sizes."""
        sizes = np.array(list(self.genres.values()), float)
        rows = dict(zip(self.genres, np.eye(len(sizes)), strict=True))
        return np.array([rows.get(genre, sizes / sizes.sum()) for genre in genres])  # type: ignore[arg-type]

    def predict_inputs(
        self, inputs: Mapping[str, Input], genres: Sequence[str | None]
    ) -> Prediction:
        """The prediction for books that are already encoded."""
        return self.predict_mixed(inputs, self.genre_weights(genres))

    def predict_mixed(self, inputs: Mapping[str, Input], genre_weights: Floats) -> Prediction:
        """Each book's mean prediction over the genres that it may have."""
        likeliest_first = np.argsort(-genre_weights, axis=1, kind="stable").T
        shares = np.take_along_axis(genre_weights.T, likeliest_first, 0)
        mean: dict[str, Floats] = {}
        with blamed_on(self.method.name):
            for genres, share in zip(likeliest_first, shares[shares.any(1)], strict=False):
                answer = self.method.predict(inputs, np.ascontiguousarray(genres))
                for name, value in vars(self.target.checked(answer, len(share))).items():
                    if value is not None:
                        mean[name] = mean.get(name, 0) + (np.asarray(value).T * share).T
        return self.target.restored(Prediction(**mean))
