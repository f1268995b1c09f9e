"""A digest of a component's code, so that editing it makes its stored features stale."""

import inspect
import re
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from booklens.files import digest, json_digest
from booklens.plugin.options import Option


def code_digest(component: object) -> str:
    """Covers its class, and the functions and plain data of the same package that those use.

    Comments and line numbers do not count, nor do files that the code reads.
    """
    package, seen = type(component).__module__.partition(".")[0], set()

    def described(value: Any) -> Any:
        if isinstance(value, str | bytes | int | float | None):
            return repr(value)
        if isinstance(value, np.ndarray) and value.dtype.kind != "O":
            return digest(value.tobytes())
        if isinstance(value, set | frozenset):
            return sorted(map(str, map(described, value)))
        if isinstance(value, tuple):
            return list(map(described, value))
        if isinstance(value, CodeType):
            return described((value.co_code, value.co_consts, value.co_names))
        if id(value) in seen:
            return None
        if isinstance(value, list | dict):
            seen.add(id(value))
            kept.append(value)
            return described(tuple(value.items() if isinstance(value, dict) else value))
        if not isinstance(value, type | FunctionType):
            return described(_content(value))
        if str(value.__module__).partition(".")[0] != package:
            return value.__qualname__
        seen.add(id(value))
        if isinstance(value, type):
            members = {k: v for k, v in vars(value).items() if not _is_pythons(k, v)}
            return described((value.__bases__, members))
        used = {n: value.__globals__[n] for n in _names(value.__code__) if n in value.__globals__}
        cells = tuple(cell.cell_contents for cell in value.__closure__ or ())
        return described((value.__code__, value.__defaults__, used, cells))

    kept: list[Any] = []  # so that no id in `seen` is used again
    return json_digest(described((type(component), vars(component))))


def _content(value: Any) -> Any:
    """What counts of any other object. Asking one for an attribute might make it load a corpus."""
    if isinstance(value, property | classmethod | staticmethod):
        return value.fget if isinstance(value, property) else value.__func__
    if isinstance(value, re.Pattern | Path | Option):
        return value.default if isinstance(value, Option) else str(getattr(value, "pattern", value))
    if type(value).__name__ in ("DataFrame", "Series") and hasattr(value, "to_csv"):
        return digest(value.to_csv().encode())
    return inspect.getattr_static(value, "__wrapped__", None)


def _is_pythons(name: str, member: object) -> bool:
    return name.startswith("__") and not isinstance(member, FunctionType)


def _names(code: CodeType) -> list[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names(each))]
