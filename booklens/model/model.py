"""A trained model, which predicts from books."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from booklens.arrays import Floats
from booklens.devices import current_device
from booklens.display import Displayed, TextTable
from booklens.errors import ReadError, counted
from booklens.extraction.extractor import Extractor
from booklens.extraction.in_memory import extractors_of, values_of
from booklens.extraction.lazy_books import limited
from booklens.extraction.limits import limit_note, longest_limit
from booklens.fusion.pipeline import Pipeline
from booklens.model.statistics import TrainingStatistics
from booklens.model.training_books import TrainingBooks
from booklens.model.verdict import Verdict
from booklens.plugin.encoder import State
from booklens.plugin.features import Feature
from booklens.plugin.method import Input, Prediction
from booklens.plugin.resources import ensure_all
from booklens.reading.source import Source
from booklens.text.book import Book


@dataclass(frozen=True)
class EncodedBatch:
    """Books as a model's encoders give them.

    Attributes:
        encoded: by modality.
        lengths: of what the model reads of each book, in characters; 0 if it reads no text.
        faults: by row, why there can be no prediction for a book.
        coordinates: of whole books in the model's PCA index, if it has one.
    """

    encoded: dict[str, Input]
    lengths: list[int]
    faults: dict[int, str]
    coordinates: Floats | None


@dataclass(eq=False, repr=False)
class Model(Displayed, Pipeline):
    """All that is needed to predict for a new book. `fuse` trains one, and `load_model` opens one.

    Attributes:
        corpus_fits: by modality, what it learned from the corpus, such as word vectors.
        profile: statistics of the training books, used to explain a prediction.
        name, about: what to call it, and what it has learned if its publisher says.
        training_books: what tells them from unseen books. A model of version 0.1.0 has None.
        provenance: the versions, seed, options and corpus digests that gave it, if it saved them.
    """

    corpus_fits: Mapping[str, State] = field(default_factory=dict)
    profile: TrainingStatistics | None = None
    name: str = ""
    about: str = ""
    training_books: TrainingBooks | None = None
    provenance: Mapping[str, Any] = field(default_factory=dict)

    @property
    def limit(self) -> str:
        """A sentence on how little of each book it reads, or "" if it reads them whole."""
        return limit_note(self.recipes.values()) or ""

    @property
    def reads_text(self) -> bool:
        """False for a model of covers alone."""
        return any(recipe.reads_text for recipe in self.recipes.values())

    def shown(self) -> list[TextTable | str]:
        trained = f"trained on {counted(len(self.trained_on), 'book')}. Outcome: {self.target}"
        return [
            f"{self.method.name} over {', '.join(self.plugins)}, {trained}.",
            *filter(None, [self.limit, self.about]),
        ]

    def _extractors(self) -> dict[str, Extractor]:
        """They are set up once for each device."""
        by_device = vars(self).setdefault("_set_up", {})
        if current_device() not in by_device:
            textual = [recipe for recipe in self.recipes.values() if recipe.reads_text]
            ensure_all(resource for each in textual for resource in each.modality.resources())
            by_device[current_device()] = extractors_of(self.recipes, self.corpus_fits)
        return dict(by_device[current_device()])

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_set_up": {}}

    def encode(
        self,
        books: Sequence[Book],
        sources: Sequence[Source] | None = None,
        metadata: Mapping[str, Sequence[Feature | None]] | None = None,
    ) -> EncodedBatch:
        """Extract and encode books. Without their files, they are passages, and are not checked."""
        faults = {}
        read = [at for at in range(len(books)) if not sources or sources[at].has(["text"])]
        if sources and self.reads_text:
            faults = {at: why for at in read if (why := self._fault(books[at]))}

        def is_wanted(at: int, name: str) -> bool:
            recipe = self.recipes[name]
            return at not in faults and (
                recipe.applies_to(sources[at]) if sources else recipe.reads_text
            )

        values = values_of(self._extractors(), books, is_wanted, faults)
        own = list(values) or self.metadata
        values |= {n: list((metadata or {}).get(n, [None] * len(books))) for n in self.metadata}
        for at in range(len(books)):
            if all(values[name][at] is None for name in own):
                faults.setdefault(at, f"It has none of what the model reads: {', '.join(own)}.")
        limit = longest_limit(self.recipes.values())
        lengths = [0] * len(books)
        for at in (at for at in read if self.reads_text and at not in faults):
            lengths[at] = len(limited(books[at], limit).text)
        encoded = self.encoding.encoded(values)
        coordinates = (
            self.profile.coordinates(encoded, lengths) if sources and self.profile else None
        )
        return EncodedBatch(encoded, lengths, faults, coordinates)

    def _fault(self, book: Book) -> str | None:
        try:
            return self.profile.input_checks.fault(book) if book.text and self.profile else None
        except ReadError as error:
            return str(error)

    def infer_genres(self, batch: EncodedBatch, genres: Sequence[str | None]) -> Floats:
        """Books by the model's genres: certain where one is given, and else inferred."""
        weights = self.genre_weights(genres)
        if self.profile and self.profile.pca_index.genre and None in genres:
            assert batch.coordinates is not None
            inferred = self.profile.genre_probabilities(batch.coordinates, batch.lengths)
            weights = np.where([[genre is None] for genre in genres], inferred, weights)
        return weights

    def predict_encoded(self, encoded: Mapping[str, Input], genre_weights: Floats) -> Prediction:
        """`predict_mixed`, from each modality's own rows."""
        return self.predict_mixed(self.encoding.joined(encoded), genre_weights)

    def verdicts(
        self,
        paths: Sequence[str],
        batch: EncodedBatch,
        genres: Sequence[str | None],
        weights: Floats,
    ) -> list[Verdict]:
        """What it says of each book of a batch, given the weights from `infer_genres`."""
        answers = self.target.answers(self.predict_encoded(batch.encoded, weights))
        names, profile, verdicts = list(self.genres), self.profile, []
        flags: list[list[str]] = [[] for _ in paths]
        if profile and batch.coordinates is not None:
            own = {name: batch.encoded[name] for name in self.recipes}
            flags = profile.warnings(own, batch.lengths, batch.coordinates, self.reads_text)
        for at, path in enumerate(paths):
            if at in batch.faults:
                verdicts.append(Verdict(path, reason=batch.faults[at]))
                continue
            shares, likeliest = weights[at].tolist(), names[weights[at].argmax()]
            in_doubt = genres[at] is None and len(names) > 1
            is_inferred = in_doubt and profile is not None
            about: dict[str, Any] = {
                "genre": (likeliest if is_inferred else genres[at]) or None,
                "flags": flags[at],
                "genre_inferred": is_inferred,
                "genre_probabilities": dict(zip(names, shares, strict=True)) if in_doubt else None,
            }
            if profile:
                base = self.target.decoded(np.array([profile.base_rates[likeliest]]))
                about["base_rate"] = float(self.target.estimate(base, answers[at]["predicted"])[0])
            verdicts.append(Verdict(path, **answers[at], **about))
        return verdicts
