"""Scoring a saved model on the books of a corpus that it was not trained on."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from booklens.errors import TrainingError, counted
from booklens.evaluation.authorship import Authorship
from booklens.evaluation.baselines import Baselines
from booklens.evaluation.held_out import held_out_in_turn, indexed, pooled
from booklens.evaluation.recording import record_of
from booklens.evaluation.results import Result, result_of
from booklens.evaluation.stacking import text_inputs
from booklens.fusion.dataset import Dataset
from booklens.loading.experiment import Experiment, controls_asked, seed_asked
from booklens.loading.names import Names
from booklens.loading.pool import Pool
from booklens.model.genres import genre_named
from booklens.model.model import EncodedBatch, Model
from booklens.model.seen_books import SeenBooks, books_for, training_authors
from booklens.plugin.method import Input, Prediction
from booklens.progress import notes


def score_elsewhere(model: Model, pool: Pool, controls: Names | None, seed: int | None) -> Result:
    books, seed = books_for(model, pool, controls_asked(pool, controls)), seed_asked(pool, seed)
    options = {name: part.encoder.options for name, part in model.encoding.parts.items()}
    experiment = Experiment(pool, books, [model.method], options, seed)
    record = record_of(experiment, {"model": Path(model.name), "trained": model.provenance})
    return replace(_result(model, books, seed), **record, design="A saved model")


def _result(model: Model, books: Dataset, seed: int) -> Result:
    """The baselines and the stacking are cross-validated on these books; the model is fixed."""
    encoded = model.encoding.encoded(books.values)
    unseen = SeenBooks.of(model, books, encoded).unseen
    if seen := len(books) - len(unseen):
        notes.warning(
            f"Leaving out {counted(seen, 'book')} that the model was trained on, in whole or part."
        )
    books, encoded = books.take(unseen), {name: each.take(unseen) for name, each in encoded.items()}
    if not books.can_train_on(np.arange(len(books))):
        raise TrainingError(
            f"{counted(len(books), 'labelled book')} that the model was not trained on: too few, "
            "or too much alike in their outcome, to score it beside baselines."
        )
    folds = books.folds(seed=seed)
    rounds = list(folds.rounds(books.ids, books.links))
    authors = training_authors(model)
    held_out = held_out_in_turn(books, rounds, folds.assignment)
    held_out = replace(held_out, authorship=Authorship.of([(authors, books.links.authors)]))
    result = result_of(model, held_out, said := _predicted(model, books, encoded))
    if text := [n for key in text_inputs(books, model.plugins) for n in key.split("+")]:
        if metadata := {name: _hidden(each) for name, each in encoded.items() if name not in text}:
            said = _predicted(model, books, encoded | metadata)
        parts = []
        for repeat, train, test in rounds:
            scores = np.arange(len(train)), indexed(said, train), indexed(said, test)
            baselines = Baselines(books.take(train), books.take(test))
            parts.append((repeat, test, baselines.with_text(*scores)))
        result = result.stacked(pooled(folds.assignment.shape, parts))
    known = {key for keys in authors for key in keys}
    is_new = np.array([bool(keys) and known.isdisjoint(keys) for keys in books.links.authors])
    if known and is_new.any() and not is_new.all():
        result = replace(result, new_authors=result.among(np.flatnonzero(is_new)))
    return result


def _predicted(model: Model, books: Dataset, encoded: dict[str, Input]) -> Prediction:
    """As `predict` has it: a genre that the model does not know is inferred."""
    named = {genre: genre_named(genre, model.genres) if genre else None for genre in books.genres}
    lengths = list(books.lengths)
    places = model.profile.coordinates(encoded, lengths) if model.profile else None
    genres = [named[genre] for genre in books.genres]
    weights = model.infer_genres(EncodedBatch(encoded, lengths, {}, places), genres)
    return model.predict_encoded(encoded, weights)


def _hidden(encoded: Input) -> Input:
    return Input(encoded.values[:0], np.zeros_like(encoded.present))
