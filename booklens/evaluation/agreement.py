"""How two corpora's outcomes agree on the books that both have, as in the 2017 paper's Table 2."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from booklens.corpus.record import Record, plain_name
from booklens.display import Displayed, TextTable
from booklens.errors import counted
from booklens.loading.pool import CORPUS_COLUMN, Pool
from booklens.scoring import measuring
from booklens.scoring.intervals import wilson
from booklens.scoring.metrics import Estimate, confusion
from booklens.scoring.sample import NumberSample
from booklens.targets.choice import has_outcome
from booklens.targets.target import Observed, Target
from booklens.text.overlap import Sketch, overlapping

_MOST_OF = 0.5  # a text
_FEWEST_NUMBERS = 5


@dataclass(frozen=True, repr=False)
class Agreement(Displayed):
    """What does not apply to the outcome is None.

    Attributes:
        corpora, books: the two corpora's names, and the ids of each book in both.
        counts: of books, by their class in the first corpus and then in the second.
        share, kappa: of the books that have the same class, and Cohen's kappa.
        spearman: the rank correlation of their numbers, such as ratings.
    """

    corpora: tuple[str, str]
    books: list[tuple[str, str]]
    counts: dict[str, dict[str, int]] | None = None
    share: Estimate | None = None
    kappa: float | None = None
    spearman: Estimate | None = None

    def shown(self) -> list[TextTable | str]:
        first, second = self.corpora
        said = f"{first} and {second} share {counted(len(self.books), 'book')}."
        if self.share:
            said += f" The share on which their labels agree is {self.share}"
            said += "." if self.kappa is None else f", and Cohen's kappa is {self.kappa:.2f}."
        if self.spearman:
            said += f" Spearman's correlation of their numbers is {self.spearman}."
        if not self.counts:
            return [said]
        rows = [[f"{first}: {name}", *row.values()] for name, row in self.counts.items()]
        return [said, [["", *(f"{second}: {name}" for name in self.counts)], *rows]]


def agreements(pool: Pool, target: Target) -> list[Agreement]:
    """For each two corpora that share a book. No model has a part in it, so test books count."""
    if not pool.is_pooled or target.column == CORPUS_COLUMN:
        return []
    records = [record for record in pool.records if has_outcome(record, target.column)]
    sketches = [survey.sketch for survey in pool.surveys(records)]
    shared: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for a, b, share in sorted(overlapping(sketches), key=lambda pair: -pair[2]):
        corpora = records[a].columns[CORPUS_COLUMN], records[b].columns[CORPUS_COLUMN]
        is_same = _are_as_long(sketches[a], sketches[b]) or _are_named_alike(records[a], records[b])
        is_shared = corpora[0] != corpora[1] and share >= _MOST_OF and is_same
        if is_shared and b not in shared[corpora].values():
            shared[corpora].setdefault(a, b)
    return [
        _agreement(corpora, [(records[a], records[b]) for a, b in sorted(pairs.items())], target)
        for corpora, pairs in sorted(shared.items())
    ]


def _are_as_long(*sketches: Sketch) -> bool:
    sizes = [each.size_up_to(min(each.limit for each in sketches)) for each in sketches]
    return min(sizes) >= _MOST_OF * max(sizes)


def _are_named_alike(first: Record, second: Record) -> bool:
    """One corpus may have only the book's opening. A story in a collection is another book."""
    titles = {plain_name(record.source.title) for record in (first, second)}
    return first.source.name == second.source.name or (len(titles) == 1 and all(titles))


def _agreement(
    corpora: tuple[str, str], pairs: Sequence[tuple[Record, Record]], target: Target
) -> Agreement:
    both, count = (
        target.read([book for side in zip(*pairs, strict=True) for book in side]),
        len(pairs),
    )
    first, second = both.take(np.arange(count)), both.take(count + np.arange(count))
    ids, spearman = [(a.id, b.id) for a, b in pairs], _spearman(first, second)
    if "accuracy" not in target.metrics:
        return Agreement(corpora, ids, spearman=spearman)
    names = dict(zip(both.labels.tolist(), map(str, both.values), strict=True))
    names = dict(sorted((names | dict(enumerate(target.class_names))).items()))
    table = confusion(first.labels, second.labels, max(names) + 1)
    counts = {a: {b: int(table[i, j]) for j, b in names.items()} for i, a in names.items()}
    share, by_chance = table.trace() / count, table.sum(0) @ table.sum(1) / count**2
    kappa = float((share - by_chance) / (1 - by_chance)) if by_chance < 1 else None
    estimate = Estimate(float(share), *wilson(share, count, 1 / count))
    return Agreement(corpora, ids, counts, estimate, kappa, spearman)


def _spearman(first: Observed, second: Observed) -> Estimate | None:
    known = np.isfinite(first.ratings + second.ratings)
    if min(len(set(each.ratings[known])) for each in (first, second)) < _FEWEST_NUMBERS:
        return None
    sample = NumberSample.of(first.ratings[known], np.arange(known.sum()))
    return measuring.of_numbers(sample, second.ratings[known][None])["spearman"].estimate
