"""Distinguishing a component's own modules from installed libraries, without importing any."""

import ast
import dis
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType
from typing import Any

from booklens.files import digest

_BUILT_IN = ("booklens", "booklens_builtin")


def imports_in(code: CodeType) -> Iterator[tuple[str, Sequence[str]]]:
    """Each import statement in a function: the module, with any leading dots, and its names."""
    if dis.opmap["IMPORT_NAME"] in code.co_code[::2]:
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME":
                yield "." * level.argval + step.argval, names.argval or ()


class OwnModules:
    """The component's package, and whatever else is imported from a folder of the user's."""

    def __init__(self, module: str) -> None:
        self.package = module.partition(".")[0]
        self._folders = _folders_of(self.package, vars(sys.modules.get(self.package, object)))
        self._known = {self.package: True}
        self.digests: dict[str, str] = {}

    def has(self, module: str, namespace: dict[str, Any] | None = None) -> bool:
        """`namespace` is that of a module which may have been loaded straight from its file."""
        top = module.partition(".")[0]
        if top not in self._known:
            folders = [] if top in _BUILT_IN else _folders_of(top, namespace or {})
            self._known[top] = top == "__main__" or any(map(self._is_user_folder, folders))
        return self._known[top]

    def _is_user_folder(self, folder: Path) -> bool:
        stdlib = Path(ast.__file__).resolve().parent
        is_standard = any(map(folder.is_relative_to, (stdlib, stdlib.parent / "DLLs")))
        if is_standard or {"site-packages", "dist-packages"} & set(folder.parts):
            return False
        return folder in self._folders or not any(folder.glob("*.dist-info"))

    def follow(self, module: str, names: Sequence[str], package: str | None) -> None:
        """Add the source of what `from module import names` would import to `digests`.

        The whole source counts, since importing it to see what is used would defeat a lazy import.
        """
        with suppress(ImportError):
            module = resolve_name(module, package)
            if self.has(module):
                parts = [self._add(f"{module}.{name}") for name in names]
                if not (parts and all(parts)):
                    self._add(module)

    def _add(self, module: str) -> bool:
        """False if there is no such module."""
        if (spec := _spec(module)) is None:
            return False
        if module in self.digests or not (spec.origin and Path(spec.origin).is_file()):
            return True
        source = Path(spec.origin).read_bytes()
        try:
            tree = ast.parse(source)
        except (SyntaxError, ValueError):  # compiled, or in the middle of an edit
            self.digests[module] = digest(source)
            return True
        self.digests[module] = digest(ast.dump(tree).encode())
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    self.follow(alias.name, (), spec.parent)
            elif isinstance(node, ast.ImportFrom):
                names = [alias.name for alias in node.names]
                self.follow("." * node.level + (node.module or ""), names, spec.parent)
        return True


def _spec(module: str) -> ModuleSpec | None:
    top, *inner = module.split(".")
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        return None
    for name in inner:
        places = list((spec and spec.submodule_search_locations) or ())
        found = PathFinder.find_spec(name, places)  # by its full name it would need its parent
        if not (spec and found):
            return None
        found.name, spec = f"{spec.name}.{name}", found
    return spec


def _folders_of(top: str, namespace: dict[str, Any]) -> list[Path]:
    """The folders that contain a top-level module or package."""
    spec = _spec(top)
    file = spec.origin if spec and spec.has_location else namespace.get("__file__")
    places: list[Any] = (spec and spec.submodule_search_locations) or [file]
    return [Path(place).resolve().parent for place in places if isinstance(place, str)]
