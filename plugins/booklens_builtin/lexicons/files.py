"""A lexicon's file or folder, as the JSON that fingerprints and saved models hold."""

import re
from pathlib import Path
from typing import Any

import booklens
from booklens_builtin.lexicons.entries import Entry
from booklens_builtin.lexicons.liwc import is_dic, read_dic
from booklens_builtin.lexicons.tables import read_table

_SUFFIXES = ("", ".txt", ".csv", ".tsv", ".xlsx", ".dic", ".dicx")
_NO_LIST = re.compile(r"[.~].*|(readme|licen[cs]e|copying|citation)(\..*)?", re.I)
_LONGEST_PHRASE = 12


def read_lexicon(path: Path) -> dict[str, Any]:
    """`categories` has each one's weights by term. In LIWC's formats, entries `compete`."""
    files = _lists_in(path) if path.is_dir() else [path]
    categories: dict[str, dict[str, float]] = {}
    first_typed: dict[str, str] = {}
    compete = True
    for file in files:
        names, entries, is_liwc = _read(file)
        compete &= is_liwc and len(files) == 1
        for name in dict.fromkeys([*names, *(entry.category for entry in entries)]):
            categories.setdefault(first_typed.setdefault(_key(name), name), {})
        for term, name, weight in entries:
            categories[first_typed[_key(name)]][term.lower()] = weight
    for name, weights in categories.items():
        if set(weights.values()) <= {0, 1}:  # then 0 means that it is no member
            categories[name] = {term: 1.0 for term, weight in weights.items() if weight}
    return {"categories": list(map(list, categories.items())), "compete": compete}


def _key(category: str) -> str:
    """What "Joy", "joy" and "joy." have in common."""
    return category.lower().rstrip(".")


def _lists_in(folder: Path) -> list[Path]:
    files = [each for each in sorted(folder.iterdir()) if not _NO_LIST.fullmatch(each.name)]
    if odd := [each for each in files if each.is_dir() or each.suffix.lower() not in _SUFFIXES]:
        raise booklens.ReadError(
            f"{odd[0]} is no list of words. Take it out, or save it as .txt, .csv or .xlsx."
        )
    if not files:
        raise booklens.ReadError(f"{folder} is empty. Put a file there for each list of words.")
    return files


def _read(path: Path) -> tuple[list[str], list[Entry], bool]:
    rows, suffix = booklens.read_rows(path), path.suffix.lower()
    if is_liwc := suffix == ".dic" or is_dic(rows):
        names, entries = read_dic(path, rows)
    else:
        names, entries = [], read_table(path, rows)
    if not (entries := [entry for entry in entries if entry.term]):
        raise booklens.ReadError(f"{path} has no words. Write one on each line.")
    if long := next((each.term for each in entries if each.term.count(" ") >= _LONGEST_PHRASE), ""):
        raise booklens.ReadError(
            f"{path} has an entry of over {_LONGEST_PHRASE} words: {long[:40]!r}... Write each "
            "word or phrase on a line of its own, and start a comment with '# '."
        )
    return names, entries, is_liwc or suffix == ".dicx"
