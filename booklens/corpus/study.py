"""A corpus's `booklens.toml`: the settings of a study, so that it can be run again."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from booklens.errors import CorpusError, unknown
from booklens.progress import notes
from booklens.reading.plain import read_plain

_TEXT = (str,), str, "text in quotes"
_WHOLE = (int,), int, "a whole number"
_NAMES = (str, list), str, "a name or a list of names"
_PATHS = (str, list), str, "a path or a list of paths"
_SWITCH = (bool,), bool, "true or false"
# Each setting's types, the type of its items, and both in words.
_KINDS: dict[str, tuple[tuple[type, ...], type | None, str]] = {
    **dict.fromkeys(("plugins", "method", "controls"), _NAMES),
    **dict.fromkeys(("max_sentences", "seed", "folds", "repeats"), _WHOLE),
    **dict.fromkeys(("target", "group_by"), _TEXT),
    **dict.fromkeys(("ablate", "all_books", "per_genre", "tune", "as_published"), _SWITCH),
    "threshold": ((str, int, float), None, "a number, 'median' or like 'top:20%'"),
    "learning_curve": ((int, list), int, "whole numbers, as in [100, 1000]"),
    "corpora": _PATHS,
    "columns": ((dict,), str, "a table of names"),
    "options": ((dict,), None, "a table"),
}
# What the command line or Python calls a setting.
_SPELLINGS = {"control": "controls", "methods": "method", "column": "columns", "set": "options"}


@dataclass(frozen=True)
class Study:
    """What a call takes where it is given nothing. `options` has keys such as "rnn.epochs"."""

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


def read_study(folder: Path) -> Study:
    path = folder / "booklens.toml"
    if not path.is_file() or not path.stat().st_size:
        return Study()
    try:
        typed = tomllib.loads("\n".join(read_plain(path).replace("\xa0", " ").splitlines()))
    except tomllib.TOMLDecodeError as error:
        hint = ' Text needs "straight quotes".' if "Invalid value" in str(error) else ""
        raise CorpusError(f"{path} is not TOML: {error}.{hint}") from None
    settings = _checked(typed, path)
    notes.warning(f"Using the settings in {path}.")
    names = (name.strip() for each in _each(settings, "controls") for name in each.split(","))
    settings["controls"] = tuple(filter(None, names))
    settings["learning_curve"] = _each(settings, "learning_curve")
    settings["corpora"] = tuple(_beside(path, each) for each in _each(settings, "corpora"))
    settings["options"] = dict(_flat(settings.get("options", {})))
    return Study(**settings)


def _checked(typed: Mapping[str, Any], path: Path) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for spelling, value in typed.items():
        key = spelling.lower().replace("-", "_")
        key = _SPELLINGS.get(key, key)
        if key not in _KINDS:
            raise unknown(f"setting in {path}:", key, _KINDS)
        if key in settings:
            raise CorpusError(f"{path} sets {key} twice, once as {spelling}.")
        types, item_type, expected = _KINDS[key]
        items = value.values() if isinstance(value, dict) else value
        items = items if isinstance(value, dict | list) and item_type else ()
        if type(value) not in types or any(type(item) is not item_type for item in items):
            raise CorpusError(f"In {path}, {spelling} must be {expected}, not {value!r}.")
        settings[key] = value
    return settings


def _each(settings: Mapping[str, Any], key: str) -> tuple[Any, ...]:
    value = settings.get(key, [])
    return tuple(value) if isinstance(value, list) else (value,)


def _beside(file: Path, typed: str) -> Path:
    """A study written on Windows names the same folders elsewhere."""
    path = Path(typed.strip().replace("\\", "/"))
    with suppress(RuntimeError):  # no such user, so the name is a folder's
        path = path.expanduser()
    return file.parent / path


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
