"""What moved the estimate: contributions that add up to it, for any method and outcome.

The input goes from the average training book to the typical one of this genre, then of this length,
and on to the book itself, one aspect at a time. Where aspects interact the order matters, so they
are added in one order and in its reverse, and the two are averaged, as in a sampled Shapley value.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from booklens.arrays import Floats
from booklens.fusion.encoding import FittedEncoder
from booklens.model.model import EncodedBatch, Model
from booklens.plugin.method import Input
from booklens.plugin.registry import registry
from booklens.plugin.reporting import Aspect
from booklens.targets.wording import Wording
from booklens.text.ngrams import Vocabulary


@dataclass(frozen=True)
class Contribution:
    """How far one aspect moved the estimate, in the estimate's units."""

    title: str
    about: str
    size: float


@dataclass(frozen=True)
class Breakdown:
    """`start`, the average book's estimate, and the contributions add up to the book's `end`."""

    start: float
    contributions: list[Contribution]
    end: float

    def points(self, wording: Wording) -> dict[str, int]:
        """By title, in whole points that still add up, the highest first."""
        total = wording.points(self.end) - wording.points(self.start)
        points = rounded_to_sum([each.size / wording.step for each in self.contributions], total)
        pairs = zip((each.title for each in self.contributions), points, strict=True)
        return dict(sorted(pairs, key=lambda pair: -pair[1]))


def rounded_to_sum(sizes: Sequence[float], total: int) -> list[int]:
    """The largest remainder method. A size of exactly 0 is the last to change."""
    exact = np.array(sizes)
    points = np.round(exact).astype(int)
    while gap := int(np.sign(total - points.sum())):
        points[np.argmax(gap * (exact - points) - (exact == 0))] += gap
    return [int(each) for each in points]


def breakdown(
    model: Model,
    batch: EncodedBatch,
    genre_weights: Floats,
    wording: Wording,
    estimate: float,
    language: str,
) -> Breakdown:
    """For a batch of one book."""
    assert model.profile is not None
    typical = model.profile.length_baseline
    names = [name for name, each in batch.encoded.items() if each.present[0]]
    aspects, owners = _owners(model, names, language)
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
    estimates = wording.estimate(model.predict_encoded(encoded, weights))
    start, with_genre, with_length = estimates[:3].tolist()
    there, back = (np.diff(way, prepend=with_length) for way in np.split(estimates[3:], 2))
    found = []
    if len(model.genres) > 1:
        found.append(Contribution("Genre", wording.effect.format("genre"), with_genre - start))
    if model.reads_text:
        size = with_length - with_genre
        found.append(Contribution("Length", wording.effect.format("length"), size))
    sizes = ((there + back[::-1]) / 2).tolist()
    found += [Contribution(a.title, a.about, size) for a, size in zip(aspects, sizes, strict=True)]
    return Breakdown(start, found, estimate)


def _owners(
    model: Model, names: list[str], language: str
) -> tuple[list[Aspect], dict[str, NDArray[np.int64]]]:
    """The aspects that this model has, and by modality the aspect of each feature."""
    aspects: list[Aspect] = []
    owners = {}
    for name in names:
        owners[name] = np.full(model.encoding.parts[name].width, -1)
        for aspect in _candidates(model, name):
            if aspect.languages and language not in aspect.languages:
                continue
            taken = (owners[name] < 0) & _named(model.encoding.parts[name], aspect)
            if taken.any():
                aspects += [] if aspect in aspects else [aspect]
                owners[name][taken] = aspects.index(aspect)
    return aspects, owners


def _candidates(model: Model, name: str) -> Iterator[Aspect]:
    if name not in model.recipes:
        yield Aspect(name[1:], "what was given about the book, beside its text", [name])
        return
    modality = model.recipes[name].modality
    offered = [a for a in registry().report_parts_of(Aspect) if modality.name in a.modalities]
    yield from sorted(offered, key=lambda aspect: not aspect.features)
    yield Aspect(name, modality.summary.rstrip("."), [name])


def _named(part: FittedEncoder, aspect: Aspect) -> NDArray[np.bool_]:
    if aspect.features and part.keys is not None:
        return np.isin(
            np.arange(part.width), Vocabulary(part.keys).positions_of_words(aspect.features)
        )
    if aspect.features and part.names:
        return np.isin(part.names, list(aspect.features))
    return np.full(part.width, not aspect.features)
