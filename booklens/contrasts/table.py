"""Every input's tests as one table, corrected together for their number."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy

from booklens.contrasts.comparison import FEWEST_UNITS, Comparison, Effects, in_group
from booklens.contrasts.examples import Wanted, examples_of
from booklens.contrasts.features import (
    LoadFit,
    lengths_for_rates,
    named_table,
    names_of,
    rows_with_counts,
    widespread_keys,
    without_repeats,
)
from booklens.errors import TrainingError
from booklens.extraction.columns import taken
from booklens.fusion.dataset import Dataset
from booklens.progress import bar, notes

RATE_OF = 10_000  # counts are given as so many in this

_FIGURES = "effect", "p", "books", "authors", "mean_in_group", "mean_in_rest"


def tested(
    books: Dataset, comparison: Comparison, fits: Mapping[str, LoadFit], top: int, shown: int
) -> pd.DataFrame:
    """A row for each group and feature, the smallest p first.

    Of each modality of counts, the `top` most widespread features are tested. The `shown` first
    in each direction are marked as leading, and get examples.
    """
    parts = []
    for name in without_repeats(
        books, [name for name in books.values if name not in books.controls]
    ):
        if not (own := list(_rows(books, comparison, name, fits, top))):
            notes.warning(
                f"Going on without {name}: it has no named feature that varies among "
                f"{FEWEST_UNITS} or more independent books."
            )
        parts += own
    if not parts:
        raise TrainingError("No feature can be tested. Add books, or choose others with --plugins.")
    table = corrected(parts)
    sides = table.groupby([table["group"], table["modality"], table["effect"] > 0])
    table["is_leading"] = (sides.cumcount() < shown) & (table["effect"] != 0)
    table["examples"] = _examples(table, books, comparison)
    return table


def corrected(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One table with Benjamini and Hochberg's q-values, the smallest p first."""
    table = pd.concat(parts, ignore_index=True)
    table["q"] = scipy.stats.false_discovery_control(table["p"])
    return table.sort_values(["p", "modality", "feature"], kind="stable", ignore_index=True)


def _rows(
    books: Dataset, comparison: Comparison, name: str, fits: Mapping[str, LoadFit], top: int
) -> Iterator[pd.DataFrame]:
    column = books.values[name]
    if not len(rows := rows_with_counts(column)):
        names, table = named_table(column)
        yield from frames_of(name, comparison.of_table(table), names)
        return
    column, recipe = taken(column, rows), books.recipes[name]
    if (lengths := lengths_for_rates(books, recipe, rows)) is not None:
        notes.warning(f"{name} counts little of each text, so its rates are by the character.")
    keys = widespread_keys(column, FEWEST_UNITS, top)
    if len(keys) and (effects := comparison.take(rows).of_counts(column, keys, lengths)):
        kept, texts = effects[0].columns, np.full(len(keys), "", object)
        with bar(f"Naming the features of {name}"):
            texts[kept] = names_of(keys[kept], books, recipe, fits[name])
        for frame in frames_of(name, effects, texts.tolist()):
            frame[["mean_in_group", "mean_in_rest"]] *= RATE_OF
            yield frame.assign(is_counted=True, key=keys[kept])


def frames_of(name: str, found: Iterable[Effects], names: Sequence[str]) -> Iterator[pd.DataFrame]:
    """Rows for one input's effects. `names` are those of all its columns."""
    for each in (each for each in found if len(each.columns)):
        features = [names[column] for column in each.columns.tolist()]
        about = {"group": each.outcome, "modality": name, "feature": features}
        ends = {"low": each.effect - each.margin, "high": each.effect + each.margin}
        figures = {figure: getattr(each, figure) for figure in _FIGURES}
        yield pd.DataFrame(about | figures | ends | {"is_counted": False, "key": np.uint64(0)})


def _examples(table: pd.DataFrame, books: Dataset, comparison: Comparison) -> Any:
    found = np.empty(len(table), object)
    found.fill(())
    sides = {name: in_group(outcome) for name, outcome in comparison.outcomes.items()}
    for name, own in table[table["is_leading"] & table["is_counted"]].groupby("modality"):
        cells = (own[column].tolist() for column in ("key", "feature", "group", "effect"))
        wanted = [
            Wanted(key, text, sides[group] == (effect > 0))
            for key, text, group, effect in zip(*cells, strict=True)
        ]
        recipe, rows = books.recipes[str(name)], rows_with_counts(books.values[str(name)])
        examples = examples_of(wanted, books, recipe, rows, comparison.authors)
        for at, each in zip(own.index, examples, strict=True):
            found[at] = tuple(each)
    return found
