"""A digest of a component's code, so that editing it makes its stored features stale."""

import dis
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from booklens.files import digest, json_digest
from booklens.plugin.options import Option
from booklens.plugin.own_modules import OwnModules, imports_in

# Objects as first seen, by id. What a module adds to them at run time is a cache, not an edit.
_first_seen: dict[int, tuple[object, Any]] = {}


def code_digest(component: object) -> str:
    """A digest of its class, and of the user's functions, objects and data that it reaches.

    Comments and line numbers do not count, nor do installed libraries or files that the code reads.
    """
    own = OwnModules(type(component).__module__)
    first = _Walker(own, set())
    described = first.whole(component)
    if first.assigned:  # some may have been read before the function that assigns them was met
        described = _Walker(own, first.assigned).whole(component)
    return json_digest(described)


class _Walker:
    def __init__(self, own: OwnModules, assigned: set[tuple[str, str]]) -> None:
        self.own = own
        self.assigned = assigned  # other modules' globals that are assigned at run time
        self._seen: dict[int, Any] = {}  # holds each object, so that its id is not reused
        self._modules: dict[str, ModuleType] = {}
        self._names: set[str] = set()

    def whole(self, component: object) -> list[Any]:
        described = self.described((type(component), vars(component)))
        # Code that reaches no other module keeps the digest that its stores already have.
        return [*described, *filter(None, [self._attributes(), self.own.digests])]

    def described(self, value: Any) -> Any:
        if isinstance(value, str | bytes | int | float | None):
            self._names.update([value] if isinstance(value, str) else [])
            return repr(value)
        if isinstance(value, np.ndarray) and value.dtype.kind != "O":
            return digest(value.tobytes())
        if isinstance(value, set | frozenset):
            return sorted(map(str, map(self.described, value)))
        if isinstance(value, tuple):
            return list(map(self.described, value))
        if isinstance(value, CodeType):
            return self.described((value.co_code, value.co_consts, value.co_names))
        if id(value) in self._seen:
            return None
        if isinstance(value, list | dict):
            self._seen[id(value)] = value
            return self.described(tuple(value.items() if isinstance(value, dict) else value))
        if isinstance(value, type | FunctionType):
            return self._definition(value)
        if isinstance(value, ModuleType):
            namespace = object.__getattribute__(value, "__dict__")  # a lazy module would load
            if self.own.has(name := str(namespace.get("__name__")), namespace):
                self._modules[name] = value
            return repr(None)
        if self.own.has(str(type(value).__module__)):
            self._seen[id(value)] = value
            return self.described((type(value), _initial_attributes(value)))
        return self.described(_content(value))

    def _definition(self, value: type | FunctionType) -> Any:
        namespace = None if isinstance(value, type) else value.__globals__
        if not self.own.has(str(value.__module__), namespace):
            return value.__qualname__
        self._seen[id(value)] = value
        is_external = value.__module__.partition(".")[0] != self.own.package
        if isinstance(value, type):
            members = {k: v for k, v in vars(value).items() if not _is_dunder_data(k, v)}
            members = _without_caches(members) if is_external else members
            return self.described((value.__bases__, members))
        namespace, codes = value.__globals__, list(_nested(value.__code__))
        for module, names in (each for code in codes for each in imports_in(code)):
            self.own.follow(module, names, namespace.get("__package__"))
        used = {
            name: namespace[name] for code in codes for name in code.co_names if name in namespace
        }
        if is_external:
            self.assigned.update((value.__module__, name) for name in _assigned_globals(codes))
            used = {k: v for k, v in used.items() if (value.__module__, k) not in self.assigned}
            used = _without_caches(used)
        cells = tuple(map(_cell_value, value.__closure__ or ()))
        keywords = filter(None, [value.__kwdefaults__])
        return self.described((value.__code__, value.__defaults__, used, cells, *keywords))

    def _attributes(self) -> dict[str, Any]:
        """The attributes of the user's modules that the code names, directly or in a string."""
        found: dict[str, Any] = {}
        while fresh := {
            key: vars(module)[word]
            for name, module in sorted(self._modules.items())
            for word in sorted(self._names & vars(module).keys())
            if (key := f"{name}.{word}") not in found and not word.startswith("__")
            if (name, word) not in self.assigned
        }:
            found |= {key: self.described(value) for key, value in _without_caches(fresh).items()}
        return found


def _content(value: Any) -> Any:
    """The part of a library's object to digest. It avoids `getattr`, which may load lazy data."""
    if isinstance(value, property | classmethod | staticmethod):
        return value.fget if isinstance(value, property) else value.__func__
    if isinstance(value, cached_property):
        return value.func
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, re.Pattern | Path | Option):
        return value.default if isinstance(value, Option) else str(getattr(value, "pattern", value))
    if type(value).__name__ in ("DataFrame", "Series") and hasattr(value, "to_csv"):
        return digest(value.to_csv().encode())
    return inspect.getattr_static(value, "__wrapped__", None)


def _without_caches(named: dict[str, Any]) -> dict[str, Any]:
    return {name: None if _began_empty(value) else value for name, value in named.items()}


def _began_empty(value: object) -> bool:
    if isinstance(value, list | dict | set) and not value:
        _first_seen[id(value)] = value, None
    return isinstance(value, list | dict | set) and id(value) in _first_seen


def _initial_attributes(value: object) -> dict[str, Any]:
    held = getattr(value, "__dict__", {})
    names = [name for name, each in held.items() if each is not None]
    _, names = _first_seen.setdefault(id(value), (value, names))
    return _without_caches({name: held.get(name) for name in names})


def _assigned_globals(codes: list[CodeType]) -> list[str]:
    steps = (step for code in codes for step in dis.get_instructions(code))
    return [step.argval for step in steps if step.opname == "STORE_GLOBAL"]


def _cell_value(cell: CellType) -> Any:
    with suppress(ValueError):  # it is not yet assigned
        return cell.cell_contents
    return None


def _is_dunder_data(name: str, member: object) -> bool:
    return name.startswith("__") and not isinstance(member, FunctionType)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _nested(each)
