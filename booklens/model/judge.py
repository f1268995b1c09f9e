"""Judging new books with a model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from booklens.arrays import Floats
from booklens.errors import ReadError, describe
from booklens.extraction.in_memory import extractors_of
from booklens.extraction.limits import note_limit
from booklens.fusion.model import Model
from booklens.model.statistics import TrainingStatistics
from booklens.model.verdicts import Verdict
from booklens.plugin.features import Feature
from booklens.plugin.method import Input, Prediction
from booklens.plugin.resources import ensure_all
from booklens.reading.source import Source
from booklens.text.book import Book

_SAME_BOOK = 0.96  # likeness on the atlas; another edition of a book is seldom further


@dataclass(frozen=True)
class EncodedBatch:
    """Books as a model sees them.

    Attributes:
        faults: by row, why a book cannot be judged.
        places: of whole books on the model's atlas, if it has one.
    """

    encoded: dict[str, Input]
    lengths: list[int]
    faults: dict[int, str]
    places: Floats | None


class Judge:
    """A model with its modalities set up."""

    def __init__(self, model: Model) -> None:
        self.model, self.profile = model, TrainingStatistics.of(model)
        textual = [recipe for recipe in model.recipes.values() if recipe.reads_text]
        ensure_all(resource for recipe in textual for resource in recipe.modality.resources())
        note_limit(textual)
        self.reads_text = bool(textual)
        self._text_limit = textual[0].max_sentences if textual else None
        modalities = {name: recipe.modality for name, recipe in model.recipes.items()}
        self._extractors = extractors_of(modalities, model.corpus_fits)

    def read(self, books: Sequence[Book], sources: Sequence[Source] | None = None) -> EncodedBatch:
        """Without `sources` the books are passages, and are not asked to pass for whole books."""
        faults = {
            at: why for at, book in enumerate(books) if sources and (why := self._fault(book))
        }
        values: dict[str, list[Feature | None]] = {}
        for name, recipe in self.model.recipes.items():
            values[name] = [None] * len(books)
            rows = [
                at
                for at in range(len(books))
                if at not in faults
                and (recipe.applies_to(sources[at]) if sources else recipe.reads_text)
            ]
            outcomes = self._extractors[name](
                [_cut(books[at], recipe.max_sentences) for at in rows]
            )
            for at, outcome in zip(rows, outcomes, strict=True):
                if isinstance(outcome, BaseException):
                    blame = "" if isinstance(outcome, ReadError) else f"{name} failed. "
                    faults[at] = blame + describe(outcome)
                else:
                    values[name][at] = outcome
        for at in range(len(books)):
            if all(column[at] is None for column in values.values()):
                faults.setdefault(at, f"It has none of what the model reads: {', '.join(values)}.")
        lengths = [
            len(_cut(book, self._text_limit).text) if self.reads_text and at not in faults else 1
            for at, book in enumerate(books)
        ]
        encoded, places = self.model.encoding.encoded(values), None
        if sources and self.profile:
            places = self.profile.atlas.place(encoded, self.profile.typical, lengths)
        return EncodedBatch(encoded, lengths, faults, places)

    def _fault(self, book: Book) -> str | None:
        try:
            if self.reads_text and book.text and self.profile:
                return self.profile.suitability.fault(book)
        except ReadError as error:
            return str(error)
        return None

    def genre_weights(self, reading: EncodedBatch, genres: Sequence[str | None]) -> Floats:
        """Books by the model's genres: certain where one is given, and else inferred."""
        weights = self.model.genre_weights(genres)
        if self.profile and self.profile.atlas.genre and None in genres:
            assert reading.places is not None
            terms = self.profile.typical.terms(reading.lengths)
            inferred = self.profile.atlas.genre_probabilities(reading.places, terms)
            weights = np.where([[genre is None] for genre in genres], inferred, weights)
        return weights

    def predict(self, encoded: dict[str, Input], genre_weights: Floats) -> Prediction:
        return self.model.predict_mixed(self.model.encoding.joined(encoded), genre_weights)

    def verdicts(
        self,
        paths: Sequence[str],
        reading: EncodedBatch,
        genres: Sequence[str | None],
        weights: Floats,
    ) -> list[Verdict]:
        prediction = self.predict(reading.encoded, weights)
        answers, flags = self.model.target.answers(prediction.probability), self._flags(reading)
        rating, ends, names = prediction.rating, prediction.rating_interval, list(self.model.genres)
        verdicts = []
        for at, path in enumerate(paths):
            if at in reading.faults:
                verdicts.append(Verdict(path, reason=reading.faults[at]))
                continue
            in_doubt = genres[at] is None and len(names) > 1
            is_inferred = in_doubt and self.profile is not None
            verdicts.append(
                Verdict(
                    path,
                    *answers[at],
                    rating=None if rating is None else float(rating[at]),
                    rating_interval=None if ends is None else ends[at].tolist(),
                    genre=(names[weights[at].argmax()] if is_inferred else genres[at]) or None,
                    genre_inferred=is_inferred,
                    genre_probabilities=(
                        dict(zip(names, weights[at].tolist(), strict=True)) if in_doubt else None
                    ),
                    base_rate=self._base_rate(weights[at], answers[at][1]),
                    flags=flags[at],
                )
            )
        return verdicts

    def _base_rate(self, weights: Floats, predicted: int | str) -> float | None:
        if self.profile is None:
            return None
        genre = list(self.model.genres)[weights.argmax()]
        return self.profile.base_rates[genre][self.model.target.shown_class(predicted)]

    def _flags(self, reading: EncodedBatch) -> list[list[str]]:
        if self.profile is None or reading.places is None:
            return [[] for _ in reading.lengths]
        typical, lengths = self.profile.typical, reading.lengths
        strange = [
            typical.distances(name, each, lengths) > typical.far[name]
            for name, each in reading.encoded.items()
        ]
        logs = np.log(lengths)
        tests = {
            "It is far from all the books that the model was trained on.": np.any(strange, 0),
            "It is shorter than any book that the model was trained on.": (
                self.reads_text & (logs < typical.log_lengths[2] - 0.1)
            ),
            "It is longer than any book that the model was trained on.": (
                self.reads_text & (logs > typical.log_lengths[3] + 0.1)
            ),
        }
        flags = [[flag for flag, rows in tests.items() if rows[at]] for at in range(len(lengths))]
        if not self.profile.atlas.tells_books_apart:
            return flags
        for at, likeness in enumerate(self.profile.atlas.likeness(reading.places)):
            nearest = self.profile.books[likeness.argmax()]
            if likeness.max() > _SAME_BOOK and abs(nearest["length"] / lengths[at] - 1) < 0.1:
                flags[at].append(
                    f"It is very like “{nearest['title']}”, which the model was trained on. "
                    "If it is that book, the model has been told the answer."
                )
        return flags


def _cut(book: Book, max_sentences: int | None) -> Book:
    return book.shared(Book.opening, max_sentences) if max_sentences else book
