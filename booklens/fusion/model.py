"""A trained model: encoders, a method, and the genres that it knows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from booklens.arrays import Floats
from booklens.display import Displayed, TextTable
from booklens.errors import PluginError, counted
from booklens.extraction.limits import limit_note
from booklens.extraction.recipe import Recipe
from booklens.fusion.encoding import Encoding, blamed_on
from booklens.fusion.training_books import TrainingBooks
from booklens.plugin.encoder import State
from booklens.plugin.method import Input, Method, Prediction
from booklens.targets.target import Target


@dataclass(repr=False)
class Model(Displayed):
    """All that is needed to judge a new book.

    Attributes:
        genres: how many training books each genre had, in alphabetical order.
        trained_on: the ids of the training books.
        corpus_fits: by modality, what it learned from the corpus, such as word vectors.
        profile: summary figures of the training books, for `predict` and `report`.
        training_books: what tells them from unseen books. A model of version 0.1.0 has None.
        name, about: what to call it, and what it has learned if its publisher says.
    """

    method: Method
    encoding: Encoding
    recipes: Mapping[str, Recipe]
    genres: Mapping[str, int]
    target: Target
    trained_on: Sequence[str]
    corpus_fits: dict[str, State] = field(default_factory=dict)
    profile: State | None = None
    name: str = ""
    about: str = ""
    training_books: TrainingBooks | None = None

    @property
    def plugins(self) -> list[str]:
        return list(self.encoding.inputs)

    @property
    def limit(self) -> str:
        """A sentence on how little of each book it reads, or "" if it reads them whole."""
        return limit_note(self.recipes.values()) or ""

    def shown(self) -> list[TextTable | str]:
        trained = f"trained on {counted(len(self.trained_on), 'book')}. Outcome: {self.target}"
        return [
            f"{self.method.name} over {', '.join(self.plugins)}, {trained}.",
            *filter(None, [self.limit, self.about]),
        ]

    def genre_weights(self, genres: Sequence[str | None]) -> Floats:
        """Books by known genres. A book of no known genre is shared among them by their sizes."""
        sizes = np.array(list(self.genres.values()), float)
        rows = dict(zip(self.genres, np.eye(len(sizes)), strict=True))
        return np.array([rows.get(genre, sizes / sizes.sum()) for genre in genres])  # type: ignore[arg-type]

    def predict_inputs(
        self, inputs: Mapping[str, Input], genres: Sequence[str | None]
    ) -> Prediction:
        return self.predict_mixed(inputs, self.genre_weights(genres))

    def predict_mixed(self, inputs: Mapping[str, Input], genre_weights: Floats) -> Prediction:
        """Each book's mean prediction over the genres that it may have."""
        likeliest_first = np.argsort(-genre_weights, axis=1, kind="stable").T
        shares = np.take_along_axis(genre_weights.T, likeliest_first, 0)
        mean: dict[str, Floats] = {}
        with blamed_on(self.method.name):
            for genres, share in compress(
                zip(likeliest_first, shares, strict=True), map(any, shares)
            ):
                answer = self.method.predict(inputs, np.ascontiguousarray(genres))
                probability = np.asarray(answer.probability)
                if (
                    len(probability) != len(share)
                    or not (np.abs(probability - 0.5) < 0.500001).all()
                ):
                    raise PluginError("It must give each book a probability from 0 to 1.")
                for name, value in vars(answer).items():
                    if value is not None:
                        mean[name] = mean.get(name, 0) + (np.asarray(value).T * share).T
        return Prediction(**mean)
