"""Conformance checks that modalities and methods share."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from booklens.errors import ResourceError, describe
from booklens.plugin.encoder import State
from booklens.plugin.options import Component
from booklens.store.states import read_state, write_state

_HEAVY = "torch tensorflow jax transformers spacy gensim sklearn nltk pandas matplotlib".split()
_LIST_IMPORTS = """
import importlib, sys
sys.path[:] = sys.argv[2:]
for name in sys.argv[1].split():
    before, module = set(sys.modules), importlib.import_module(name)
    for hook in ("booklens_modalities", "booklens_methods"):
        getattr(module, hook, list)()
    print("\\nimported", name, *set(sys.modules) - before)
"""


def expect(holds: object, component: Component, fault: str) -> None:
    if not holds:
        raise AssertionError(f"{component.name} {fault}")


@contextmanager
def trying(component: Component, fault: str) -> Iterator[None]:
    try:
        yield
    except (AssertionError, ResourceError):
        raise
    except Exception as error:
        raise AssertionError(f"{component.name} {fault} {describe(error)}") from error


def saved_and_read(component: Component, state: State) -> State:
    fault = "has a state that a model's file cannot hold."
    with TemporaryDirectory() as folder, trying(component, fault):
        write_state(Path(folder, "state"), "fit", state)
        return read_state(Path(folder, "state"), "fit", "")


def check_imports(components: Sequence[Component]) -> None:
    """Refuse heavy imports at load time. Classes in scripts or functions are exempt."""
    by_module = {
        type(each).__module__: each
        for each in components
        if type(each).__module__ != "__main__" and "<locals>" not in type(each).__qualname__
    }
    command = [sys.executable, "-c", _LIST_IMPORTS, " ".join(by_module), *sys.path]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    lines = (line.split() for line in run.stdout.splitlines() if line.startswith("imported "))
    imported = {module: names for _, module, *names in lines}
    for module, component in by_module.items():
        expect(module in imported, component, f"cannot be imported afresh. {run.stderr[-500:]}")
        heavy = ", ".join(name for name in _HEAVY if name in imported[module])
        remedy = "which slows every command. Import it in the function that uses it."
        expect(not heavy, component, f"imports {heavy} when {module} is loaded, {remedy}")
