"""A corpus's `booklens.toml`: the settings of a study, so that it can be run again."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from booklens.errors import CorpusError, unknown
from booklens.progress import notes
from booklens.reading.plain import read_plain

_NAMES = (str, list), "a name or a list of names"
_WHOLE = (int,), "a whole number"
_TEXT = (str,), "text in quotes"
_TABLE = (dict,), "a table"
_KINDS: dict[str, tuple[tuple[type, ...], str]] = {
    **dict.fromkeys(("plugins", "method"), _NAMES),
    **dict.fromkeys(("max_sentences", "seed", "folds", "repeats"), _WHOLE),
    **dict.fromkeys(("target", "group_by"), _TEXT),
    **dict.fromkeys(("columns", "options"), _TABLE),
    "threshold": ((str, int, float), "a number, 'median' or like 'top:20%'"),
}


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
    settings = {key.lower().replace("-", "_"): value for key, value in typed.items()}
    for key, value in settings.items():
        if key not in _KINDS:
            raise unknown(f"setting in {path}:", key, _KINDS)
        types, expected = _KINDS[key]
        inner: Any = value.values() if key == "columns" and isinstance(value, dict) else ()
        inner = value if isinstance(value, list) else inner
        if type(value) not in types or not all(isinstance(each, str) for each in inner):
            raise CorpusError(f"In {path}, {key} must be {expected}, not {value!r}.")
    notes.warning(f"Using the settings in {path}.")
    settings["options"] = dict(_flat(settings.get("options", {})))
    return Study(**settings)


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
