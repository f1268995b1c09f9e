"""Which books are held out together, and which a model may then train on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from booklens.arrays import Indices
from booklens.corpus.columns import categories_in
from booklens.corpus.groups import Grouping
from booklens.errors import CorpusError, TrainingError, UsageError, counted, some
from booklens.fusion.dataset import Dataset
from booklens.progress import notes
from booklens.splits.folds import grouped_folds, splits, stratified_folds
from booklens.text.overlap import sharing_text

_DEFAULT_FOLDS = 5


@dataclass(frozen=True)
class Folds:
    """Each book's fold, repeats by books, and what the folds keep together, if they were drawn."""

    assignment: Indices
    grouping: Grouping | None = None

    def __str__(self) -> str:
        folds = f"{len(np.unique(self.assignment[0]))} folds"
        if self.grouping is None:
            return f"The manifest's {folds}"
        by = [self.grouping.column, "author" if self.grouping.authors else None]
        return f"{folds} by {' and '.join(filter(None, by))}" if any(by) else folds

    def rounds(self, data: Dataset) -> Iterator[tuple[int, Indices, Indices]]:
        """For each repeat and fold, the rows to train on and the rows to score."""
        is_clean, copies = self.grouping and self.grouping.overlaps, set()
        for repeat, row in enumerate(self.assignment):
            for train, held in splits(row):
                if not is_clean:
                    own = list(_copies(data.take(train), data.take(held)))
                    copies |= {data.records[row].id for row in train[own]}
                    train = np.delete(train, own)
                yield repeat, train, held
        if copies:
            notes.warning(
                f"The folds part books that share text. Each fold trains without those that "
                f"overlap its own: {counted(len(copies), 'book')} in all ({some(sorted(copies))})."
            )


def without_overlap(train: Dataset, test: Dataset) -> Dataset:
    """The training books, but for those that share text with a test book."""
    if copies := _copies(train, test):
        named = (
            f"{train.records[at].id} (with {test.records[copies[at]].id})" for at in sorted(copies)
        )
        notes.warning(
            f"Training without {counted(len(copies), 'book')} whose text overlaps a test book's: "
            f"{some(named)}. 'booklens check' lists the overlaps."
        )
    return train.take(np.delete(np.arange(len(train)), list(copies)))


def _copies(train: Dataset, held_out: Dataset) -> dict[int, int]:
    return sharing_text(train.sketches, held_out.sketches)


def given_folds(data: Dataset) -> Folds:
    """The manifest's own."""
    cells = categories_in(data.records, "fold")
    if without := [record.id for record, cell in zip(data.records, cells, strict=True) if not cell]:
        raise CorpusError(f"{some(without)} have no fold. Fill the column in, or give --folds.")
    if len(set(cells)) < 2:
        raise CorpusError("The fold column names only one fold. Mend it, or give --folds.")
    if all(cell.isdecimal() for cell in cells):
        return Folds(np.array([list(map(int, cells))]))
    return Folds(np.unique(cells, return_inverse=True)[1][None])


def drawn_folds(
    data: Dataset, folds: int | None, repeats: int, asked: Grouping, seed: int
) -> Folds:
    """Folds that keep together as much of what is asked as still leaves books to train on."""
    folds = _DEFAULT_FOLDS if folds is None else folds
    if folds < 2 or repeats < 1:
        raise UsageError("Cross-validation needs at least 2 folds and 1 repeat.")
    kinship, strata, found = data.kinship, data.outcomes().strata, None
    for grouping in asked.loosened():
        groups, random = kinship.groups(grouping), np.random.default_rng(seed)
        if (units := groups.max() + 1) < folds:
            continue
        if units == len(data):
            drawn = [stratified_folds(strata, folds, random) for _ in range(repeats)]
        else:
            drawn = [grouped_folds(strata, groups, folds, random) for _ in range(repeats)]
        has_authors = grouping.authors and any(kinship.authors)
        found = Folds(np.array(drawn), Grouping(has_authors, grouping.overlaps, grouping.column))
        if all(data.can_train_on(train) for row in drawn for train, _ in splits(row)):
            break
    if found is None:
        what = f"values of {asked.column}" if asked.column else "books"
        raise TrainingError(f"{folds} folds need as many {what}, and there are {units}.")
    if asked.authors and any(kinship.authors) and not grouping.authors:
        why = f"Authors tie the values of {asked.column} into too few groups"
        why = why if asked.column else "There are too few authors"
        notes.warning(f"{why} for {folds} folds, so an author's books may be in several.")
    return found
