"""A whole contrast, from a loaded dataset to the result."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from booklens.contrasts.comparison import Comparison, in_group
from booklens.contrasts.groups import UNITS, comparison_for, is_numeric, unit_for
from booklens.contrasts.result import Contrast, Group
from booklens.contrasts.table import tested
from booklens.corpus.record import Record
from booklens.errors import UsageError, counted, unknown
from booklens.evaluation.provenance import provenance
from booklens.fusion.dataset import Dataset
from booklens.loading.experiment import Experiment
from booklens.progress import notes


@dataclass(frozen=True)
class ContrastSettings:
    """The arguments of `contrast` that choose neither the outcome nor the features."""

    unit: str | None
    all_books: bool
    top: int
    examples: int

    def __post_init__(self) -> None:
        if self.unit not in (None, *UNITS):
            raise unknown("unit", str(self.unit), UNITS)
        for name in ("top", "examples"):
            if (number := getattr(self, name)) < 1:
                raise UsageError(f"--{name} must be at least 1, not {number}.")

    def select(self, records: list[Record]) -> tuple[list[Record], list[Record]]:
        """Features chosen from a contrast must not have seen the books marked to judge them."""
        kept = [record for record in records if self.all_books or record.split != "test"]
        if not kept:
            raise UsageError("Every labelled book is a test book. --all-books takes them in.")
        if tests := len(records) - len(kept):
            notes.warning(f"Leaving out {counted(tests, 'test book')}. --all-books takes them in.")
        return kept, kept

    def run(self, experiment: Experiment) -> Contrast:
        books, store = experiment.data, experiment.pool.first.store
        unit = unit_for(books, self.unit)
        comparison, taken_out = comparison_for(books, unit)
        fits = {name: partial(recipe.read_fit, store) for name, recipe in books.recipes.items()}
        table = tested(books, comparison, fits, self.top, self.examples)
        has_authors = any(books.links.authors)
        return Contrast(
            str(books.target),
            unit,
            len(books),
            len(np.unique(comparison.authors)) * has_authors,
            [_group(books, comparison, name) for name in comparison.outcomes],
            taken_out,
            table,
            provenance=provenance(experiment, vars(self) | {"unit": unit}),
        )


def _group(books: Dataset, comparison: Comparison, name: str) -> Group:
    classes, members = books.target.class_names, in_group(comparison.outcomes[name])
    rest = classes[0] if len(classes) == 2 else "the rest"
    if is_numeric(books):
        rest, members = "", np.ones(len(books), bool)
    return Group(name, rest, int(members.sum()), len(np.unique(comparison.authors[members])))
