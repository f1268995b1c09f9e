"""Which books are held out together, and which a model may then train on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from booklens.arrays import Indices, numbered
from booklens.errors import CorpusError, TrainingError, UsageError, counted, some
from booklens.progress import notes
from booklens.splits.folds import grouped_folds, splits, stratified_folds
from booklens.splits.groups import BookLinks, Grouping
from booklens.text.overlap import sharing_text

Round = tuple[int, Indices, Indices]
"""A repeat's number, the books to train on, and the books to score."""

_DEFAULT_FOLDS = 5


@dataclass(frozen=True)
class Folds:
    """Each book's fold, repeats by books, and what the folds keep together, if they were drawn.

    A book in fold -1 is only trained on. With `keeps_overlaps`, no book is left out of training
    for sharing text with one that is scored.
    """

    assignment: Indices
    grouping: Grouping | None = None
    keeps_overlaps: bool = False

    @property
    def scored(self) -> Indices:
        return np.flatnonzero(self.assignment[0] >= 0)

    def __str__(self) -> str:
        if len(self.scored) < self.assignment.shape[1]:
            return "The manifest's test books"
        folds = f"{len(np.unique(self.assignment[0]))} folds"
        if self.grouping is None:
            return f"The manifest's {folds}"
        by = [self.grouping.column, "author" if self.grouping.authors else None]
        return f"{folds} by {' and '.join(filter(None, by))}" if any(by) else folds

    def rounds(self, ids: Sequence[str], links: BookLinks) -> Iterator[Round]:
        is_clean = self.keeps_overlaps or (self.grouping and self.grouping.overlaps)
        left_out: set[str] = set()
        for repeat, row in enumerate(self.assignment):
            for train, held in (pair for pair in splits(row) if row[pair[1][0]] >= 0):
                leaks = [] if is_clean else list(_leaks(links, train, held))
                left_out |= {ids[row] for row in train[leaks]}
                yield repeat, np.delete(train, leaks), held
        if left_out:
            notes.warning(
                f"The folds part books that share text. Each fold trains without those that "
                f"overlap its own: {counted(len(left_out), 'book')} in all "
                f"({some(sorted(left_out))})."
            )


def without_overlap(ids: Sequence[str], links: BookLinks, train: Indices, test: Indices) -> Indices:
    """The training books, but for those that share text with a test book."""
    if leaks := _leaks(links, train, test):
        named = (f"{ids[train[at]]} (with {ids[test[leaks[at]]]})" for at in sorted(leaks))
        notes.warning(
            f"Training without {counted(len(leaks), 'book')} whose text overlaps a test book's: "
            f"{some(named)}. 'booklens check' lists the overlaps."
        )
    return np.delete(train, list(leaks))


def _leaks(links: BookLinks, train: Indices, held_out: Indices) -> dict[int, int]:
    return sharing_text(links.take(train).sketches, links.take(held_out).sketches)


def without_test_authors(
    ids: Sequence[str], keys: Sequence[Sequence[str]], corpora: Sequence[str], *split: Indices
) -> Indices:
    """The training books, but for those in one group with a test book of another corpus.

    Within a corpus the manifest's split is obeyed.
    """
    (train, test), tested = split, defaultdict(set)
    for row in test if corpora else ():
        for key in keys[row]:
            tested[key].add(corpora[row])
    leaks = [
        row
        for row in train
        if any(tested[key] - {corpora[row]} for key in keys[row] if key in tested)
    ]
    if leaks:
        notes.warning(
            f"Training without {counted(len(leaks), 'book')} whose author or group has test books "
            f"in another corpus: {some(ids[row] for row in leaks)}. --group-by none lets authors "
            "be on both sides."
        )
    return np.setdiff1d(train, leaks).astype(np.int64)


def given_split(is_test: Sequence[bool]) -> Folds:
    return Folds(np.array([is_test], np.int64) - 1)


def given_folds(ids: Sequence[str], cells: Sequence[str]) -> Folds:
    """From the manifest's fold column."""
    if without := [book_id for book_id, cell in zip(ids, cells, strict=True) if not cell]:
        raise CorpusError(f"{some(without)} have no fold. Fill the column in, or give --folds.")
    if len(set(cells)) < 2:
        raise CorpusError("The fold column names only one fold. Mend it, or give --folds.")
    if all(cell.isdecimal() for cell in cells):
        return Folds(np.array([list(map(int, cells))]))
    return Folds(numbered(cells)[None])


def drawn_folds(
    strata: Indices,
    links: BookLinks,
    asked: Grouping,
    can_train_on: Callable[[Indices], bool],
    folds: int | None = None,
    repeats: int = 1,
    seed: int = 0,
) -> Folds:
    """Folds that keep together as much of what is asked as still leaves books to train on."""
    folds, found = _DEFAULT_FOLDS if folds is None else folds, None
    if folds < 2 or repeats < 1:
        raise UsageError("Cross-validation needs at least 2 folds and 1 repeat.")
    for grouping in asked.loosened():
        groups, random = links.groups(grouping), np.random.default_rng(seed)
        if (units := groups.max() + 1) < folds:
            continue
        if units == len(strata):
            drawn = [stratified_folds(strata, folds, random) for _ in range(repeats)]
        else:
            drawn = [grouped_folds(strata, groups, folds, random) for _ in range(repeats)]
        has_authors = grouping.authors and any(links.authors)
        found = Folds(np.array(drawn), replace(grouping, authors=has_authors))
        if all(can_train_on(train) for row in drawn for train, _ in splits(row)):
            break
    if found is None:
        what = f"values of {asked.column}" if asked.column else "books"
        raise TrainingError(f"{folds} folds need as many {what}, and there are {units}.")
    if asked.authors and any(links.authors) and not grouping.authors:
        why = f"Authors tie the values of {asked.column} into too few groups"
        why = why if asked.column else "There are too few authors"
        notes.warning(f"{why} for {folds} folds, so an author's books may be in several.")
    return found
