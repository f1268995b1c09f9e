"""Which books are held out together."""

import numpy as np

from booklens.corpus.record import plain_name
from booklens.errors import CorpusError, TrainingError, UsageError, some, unknown
from booklens.fusion.dataset import Dataset
from booklens.progress import notes
from booklens.scoring.folds import Rows, grouped_folds, stratified_folds

DEFAULT_FOLDS = 5


def draw_folds(
    data: Dataset, folds: int | None, repeats: int, group_by: str | None, seed: int
) -> Rows:
    """Each book's fold, repeats by books. By default, the manifest's own folds."""
    if (folds is not None and folds < 2) or repeats < 1:
        raise UsageError("Cross-validation needs at least 2 folds and 1 repeat.")
    if any(record.columns.get("fold") for record in data.records):
        if (folds, repeats, group_by) == (None, 1, None):
            notes.warning("Using the manifest's fold column. --folds draws folds anew.")
            return _published(data)[None]
        notes.warning("Folds are drawn as asked, and the manifest's fold column is not used.")
    folds, random = folds or DEFAULT_FOLDS, np.random.default_rng(seed)
    # A book with an empty cell is a group of its own.
    cells = [""] * len(data) if group_by is None else cells_of(data, group_by)
    groups = np.array([cell or f"\n{at}" for at, cell in enumerate(cells)])
    if (units := len(np.unique(groups))) < folds:
        what = f"values of {group_by}" if group_by else "books"
        raise TrainingError(f"{folds} folds need as many {what}, and there are {units}.")
    if group_by is None:
        strata = data.outcomes().strata
        return np.array([stratified_folds(strata, folds, random) for _ in range(repeats)])
    return np.array([grouped_folds(data.labels, groups, folds, random) for _ in range(repeats)])


def cells_of(data: Dataset, column: str) -> list[str]:
    rows = [{"genre": record.genre, **record.columns} for record in data.records]
    if plain_name(column) not in rows[0]:
        raise unknown("column", column, filter(None, rows[0]))
    return [plain_name(row[plain_name(column)]) for row in rows]


def _published(data: Dataset) -> Rows:
    cells = cells_of(data, "fold")
    if without := [record.id for record, cell in zip(data.records, cells, strict=True) if not cell]:
        raise CorpusError(f"{some(without)} have no fold. Fill the column in, or give --folds.")
    if len(set(cells)) < 2:
        raise CorpusError("The fold column names only one fold. Mend it, or give --folds.")
    if all(cell.isdecimal() for cell in cells):
        return np.array(list(map(int, cells)))
    return np.unique(cells, return_inverse=True)[1]
