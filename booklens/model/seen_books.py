"""Which of a corpus's books a saved model was trained on, and its score on the others."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from booklens.arrays import Indices
from booklens.corpus.authors import Authors, author_keys
from booklens.corpus.record import Record
from booklens.errors import StoreError, TrainingError
from booklens.evaluation.authorship import Authorship
from booklens.evaluation.held_out import HeldOut, held_out, held_out_in_turn
from booklens.extraction.advice import ExtractAdvice
from booklens.extraction.stored import StoredFeatures
from booklens.fusion.dataset import FEWEST_BOOKS, Dataset
from booklens.fusion.metadata_names import LEVEL, column_of, is_column
from booklens.loading.dataset import load_dataset
from booklens.loading.pool import Member, Pool
from booklens.loading.values import BookValues
from booklens.model.metadata import metadata_for
from booklens.model.model import Model
from booklens.plugin.method import Input
from booklens.progress import notes
from booklens.targets.choice import labelled
from booklens.text.overlap import sharing_text

_NEARLY_ALL = 0.9  # of the training books; baselines fitted on fewer would be too easy to beat
_SAME_PLACE = 0.01  # in the PCA index, whose axes have a spread of about 1


def books_for(model: Model, pool: Pool, controls: Sequence[str] = ()) -> Dataset:
    """The labelled books, with the model's outcome and the values of its inputs."""
    records = model.target.scorable(labelled(pool.records, model.target.column))
    if len(records) < FEWEST_BOOKS:
        raise TrainingError(
            f"To score or explain a model takes at least {FEWEST_BOOKS} labelled books."
        )
    parts = list(pool.parts(records))
    held = BookValues.chained([_values_for(model, *part) for part in parts])
    # Where the corpus has a column that the model takes, the baselines get it too.
    own = [n for n in model.metadata if is_column(n) and column_of(n) in records[0].columns]
    about = list(model.recipes), model.recipes, held, [*controls, *own]
    data = load_dataset(pool, records, model.target, *about)
    placed = [(r, each.corpus.folder) for each, books in pool.parts(data.records) for r in books]
    level = {LEVEL: data.values[LEVEL]} if LEVEL in data.values else {}
    values = {**data.values, **metadata_for(model, placed), **level}
    return replace(data, values=values, inputs=model.plugins)


def _values_for(model: Model, member: Member, records: Sequence[Record]) -> BookValues:
    """From the store if it has them as the model made them, and else extracted in memory."""
    advice = ExtractAdvice(member.corpus, member.store)
    try:
        features = StoredFeatures(member.store, records, model.recipes, advice)
        return BookValues.stored(features, model.recipes.values())
    except StoreError:
        notes.warning(
            f"The store {member.store.folder} lacks some features as the model makes them, so they "
            "are extracted in memory."
        )
        return BookValues.extracted(records, model.recipes, model.corpus_fits)


@dataclass(frozen=True)
class SeenBooks:
    """Indices into a dataset. A book that only shares text with a training book is in neither."""

    trained: Indices
    unseen: Indices

    @classmethod
    def of(cls, model: Model, books: Dataset, encoded: Mapping[str, Input]) -> SeenBooks:
        if known := model.training_books:
            is_trained, sketches = np.isin(books.digests, known.digests), list(known.sketches)
        else:
            is_trained, sketches = _in_profile(model, books, encoded), []
        trained = np.flatnonzero(is_trained)
        sketches += books.take(trained).links.sketches  # whole, where the model has only a part
        seen = np.array([*trained, *sharing_text(books.links.sketches, sketches)], np.int64)
        return cls(trained, np.setdiff1d(np.arange(len(books)), seen))

    def has_training_set(self, model: Model) -> bool:
        return len(self.trained) >= _NEARLY_ALL * len(model.trained_on)

    def held_out(self, model: Model, books: Dataset) -> HeldOut | None:
        """The unseen books and their baselines, or None if they are too few to be scored."""
        train, unseen = books.take(self.trained), books.take(self.unseen)
        if not len(unseen):
            return None
        if self.has_training_set(model) and books.can_train_on(self.trained):
            found = held_out(train, unseen)
        else:
            try:
                found = self._cross_validated(books)
            except TrainingError:
                return None
        authors = training_authors(model) or train.links.authors
        return replace(found, authorship=Authorship.of([(authors, unseen.links.authors)]))

    def _cross_validated(self, books: Dataset) -> HeldOut:
        """Each book's baselines are fitted on other books of this corpus."""
        folds = books.folds()
        rounds = list(folds.rounds(books.ids, books.links))
        return held_out_in_turn(books, rounds, folds.assignment).among(self.unseen)


def _in_profile(model: Model, books: Dataset, encoded: Mapping[str, Input]) -> NDArray[np.bool_]:
    """For a model without `training_books`: its statistics have their lengths and coordinates."""
    has_id = np.isin(books.ids, model.trained_on)
    if (profile := model.profile) is None:
        return has_id
    lengths = np.array([book.length for book in profile.books])
    places = profile.coordinates(encoded, books.lengths)
    is_same = [
        (np.abs(profile.pca_index.places[lengths == length] - place).max(1) < _SAME_PLACE).any()
        for place, length in zip(places, books.lengths, strict=True)
    ]
    if len(lengths) == len(model.trained_on):  # another corpus may use the same ids
        by_id = dict(zip(model.trained_on, profile.books, strict=True))
        for at in np.flatnonzero(has_id).tolist():
            record, known = books.records[at], by_id[books.ids[at]]
            # Cleaning may have changed since, and with it the length.
            is_titled_so = bool(record.source.title) and record.source.title == known.title
            has_id[at] = is_titled_so or np.isclose(known.length, books.lengths[at], rtol=0.05)
    return np.asarray(has_id | is_same)


def training_authors(model: Model) -> Authors:
    if model.training_books:
        return model.training_books.authors
    catalogue = model.profile.books if model.profile else []
    is_whole = len(catalogue) == len(model.trained_on)
    return [author_keys(book.author) for book in catalogue] if is_whole else []
