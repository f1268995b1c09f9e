"""A corpus's `booklens.toml`: the settings of a study, so that it can be run again."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from booklens.errors import CorpusError, unknown
from booklens.progress import notes
from booklens.reading.plain import read_plain

STUDY_FILE = "booklens.toml"

_TEXT = (str,), str, "text in quotes"
_WHOLE = (int,), int, "a whole number"
_NAMES = (str, list), str, "a name or a list of names"
_PATHS = (str, list), str, "a path or a list of paths"
_SWITCH = (bool,), bool, "true or false"
# Each setting's types, the type of its items, and both in words.
_Kinds = dict[str, tuple[tuple[type, ...], type | None, str]]
_KINDS: _Kinds = {
    **dict.fromkeys(("plugins", "method", "controls"), _NAMES),
    **dict.fromkeys(("max_sentences", "seed", "folds", "repeats"), _WHOLE),
    **dict.fromkeys(("target", "group_by"), _TEXT),
    **dict.fromkeys(("ablate", "all_books", "per_genre", "tune", "as_published"), _SWITCH),
    "threshold": ((str, int, float), None, "a number, 'median' or like 'top:20%'"),
    "learning_curve": ((int, list), int, "whole numbers, as in [100, 1000]"),
    **dict.fromkeys(("corpora", "out"), _PATHS),
    "predictions": _TEXT,
    "columns": ((dict,), str, "a table of names"),
    **dict.fromkeys(("options", "contrast"), ((dict,), None, "a table")),
}
_CONTRAST_KINDS: _Kinds = {
    "out": _PATHS,
    "plugins": _NAMES,
    "unit": _TEXT,
    "top": _WHOLE,
    "examples": _WHOLE,
}
# What the command line or Python calls a setting.
_SPELLINGS = {"control": "controls", "methods": "method", "column": "columns", "set": "options"}
_HINTS = {
    "Invalid value": ' Text needs "straight quotes", and true and false are in lower case.',
    **dict.fromkeys(("Unescaped", "Invalid hex"), " Write a path with / in place of \\."),
}


@dataclass(frozen=True)
class Study:
    """What a call takes where it is given nothing. `options` has keys such as "rnn.epochs".

    The last four are for `booklens study` alone. `contrast` has that function's arguments.
    """

    plugins: str | list[str] | None = None
    method: str | list[str] = "genre-kernel"
    max_sentences: int | None = None
    target: str = "label"
    threshold: str | float | None = None
    seed: int = 0
    folds: int | None = None
    repeats: int = 1
    group_by: str | None = None
    controls: tuple[str, ...] = ()
    ablate: bool = False
    all_books: bool = False
    per_genre: bool = False
    tune: bool = False
    as_published: bool = False
    learning_curve: tuple[int, ...] = ()
    corpora: tuple[Path, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, object] = field(default_factory=dict)
    out: tuple[Path, ...] = ()
    predictions: Path | None = None
    contrast: Mapping[str, Any] | None = None
    contrast_out: tuple[Path, ...] = ()


def read_study(folder: Path) -> Study:
    path = folder / STUDY_FILE
    if not path.is_file() or not path.stat().st_size:
        return Study()
    try:
        typed = tomllib.loads("\n".join(read_plain(path).replace("\xa0", " ").splitlines()))
    except tomllib.TOMLDecodeError as error:
        hint = next((hint for sign, hint in _HINTS.items() if sign in str(error)), "")
        raise CorpusError(f"{path} is not TOML: {error}.{hint}") from None
    settings = _checked(typed, path, _KINDS)
    notes.warning(f"Using the settings in {path}.")
    names = (name.strip() for each in _each(settings, "controls") for name in each.split(","))
    settings["controls"] = tuple(filter(None, names))
    settings["learning_curve"] = _each(settings, "learning_curve")
    settings |= {key: _paths(path, _each(settings, key)) for key in ("corpora", "out")}
    if "predictions" in settings:
        (settings["predictions"],) = _paths(path, [settings["predictions"]])
    if "contrast" in settings:
        own = _checked(settings["contrast"], path, _CONTRAST_KINDS)
        settings["contrast_out"] = _paths(path, _each(own, "out"))
        settings["contrast"] = {key: value for key, value in own.items() if key != "out"}
    settings["options"] = dict(_flat(settings.get("options", {})))
    return Study(**settings)


def _checked(typed: Mapping[str, Any], path: Path, kinds: _Kinds) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for spelling, value in typed.items():
        key = spelling.lower().replace("-", "_")
        key = _SPELLINGS.get(key, key)
        if key not in kinds and key in _KINDS:
            raise CorpusError(
                f"In {path}, {spelling} is under [contrast]. Put it above the tables."
            )
        if key not in kinds:
            raise unknown(f"setting in {path}:", key, kinds)
        if key in settings:
            raise CorpusError(f"{path} sets {key} twice, once as {spelling}.")
        types, item_type, expected = kinds[key]
        items = value.values() if isinstance(value, dict) else value
        items = items if isinstance(value, dict | list) and item_type else ()
        if type(value) not in types or any(type(item) is not item_type for item in items):
            raise CorpusError(f"In {path}, {spelling} must be {expected}, not {value!r}.")
        settings[key] = value
    return settings


def _each(settings: Mapping[str, Any], key: str) -> tuple[Any, ...]:
    value = settings.get(key, [])
    return tuple(value) if isinstance(value, list) else (value,)


def _paths(file: Path, typed: Iterable[str]) -> tuple[Path, ...]:
    """From the file's folder. A study written on Windows names the same paths elsewhere."""
    paths = []
    for each in typed:
        # In double quotes, TOML reads the start of "results\table.tex" as a tab.
        if not each.strip() or re.search(r"[\x00-\x1f]", each):
            raise CorpusError(f"In {file}, {each!r} is no path. Write one with / in place of \\.")
        path = Path(each.strip().replace("\\", "/"))
        with suppress(RuntimeError):  # no such user, so the name is a folder's
            path = path.expanduser()
        paths.append(file.parent / path)
    return tuple(paths)


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
