"""What moved a book's probability, in parts that add up to it, for any method.

The way leads from the average training book to the typical one of this genre, then of this length,
and on to the book itself, one aspect at a time. Where aspects work together the order matters, so
they are taken in one order and in its reverse, and the two are averaged.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from booklens.arrays import Floats
from booklens.fusion.encoding import Encoded
from booklens.model.model import EncodedBatch, Model
from booklens.plugin.method import Input
from booklens.plugin.registry import registry
from booklens.plugin.reporting import Aspect
from booklens.text.ngrams import Vocabulary


@dataclass(frozen=True)
class Push:
    title: str
    about: str
    size: float


@dataclass(frozen=True)
class Breakdown:
    """`start` and the pushes' sizes add up to the book's probability."""

    start: float
    pushes: list[Push]


def breakdown(model: Model, batch: EncodedBatch, genre_weights: Floats, shown: object) -> Breakdown:
    """Of the probability of the class `shown`, for the one book of `reading`."""
    assert model.profile is not None
    typical = model.profile.length_baseline
    aspects, owners = _owners(model, [n for n, each in batch.encoded.items() if each.present[0]])
    count = len(aspects)
    forwards = np.tri(count, dtype=bool)
    taken = np.vstack([np.zeros((3, count), bool), forwards, forwards[:, ::-1]])
    terms = np.vstack([[typical.mean_terms] * 2, typical.terms(batch.lengths * (len(taken) - 2))])
    encoded = {}
    for name, each in batch.encoded.items():
        rows = each.values
        if name in owners:
            own = rows.toarray() if sparse.issparse(rows) else rows
            mixed = np.where(
                taken[:, owners[name]], own, terms.astype(np.float32) @ typical.rows[name].T
            )
            rows = sparse.csr_array(mixed) if sparse.issparse(rows) else mixed
        encoded[name] = Input(rows, np.repeat(each.present, len(taken)))
    weights = np.vstack([model.genre_weights([None]), *[genre_weights] * (len(taken) - 1)])
    chances = model.target.estimate(model.predict_encoded(encoded, weights), shown)
    start, with_genre, with_length = chances[:3].tolist()
    there, back = (np.diff(way, prepend=with_length) for way in np.split(chances[3:], 2))
    pushes = []
    if len(model.genres) > 1:
        pushes.append(Push("Genre", "how books of this genre tend to do", with_genre - start))
    if model.reads_text:
        pushes.append(
            Push("Length", "how books of this length tend to do", with_length - with_genre)
        )
    sizes = ((there + back[::-1]) / 2).tolist()
    pushes += [Push(a.title, a.about, size) for a, size in zip(aspects, sizes, strict=True)]
    return Breakdown(start, pushes)


def _owners(model: Model, names: list[str]) -> tuple[list[Aspect], dict[str, NDArray[np.int64]]]:
    """The aspects that this model has, and by modality the aspect of each feature."""
    aspects: list[Aspect] = []
    owners = {}
    for name in names:
        owners[name] = np.full(model.encoding.parts[name].width, -1)
        for aspect in _candidates(model, name):
            taken = (owners[name] < 0) & _named(model.encoding.parts[name], aspect)
            if taken.any():
                aspects += [] if aspect in aspects else [aspect]
                owners[name][taken] = aspects.index(aspect)
    return aspects, owners


def _candidates(model: Model, name: str) -> Iterator[Aspect]:
    modality = model.recipes[name].modality
    offered = [a for a in registry().report_parts_of(Aspect) if modality.name in a.modalities]
    yield from sorted(offered, key=lambda aspect: not aspect.features)
    yield Aspect(name, modality.summary.rstrip("."), [name])


def _named(part: Encoded, aspect: Aspect) -> NDArray[np.bool_]:
    if aspect.features and part.keys is not None:
        return np.isin(
            np.arange(part.width), Vocabulary(part.keys).positions_of_words(aspect.features)
        )
    if aspect.features and part.names:
        return np.isin(part.names, list(aspect.features))
    return np.full(part.width, not aspect.features)
