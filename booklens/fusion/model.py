"""A trained model: encoders, a method, and the genres that it knows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from booklens.errors import PluginError
from booklens.extraction.recipe import Recipe
from booklens.fusion.dataset import Values
from booklens.fusion.encoding import Encoding, blamed_on
from booklens.fusion.target import Target
from booklens.plugin.encoder import State
from booklens.plugin.method import Input, Method, Prediction


@dataclass
class Model:
    """All that is needed to judge a new book.

    Attributes:
        genres: how many training books each genre had, in alphabetical order.
        trained_on: the ids of the training books.
        corpus_fits: by modality, what it learned from the corpus, such as word vectors.
    """

    method: Method
    encoding: Encoding
    recipes: Mapping[str, Recipe]
    genres: Mapping[str, int]
    target: Target
    trained_on: Sequence[str]
    corpus_fits: dict[str, State] = field(default_factory=dict)

    @property
    def plugins(self) -> list[str]:
        return list(self.encoding.inputs)

    def predict_values(self, values: Values, genres: Sequence[str | None]) -> Prediction:
        return self.predict_inputs(self.encoding.joined(self.encoding.encoded(values)), genres)

    def predict_inputs(
        self, inputs: Mapping[str, Input], genres: Sequence[str | None]
    ) -> Prediction:
        """A book of an unknown genre gets the mean over the known ones, weighted by their sizes."""
        numbers = {name: number for number, name in enumerate(self.genres)}
        known = np.array([-1 if genre is None else numbers.get(genre, -1) for genre in genres])
        guesses = list(self.genres.values()) if (known < 0).any() else [1]
        with blamed_on(self.method.name):
            answers = [
                self.method.predict(inputs, np.where(known < 0, guess, known))
                for guess in range(len(guesses))
            ]
            mean = {
                name: np.average([vars(answer)[name] for answer in answers], 0, guesses)
                for name, value in vars(answers[0]).items()
                if value is not None
            }
            probability = mean["probability"]
            if len(probability) != len(known) or not (np.abs(probability - 0.5) < 0.500001).all():
                raise PluginError("It must give each book a probability from 0 to 1.")
        return Prediction(**mean)
