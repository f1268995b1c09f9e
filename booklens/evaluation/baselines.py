"""Predictions that read no text, and the same with a model's reading of the text added."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from booklens.arrays import Floats, Indices, numbered
from booklens.corpus.columns import Columns
from booklens.evaluation.shrinkage import block_scales
from booklens.fusion.dataset import Dataset
from booklens.fusion.encoders.metadata import MetadataEncoder, quadratic, ranks_among
from booklens.fusion.encoding import present_in
from booklens.fusion.metadata_names import LEVEL, column_of
from booklens.plugin.features import Vector
from booklens.plugin.method import Prediction


class Baselines:
    """Fitted on the training books, for the test books. Their rows come one after the other."""

    def __init__(self, train: Dataset, test: Dataset) -> None:
        self._train, self._test, self._target = train, test, train.target
        self._genres = [*train.genres, *test.genres]
        self._authors = [*_authors(train), *_authors(test)]

    def predictions(self) -> dict[str, Prediction]:
        """A constant, the mean of the book's genre and of its author, and linear models."""
        train, target, books = self._train, self._target, len(self._test)
        found = {target.constant_name: target.constant_baseline(train.observed, books)}
        encoded = target.encoded(train.observed)
        means = np.tile(encoded.mean(0), (books, 1))
        if has_genres := any(train.genres):
            found["genre"] = target.decoded(means := _group_means(self._genres, encoded, means))
        if any(self._authors[: len(train)]):
            name = "author and genre" if has_genres else "author"
            found[name] = target.decoded(_group_means(self._authors, encoded, means))
        found |= {name: self._linear([block]) for name, block in self._columns.items()}
        return found | {"all together": self._linear(self._blocks)}

    def with_text(self, rows: Indices, held_out: Prediction, said: Prediction) -> Prediction:
        """Stacking: "all together" again, with a model's scores as further columns.

        It learns their weight from the training books' `rows`, for which the model's prediction is
        `held_out`. `said` is the model's prediction for the test books.
        """
        from sklearn.linear_model import Ridge

        table, count = sparse.hstack(self._blocks, "csr"), len(self._train)
        outcomes = self._target.softened(self._train.observed)
        own, new = (
            np.column_stack(list(self._target.scores(each).values())) / outcomes.std()
            for each in (held_out, said)
        )
        # A book that was not held out gets the score that its metadata suggests.
        scores = Ridge().fit(table[rows], own).predict(table[:count]).reshape(count, -1)
        outcomes = (outcomes - outcomes.mean(0))[rows, -own.shape[1] :]
        if np.sum((own - scores[rows]) * outcomes) <= 0:
            # Without signal, held-out scores run against the outcome, and new books' do not.
            return self._linear(self._blocks)
        scores[rows] = own
        columns = np.vstack([scores, new]) - scores.mean(0)
        return self._linear([*self._blocks, sparse.csr_array(columns)])

    @cached_property
    def _columns(self) -> dict[str, Any]:
        train, test = self._train, self._test
        lengths = np.array([length or np.nan for length in [*train.lengths, *test.lengths]])
        known = np.sort([length for length in train.lengths if length])
        columns = {"length": quadratic(ranks_among(lengths, known))} if len(known) else {}
        return {name: sparse.csr_array(each) for name, each in columns.items()} | {
            column_of(name): each for name, each in _control_blocks(train, test).items()
        }

    @cached_property
    def _blocks(self) -> list[Any]:
        """With each number's slope in each genre and corpus, as a model of the text can have."""
        groups, columns = [_one_hot(self._genres)], self._columns
        if LEVEL in self._train.controls:
            corpora = [*self._train.corpora, *self._test.corpora]
            pairs = [f"{a}/{b}" for a, b in zip(corpora, self._genres, strict=True)]
            groups += map(_one_hot, (pairs, corpora))
        numbers = [each for name, each in columns.items() if _is_number(self._train, name)]
        slopes = [
            sparse.csr_array(group * number[:, [0]].toarray())
            for group in groups
            for number in numbers
            if group.shape[1] > 1
        ]
        return [*groups[:2], _one_hot(self._authors), *columns.values(), *slopes]

    def _linear(self, blocks: Sequence[Any]) -> Prediction:
        target, observed, count = self._target, self._train.observed, len(self._train)
        scales = block_scales(blocks, target.softened(observed))
        table = sparse.hstack([b * s for b, s in zip(blocks, scales, strict=True)], "csr")
        return target.linear_baseline(table[:count], observed, table[count:])


def _control_blocks(train: Dataset, test: Dataset) -> dict[str, Any]:
    """Each control as a sparse block of a design matrix. Its last column marks the blanks."""
    found = {}
    for name in train.controls:
        present, values = present_in([*train.values[name], *test.values[name]])
        block = sparse.csr_array((len(present), 0))
        if known := values[: present[: len(train)].sum()]:
            (encoder := MetadataEncoder(layout="sparse")).fit_transform(known, None, 0)
            spread = sparse.eye_array(len(present), format="csc")[:, np.flatnonzero(present)]
            block = spread @ encoder.transform(values)
        found[name] = sparse.hstack([block, sparse.csr_array(~present[:, None])], "csr", float)
    return found


def _is_number(books: Dataset, name: str) -> bool:
    values = (books.values[each] for each in books.controls if column_of(each) == name)
    first = next(filter(None, next(values, ())), None)
    return name == "length" or (isinstance(first, Vector) and len(first.values) == 1)


def metadata_names(books: Dataset) -> list[str]:
    """All that the baselines know of these books."""
    known = {"genre": books.genres, "author": _authors(books), "length": books.lengths}
    names = [name for name, column in known.items() if any(column)]
    return list(dict.fromkeys([*names, *map(column_of, books.controls)]))


def _authors(books: Dataset) -> list[str]:
    """One spelling of each book's first author, or "". An outcome must not predict itself."""
    is_outcome = Columns.of(books.records).role(books.target.column) == "author"
    return [keys[0] if keys and not is_outcome else "" for keys in books.links.authors]


def _group_means(groups: Sequence[str], encoded: Floats, prior: Floats) -> Floats:
    """For each test book, its group's mean, with the prior counted as one more training book."""
    members = _one_hot(groups)
    train, test = members[: len(encoded)], members[len(encoded) :]
    return np.asarray((prior + test @ (train.T @ encoded)) / (1 + test @ train.sum(0))[:, None])


def _one_hot(cells: Sequence[str]) -> Any:
    filled = np.array(list(map(bool, cells)), float)
    return sparse.csr_array((filled, (np.arange(len(cells)), numbered(cells))))
