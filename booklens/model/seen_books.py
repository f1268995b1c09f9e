"""Which of a corpus's books a saved model was trained on, and its score on the others."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from booklens.arrays import Indices
from booklens.corpus.authors import author_keys
from booklens.corpus.groups import Grouping
from booklens.errors import TrainingError
from booklens.evaluation.authorship import Authors, Authorship
from booklens.evaluation.cross_validation import with_baselines
from booklens.evaluation.design import drawn_folds
from booklens.evaluation.holdout import held_out
from booklens.evaluation.results import HeldOut
from booklens.fusion.dataset import Dataset
from booklens.fusion.model import Model
from booklens.model.statistics import TrainingStatistics
from booklens.plugin.method import Input
from booklens.text.overlap import sharing_text

_NEARLY_ALL = 0.9  # of the training books; baselines fitted on fewer would be too easy to beat
_SAME_PLACE = 0.01  # on the atlas, whose axes have a spread of about 1


@dataclass(frozen=True)
class Familiarity:
    """Rows of a dataset. A book that only shares text with a training book is in neither."""

    trained: Indices
    unseen: Indices

    @classmethod
    def of(cls, model: Model, books: Dataset, encoded: Mapping[str, Input]) -> Familiarity:
        if known := model.training_books:
            is_trained, sketches = np.isin(books.digests, known.digests), list(known.sketches)
        else:
            is_trained, sketches = _in_profile(model, books, encoded), []
        trained = np.flatnonzero(is_trained)
        sketches += books.take(trained).sketches  # whole, where the model has only a part
        seen = np.array([*trained, *sharing_text(books.sketches, sketches)], np.int64)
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
        authors = _training_authors(model) or train.author_keys
        return replace(found, authorship=Authorship.of([(authors, unseen.author_keys)]))

    def _cross_validated(self, books: Dataset) -> HeldOut:
        """Each book's baselines are fitted on other books of this corpus."""
        folds = drawn_folds(books, None, 1, Grouping(), seed=0)
        return with_baselines(books, list(folds.rounds(books)), folds.assignment).among(self.unseen)


def _in_profile(model: Model, books: Dataset, encoded: Mapping[str, Input]) -> NDArray[np.bool_]:
    """For a model without `training_books`: its profile has their lengths and places."""
    has_id = np.isin(books.ids, model.trained_on)
    if (profile := TrainingStatistics.of(model)) is None:
        return has_id
    lengths = np.array([book["length"] for book in profile.books])
    places = profile.atlas.place(encoded, profile.typical, books.lengths)
    is_same = [
        (np.abs(profile.atlas.places[lengths == length] - place).max(1) < _SAME_PLACE).any()
        for place, length in zip(places, books.lengths, strict=True)
    ]
    if len(lengths) == len(model.trained_on):  # another corpus may use the same ids
        by_id = dict(zip(model.trained_on, lengths, strict=True))
        has_id &= np.isclose([by_id.get(each, 0) for each in books.ids], books.lengths, rtol=0.05)
    return np.asarray(has_id | is_same)


def _training_authors(model: Model) -> Authors:
    if model.training_books:
        return model.training_books.authors
    catalogue = model.profile["books"] if model.profile else []
    is_whole = len(catalogue) == len(model.trained_on)
    return [author_keys(book["author"]) for book in catalogue] if is_whole else []
