"""Parsing numbers in any locale. A column is read whole, since `5.248` alone is ambiguous."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal

from booklens.corpus.cells import StoredNumber

_OTHER = {".": ",", ",": "."}
_CURRENCY = r"[A-Z]{0,2}\$|[¢-¥\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|kr\.?|zł"
_PARTS = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_CURRENCY})? ?(?P<inner_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?)(?P<exponent>[eE][-+]?\d{1,3})?"
    rf" ?(?P<after>%|{_CURRENCY})?"
)
# By decimal mark. Groups have three digits, or two above the thousands as in India.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?P<gap>[{other}' ])(\d{{3}}(?P=gap))*\d{{3}}"
        rf"|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}})([{mark}]\d*)?"
    )
    for mark, other in _OTHER.items()
}
_SPELLINGS = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{RIGHT SINGLE QUOTATION MARK}", "--'")
_TOP_OF_A_SCALE = 10
_LARGEST = Decimal("1e300")


class AmbiguityError(ValueError):
    """The cells can be read in two ways. The message gives both, and the remedy."""


@dataclass(frozen=True)
class Numeral:
    """One typed number.

    Attributes:
        values: its value under each decimal mark with which it parses.
        unit: "%", a currency, or "".
    """

    text: str
    values: dict[str, Decimal]
    unit: str = ""

    @classmethod
    def of(cls, text: str) -> Numeral | None:
        """None if the text is no number."""
        plain = unicodedata.normalize("NFKC", text).translate(_SPELLINGS).strip().lstrip("'")
        if plain.startswith("(") and plain.endswith(")"):  # as accountants write a loss
            plain = f"-{plain[1:-1]}"
        if not (parts := _PARTS.fullmatch(plain)):
            return None
        unit = parts["after"] or parts["before"] or ""
        sign = "-" if "-" in (parts["sign"], parts["inner_sign"]) else ""
        values = {}
        for mark in "." if isinstance(text, StoredNumber) and "." in text else ".,":
            if _DIGITS[mark].fullmatch(parts["digits"]):
                digits = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(",", ".")
                value = Decimal(f"{sign}{digits}{parts['exponent'] or ''}")
                values[mark] = value / 100 if unit == "%" else value
        is_finite = all(abs(value) < _LARGEST for value in values.values())
        return cls(text, values, unit) if values and is_finite else None

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.values.values())) > 1

    @property
    def separator(self) -> str:
        """The one point or comma in an ambiguous number."""
        return min(self.values, key=lambda mark: abs(self.values[mark]))

    def value(self, mark: str) -> Decimal:
        """With this decimal mark, unless it can only be read with the other."""
        return self.values[mark if mark in self.values else _OTHER[mark]]

    @property
    def as_decimal(self) -> Decimal:
        return self.value(self.separator)

    @property
    def as_count(self) -> Decimal:
        return self.value(_OTHER[self.separator])

    def ambiguity(self) -> AmbiguityError:
        return AmbiguityError(
            f"{self.text!r} may be {self.as_count:f}, with a thousands separator, or have three "
            f"decimals. Write it as {self.as_count:f} or as {self.as_decimal:f}0"
        )


def numerals_in(cells: Iterable[str]) -> list[Numeral]:
    """One for each different number among the cells."""
    return list(filter(None, map(Numeral.of, dict.fromkeys(cells))))


def mark_shown(numerals: Iterable[Numeral]) -> str | None:
    """The decimal mark that the numbers prove, if they agree on one."""
    marks = _marks(numerals)
    return marks.pop() if len(marks) == 1 else None


def _marks(numerals: Iterable[Numeral]) -> set[str]:
    return {mark for each in numerals if len(each.values) == 1 for mark in each.values}


def read_numbers(
    numerals: Collection[Numeral], mark_elsewhere: Callable[[], str | None] = lambda: None
) -> dict[str, Decimal]:
    """The value of each of a column's numbers, by its text.

    `mark_elsewhere` gives the decimal mark of the table's other columns, for when its own
    numbers show none.
    """
    _check_units(numerals)
    mark: str | None = "."
    if doubtful := [each for each in numerals if each.is_ambiguous]:
        is_open = not _marks(numerals) and len({each.separator for each in doubtful}) == 1
        mark = _likely_mark(numerals, mark_elsewhere()) if is_open else mark_shown(numerals)
    if mark is None:
        raise doubtful[0].ambiguity()
    return {each.text: each.value(mark) for each in numerals}


def _likely_mark(numerals: Collection[Numeral], elsewhere: str | None) -> str | None:
    """For a column in which each number is either whole or like `5.248`, with one separator."""
    separator = next(each.separator for each in numerals if each.is_ambiguous)
    whole = [abs(each.as_count) for each in numerals if not each.is_ambiguous and each.as_count]
    if not whole:  # the books are in the same order either way
        return elsewhere or ("." if separator == "." else None)
    if all(abs(each.as_decimal) <= _TOP_OF_A_SCALE for each in numerals):  # 3.875 beside 4
        return separator if separator in (".", elsewhere) else None
    # 5.248 beside 901: if trailing zeros were dropped, some cells would have one or two decimals.
    mark = _OTHER[separator]
    return mark if max(whole) < 1000 and mark == (elsewhere or ".") else None


def _check_units(numerals: Collection[Numeral]) -> None:
    has_percent = any(each.unit == "%" for each in numerals)
    # 0.15 beside 12% is a share, but 15 may have lost its sign.
    units = {n.unit: n.text for n in numerals if n.unit or (has_percent and n.as_decimal > 1)}
    if len(units) > 1:
        first, second, *_ = units.values()
        raise AmbiguityError(f"{first!r} and {second!r} have different units. Give them all in one")


def read_among(numeral: Numeral, column: Collection[float], mark: str | None) -> float:
    """A threshold's value, disambiguated by the column's range and its decimal `mark`."""
    low, high = min(column), max(column)
    inside = {value for value in numeral.values.values() if low <= float(value) <= high}
    if not (numeral.is_ambiguous and inside):
        return float(numeral.value("."))
    if len(inside) == 1:
        return float(inside.pop())
    if _OTHER[numeral.separator] == (mark or "."):
        return float(numeral.as_count)
    if numeral.separator == "." and not all(number.is_integer() for number in column):
        return float(numeral.as_decimal)
    raise numeral.ambiguity()
