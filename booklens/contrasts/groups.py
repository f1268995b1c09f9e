"""Which books are compared with which, and what counts as one independent case."""

from collections import Counter

import numpy as np

from booklens.arrays import Floats, Indices
from booklens.contrasts.comparison import FEWEST_UNITS, Comparison, standard_ranks
from booklens.contrasts.confounders import confounders_of
from booklens.corpus.columns import Columns
from booklens.errors import TrainingError, UsageError, counted, some
from booklens.fusion.dataset import Dataset
from booklens.progress import notes
from booklens.splits.groups import Grouping

UNITS = ("authors", "books")

_FEWEST_IN_A_GROUP = 3  # units
_MOST_GROUPS = 20
_LITTLE_LEFT = 0.2  # of an outcome's variance


def unit_for(books: Dataset, asked: str | None) -> str:
    """Authors, unless they are the outcome, or no book names one."""
    if Columns.of(books.records).role(books.target.column) == "author":
        if asked == "authors":
            raise UsageError("The author is the outcome, so the unit must be books.")
        return "books"
    nameless = sum(not keys for keys in books.links.authors)
    if asked != "books" and nameless:
        notes.warning(
            f"No author is named for {counted(nameless, 'book')}. Each counts on its own, so "
            "the habit of one who wrote many could pass for a finding. See the column 'author'."
        )
    return "books" if nameless == len(books) else asked or "authors"


def is_numeric(books: Dataset) -> bool:
    """A number is encoded in one column, and classes in one each."""
    return len(books.target.encoded(books.observed.take(np.arange(1))).T) == 1


def comparison_for(books: Dataset, unit: str) -> tuple[Comparison, list[str]]:
    """The comparison, and the names of what it takes out."""
    authors = books.links.groups(Grouping())
    units = authors if unit == "authors" else books.links.groups(Grouping(authors=False))
    remedy = " --unit books compares these very books instead." if unit == "authors" else ""
    if (count := len(set(units.tolist()))) < FEWEST_UNITS:
        raise TrainingError(
            f"A contrast needs at least {FEWEST_UNITS} {unit}, and there are {count}. Books that "
            f"share an author or their text count as one.{remedy}"
        )
    if len(set(books.observed.values.tolist())) < 2:
        raise TrainingError(f"All these books have the same {books.target.column}.")
    if is_numeric(books):
        outcomes = {f"higher {books.target}": standard_ranks(books.observed.ratings)}
    elif not (outcomes := _classes(books, units, unit)):
        raise TrainingError(
            f"A group, and the rest, each need at least {_FEWEST_IN_A_GROUP} {unit}, and no group "
            f"of {books.target.column} has that.{remedy}"
        )
    confounders = confounders_of(books, books.controls)
    design = Comparison.of(outcomes, confounders, units).design()
    taken_out = in_words(list(confounders))
    for name, outcome in list(outcomes.items()):
        cause = f"Taking out {taken_out} leaves"
        if not design.can_test(outcome):
            del outcomes[name]
            if not outcomes:
                raise TrainingError(f"{cause} nothing of “{name}” to compare.")
            notes.warning(f"{cause} nothing of “{name}” to compare, so it is left out.")
        elif (left := design.share_left(outcome)) < _LITTLE_LEFT:
            notes.warning(
                f"{cause} {left:.0%} of the variance of “{name}”, so little can be found."
            )
    return Comparison.of(outcomes, confounders, units, authors), list(confounders)


def _classes(books: Dataset, units: Indices, unit: str) -> dict[str, Floats]:
    """Each class against the rest. Of two, the second says it all."""
    names, labels = books.target.class_names, books.observed.labels
    sizes = Counter(labels[labels < len(names)].tolist())
    largest = [1] if len(names) == 2 else [label for label, _ in sizes.most_common()]
    enough = [
        label
        for label in largest
        if min(len(np.unique(units[side])) for side in (labels == label, labels != label))
        >= _FEWEST_IN_A_GROUP
    ]
    kept = sorted(enough[:_MOST_GROUPS])
    if kept and (others := [names[label] for label in largest if label not in kept]):
        notes.warning(
            f"Only the {_MOST_GROUPS} largest groups with at least {_FEWEST_IN_A_GROUP} {unit} are "
            f"tested. The books of {some(others)} count only among the rest."
        )
    return {names[label]: (labels == label).astype(float) for label in kept}


def in_words(names: list[str]) -> str:
    """As in "length, genre and year"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "nothing"
