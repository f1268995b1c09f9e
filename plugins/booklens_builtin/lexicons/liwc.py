"""LIWC's .dic: numbered categories between two lines of %, then each term with its numbers."""

import re
from pathlib import Path

import booklens
from booklens_builtin.lexicons.entries import Entry, Rows, fault

_CATEGORY = re.compile(r"(\d+)\s+(\S.*)")
# In 2007's, "<of>131/125" and "(02 134)125/464" are conditions: the last number holds otherwise.
_CODE = r"(?:(?:<[^<>]*>|\([\d ]*\))\d+(?:/\d+)?|\d+)"
_CODES = re.compile(rf"{_CODE}(?: {_CODE})*")
_CONDITION = re.compile(r"(?:<[^<>]*>|\([\d ]*\))\d+/?")
_AFTER_A_CONTEXT = re.compile(r"\([\w' ]+\) \w")  # 2015's "(53) like*"


def is_dic(rows: Rows) -> bool:
    return sum("".join(row) == "%" for row in rows.values()) >= 2


def read_dic(path: Path, rows: Rows) -> tuple[list[str], list[Entry]]:
    """The categories, and the entries."""
    if not is_dic(rows):
        raise booklens.ReadError(
            f"{path} is no LIWC dictionary: its categories must stand between two lines of %."
        )
    first, second, *_ = (number for number, row in rows.items() if "".join(row) == "%")
    names: dict[int, str] = {}
    entries = []
    for number, row in rows.items():
        cells = list(filter(None, row))
        if first < number < second and (category := _CATEGORY.fullmatch(" ".join(cells))):
            if names.setdefault(int(category[1]), category[2]) != category[2]:
                raise fault(path, number, f"a second category has the number {category[1]}.")
        elif number > second and cells != ["%"] and not _AFTER_A_CONTEXT.match(cells[0]):
            term, codes = _term_and_codes(cells)
            if not _CODES.fullmatch(codes) and codes:
                raise fault(path, number, f"{term!r} needs categories' numbers, not {codes!r}.")
            for code in map(int, _CONDITION.sub("", codes).split()):
                if code not in names:
                    raise fault(path, number, f"no category has the number {code}. Add it above.")
                entries.append(Entry(term, names[code]))
    return list(names.values()), entries


def _term_and_codes(cells: list[str]) -> tuple[str, str]:
    if len(cells) > 1:
        return cells[0], " ".join(cells[1:])
    words = cells[0].split()  # typed with spaces
    cuts = (at for at in range(1, len(words)) if _CODES.fullmatch(" ".join(words[at:])))
    cut = next(cuts, len(words))
    return " ".join(words[:cut]), " ".join(words[cut:])
