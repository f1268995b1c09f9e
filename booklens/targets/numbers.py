"""A numeric outcome's values, its threshold, and its scale."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from booklens.arrays import Floats
from booklens.corpus.columns import Columns, values_in
from booklens.corpus.numerals import AmbiguityError, Numeral, read_among
from booklens.corpus.record import Record
from booklens.errors import UsageError

_TOP = re.compile(r"top ?: ?(.+%)")
_SKEWED = 1.5  # a normal distribution has a skewness of 0, and an exponential one of 2


def numbers_in(records: Sequence[Record], column: str) -> Floats:
    """A date counts as its year, with a fraction."""
    table = Columns.of(records)
    known = table.quantities(column) if column in table.cells else {}
    return np.array(values_in(records, column, known, "yes or no, or numbers"))


def cut_at(threshold: str | float, numbers: Floats, mark: str | None) -> float:
    """`mark` is the decimal mark that the numbers were typed with, if they show one."""
    if not isinstance(threshold, str) and np.isfinite(threshold):
        return float(threshold)
    typed = str(threshold).strip()
    top = _TOP.fullmatch("top:50%" if typed.lower() == "median" else typed.lower())
    numeral = Numeral.of(top[1] if top else typed)
    if numeral is None or (top and not 0 < numeral.as_decimal < 1):
        raise UsageError(
            f"A threshold is a number, 'median', like 'top:20%', or 'none', not {typed!r}."
        )
    if top:
        return top_cut(numbers, float(numeral.as_decimal))
    try:
        return read_among(numeral, numbers.tolist(), mark)
    except AmbiguityError as error:
        raise UsageError(f"The threshold {error}.") from None


def top_cut(numbers: Floats, share: float) -> float:
    """Where the top share begins. If most books have the least value, as with prizes, above it."""
    second_least = np.unique(numbers)[:2][-1]
    return float(max(np.quantile(numbers, 1 - share), second_least))


def signed_log(numbers: Any, unit: float) -> Floats:
    """log(1 + x / unit), mirrored for negative x, so that every number has one."""
    return np.asarray(np.sign(numbers) * np.log1p(np.abs(numbers) / unit))


def log_unit_for(numbers: Floats) -> float | None:
    """None unless the numbers have a long upper tail, and a logarithm halves their skewness.

    The unit is 1 or, for smaller numbers, the power of ten below the smallest.
    """
    if (skewness := _skewness(numbers)) < _SKEWED:
        return None
    unit = min(float(10 ** np.floor(np.log10(np.abs(numbers[numbers != 0]).min()))), 1.0)
    return unit if abs(_skewness(signed_log(numbers, unit))) < skewness / 2 else None


def _skewness(numbers: Floats) -> float:
    return float(np.mean(((numbers - numbers.mean()) / (numbers.std() or 1)) ** 3))
