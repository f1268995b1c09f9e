"""Single named features and the outcome, tested as `contrast` tests them."""

from dataclasses import dataclass

import numpy as np

from booklens.arrays import Array, Floats, evenly_spaced
from booklens.contrasts.comparison import Comparison, standard_ranks
from booklens.contrasts.confounders import confounders_of, ranked
from booklens.contrasts.features import named_table, rows_with_counts
from booklens.contrasts.result import effect_text, q_text
from booklens.contrasts.table import corrected, frames_of
from booklens.fusion.dataset import Dataset

_SHOWN = 40
_MOST_BOOKS = 3_000  # for mutual information


@dataclass(frozen=True)
class Associations:
    """`rows` are the cells of a table. `by_chance` is the most information with books shuffled."""

    rows: list[list[str]]
    tests: int
    is_of_number: bool
    by_chance: float


def associations(books: Dataset, outcome: Array) -> Associations | None:
    """The outcome is a number, with NaN where it is unknown, or else 0 and 1."""
    is_of_number, known = outcome.dtype.kind == "f", np.flatnonzero(np.isfinite(outcome))
    books, outcome = books.take(known), outcome[known]
    assert books.clusters is not None
    compared = standard_ranks(outcome) if is_of_number else (outcome == 1).astype(float)
    comparison = Comparison.of({"": compared}, confounders_of(books), books.clusters)
    dense = (name for name, column in books.values.items() if not len(rows_with_counts(column)))
    tables = {name: named_table(books.values[name]) for name in dense}
    tables = {name: each for name, each in tables.items() if not _is_embedding(each[0])}
    parts = [
        frame
        for name, (features, table) in tables.items()
        for frame in frames_of(name, comparison.of_table(table), features)
    ]
    if not parts:
        return None
    tests, rows, by_chance = corrected(parts), [], 0.0
    for row in tests.head(_SHOWN).to_dict("records"):
        features, table = tables[row["modality"]]
        shared, shuffled = _information(
            comparison, table[:, features.index(row["feature"])], outcome
        )
        figures = effect_text(row), q_text(row["q"]), f"{shared:.3f}"
        rows.append([row["feature"], row["modality"], *figures])
        by_chance = max(by_chance, shuffled)
    return Associations(rows, len(tests), is_of_number, by_chance)


def _is_embedding(names: list[str]) -> bool:
    """Its many numbered dimensions would crowd out the features that mean something."""
    return len(names) > _SHOWN and len({name.rstrip("0123456789") for name in names}) == 1


def _information(comparison: Comparison, feature: Floats, outcome: Array) -> Floats:
    """What the feature's residuals share with the outcome: as they are, and shuffled."""
    from sklearn.feature_selection import mutual_info_classif, mutual_info_regression

    rows = np.flatnonzero(np.isfinite(feature))
    rows = rows[evenly_spaced(len(rows), _MOST_BOOKS)]
    own = comparison.take(rows).design().residuals(ranked(feature[rows]))
    information = mutual_info_regression if outcome.dtype.kind == "f" else mutual_info_classif
    both = np.c_[own, np.random.default_rng(0).permutation(own)]
    return np.asarray(information(both, outcome[rows], random_state=0))
