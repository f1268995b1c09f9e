"""Parsing a single cell of a manifest: blanks, labels, splits and spreadsheet errors."""

import re
from decimal import Decimal
from numbers import Rational, Real

from booklens.corpus.record import plain_name

_YES = ("1", "yes", "y", "true", "success", "successful", "liked")
_NO = ("0", "no", "n", "false", "failure", "unsuccessful", "not liked", "disliked")
_LABELS = dict.fromkeys(_YES, 1) | dict.fromkeys(_NO, 0)
_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_BLANKS = {
    *("", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "?"),
    *("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "\\n", "none"),
}
_ERROR = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|#{2,})|Err:\d{3}")
_ZERO_DECIMALS = re.compile(r"(?<=^[01])[.,]0{1,2}$|(?<=^[01])\.0+$")


class StoredNumber(str):
    """A float from a workbook or a DataFrame. Its point can only be a decimal point."""

    __slots__ = ()


class Uncomputed(str):
    """A workbook's formula whose value was not saved with it."""

    __slots__ = ()


def cell_of(value: object) -> str:
    """The text of a value from a workbook or a DataFrame. 12.0 gives "12"."""
    if isinstance(value, Real) and not isinstance(value, Rational):
        return str(int(float(value))) if float(value).is_integer() else StoredNumber(value)
    if isinstance(value, Decimal):
        return StoredNumber(value)
    return "" if value is None else str(value).strip()


def is_blank(cell: str) -> bool:
    return cell.lower() in _BLANKS


def label_of(cell: str) -> int | None:
    """1 for a yes, 0 for a no, and None for anything else."""
    return _LABELS.get(_ZERO_DECIMALS.sub("", plain_name(cell)))


def split_of(cell: str) -> str | None:
    return _SPLITS.get(plain_name(cell))


def spreadsheet_error(cell: str) -> str | None:
    """If the cell holds an error or an uncomputed formula: which, and the remedy."""
    if isinstance(cell, Uncomputed):
        return "a formula with no saved value. Open the workbook in a spreadsheet and save it again"
    if _ERROR.fullmatch(cell):
        return "a spreadsheet's error. Mend the formula, or empty the cell"
    return None
