"""Finding the installed plugins through the `booklens` entry points."""

import json
import re
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Generic, TypeVar

import pluggy

from booklens.errors import NotInstalledError, PluginError, describe, unknown
from booklens.libraries import require
from booklens.plugin import hookspecs
from booklens.plugin.code import code_digest
from booklens.plugin.method import Method
from booklens.plugin.modality import Modality
from booklens.plugin.options import Component
from booklens.plugin.reader import Reader
from booklens.plugin.reporting import ReportPart, ShippedModel
from booklens.plugin.tables import Table
from booklens.progress import notes

Offered = TypeVar("Offered", bound=Component)
Registered = TypeVar("Registered", bound=Component | type[Component])
ReportPartType = TypeVar("ReportPartType")

# A name becomes a dataset's name and a word in `--plugins a+b,c=d` and `--set a.option=1`.
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


@dataclass(frozen=True)
class Origin:
    package: str
    module: str

    def __str__(self) -> str:
        return f"{self.package or 'a script'} ({self.module})"


class Catalogue(Generic[Offered]):
    """The modalities, the methods or the readers, by name."""

    def __init__(self, what: str, base: type[Offered], broken: dict[Origin, str]) -> None:
        self.what = what
        self.offers: dict[str, list[tuple[Offered, Origin]]] = {}
        self._base = base
        self._broken = broken

    def check(self, component: object) -> None:
        if not isinstance(component, self._base):
            raise PluginError(f"{component!r} is no instance of booklens.{self._base.__name__}.")
        if not NAME.fullmatch(str(getattr(component, "name", ""))):
            raise PluginError(
                f"{type(component).__name__} needs a `name` of letters, digits, '-' and '_'."
            )
        suffixes = getattr(component, "suffixes", None)
        if isinstance(component, Reader) and not isinstance(suffixes, tuple):
            raise PluginError(f"{type(component).__name__} needs `suffixes`, such as ('.rtf',).")

    def __contains__(self, name: str) -> bool:
        return name in self.offers

    def __getitem__(self, name: str) -> Offered:
        """A copy of the component, for the caller to configure or fit."""
        if name not in self.offers:
            hint = "'booklens plugins' lists them."
            hint += "".join(f" {who} failed to load: {why}" for who, why in self._broken.items())
            raise unknown(self.what, name, self.offers, hint)
        if clash := self.clash(name):
            raise PluginError(clash)
        component = self.offers[name][0][0]
        if isinstance(component, Method):  # whereas a modality's stored values need no library
            require(name, component.libraries)
        return component.configured({})

    def runnable(self, name: str) -> Offered:
        """A copy of the component, or an error if a library that it needs is missing."""
        require(name, (component := self[name]).libraries)
        return component

    def all_runnable(self) -> list[str]:
        """The names of those that lack no library. Each of the others gets a warning."""
        names = []
        for name in self.offers:
            try:
                names.append(self.runnable(name).name)
            except NotInstalledError as error:
                notes.warning(f"Going on without {name}. {error}")
        return names

    def package_of(self, name: str) -> str:
        return self.offers[name][0][1].package if name in self.offers else ""

    def clash(self, name: str) -> str | None:
        origins = [str(origin) for _, origin in self.offers[name]]
        if len(origins) == 1:
            return None
        return (
            f"The {self.what} {name!r} is offered by both {' and '.join(origins)}. "
            "Uninstall one of them, or rename it."
        )


class Registry:
    """What the installed plugins offer. One that fails to load is noted, and the rest work."""

    def __init__(self) -> None:
        self.broken: dict[Origin, str] = {}
        self.modalities = Catalogue("modality", Modality, self.broken)
        self.methods = Catalogue("method", Method, self.broken)
        self.readers = Catalogue("reader", Reader, self.broken)
        self.default_modalities: list[str] = []
        self.tables: list[Table] = []
        self._report_hooks: list[pluggy.HookCaller] = []
        self._models: list[ShippedModel] = []
        for entry in sorted(entry_points(group="booklens"), key=_built_in_first):
            origin = Origin(entry.dist.name if entry.dist else entry.name, entry.value)
            try:
                self._load(entry, origin)
            except (Exception, SystemExit) as error:
                self.broken[origin] = describe(error)

    @cached_property
    def _report_parts(self) -> list[ReportPart]:
        """Loaded lazily, since a plugin may read a lexicon to answer."""
        parts = []
        for hook in self._report_hooks:
            try:
                parts += _results(hook)
            except Exception as error:
                notes.warning(f"A plugin's parts of the report are left out. {describe(error)}")
        return parts

    def report_parts_of(self, kind: type[ReportPartType]) -> list[ReportPartType]:
        return [part for part in self._report_parts if isinstance(part, kind)]

    def default_model(self) -> ShippedModel:
        """A plugin's model overrides the built-in one."""
        if not self._models:
            raise PluginError("No default model is installed. Name one with --model.")
        return self._models[-1]

    def _load(self, entry: EntryPoint, origin: Origin) -> None:
        # A manager for each plugin attributes each result or exception to its plugin.
        manager = pluggy.PluginManager("booklens")
        manager.add_hookspecs(hookspecs)
        plugin = entry.load()
        manager.register(plugin)
        manager.check_pending()
        if not manager.get_hookcallers(plugin):
            raise PluginError("It implements no hook. Mark its hooks with @booklens.hookimpl.")
        offers: list[tuple[Catalogue[Any], Component]] = [
            *((self.modalities, found) for found in _results(manager.hook.booklens_modalities)),
            *((self.methods, found) for found in _results(manager.hook.booklens_methods)),
            *((self.readers, found) for found in _results(manager.hook.booklens_readers)),
        ]
        for catalogue, component in offers:
            catalogue.check(component)
        self.tables += _results(manager.hook.booklens_tables)
        self._report_hooks.append(manager.hook.booklens_report_parts)
        self._models += manager.hook.booklens_default_model()
        self.default_modalities += _results(manager.hook.booklens_default_modalities)
        for catalogue, component in offers:
            if origin.package != "booklens" and _is_editable(entry):
                component.code = code_digest(component)
            catalogue.offers.setdefault(component.name, []).append((component, origin))

    def register(self, component: Component) -> None:
        is_method = isinstance(component, Method)
        catalogue: Catalogue[Any] = self.methods if is_method else self.modalities
        catalogue.check(component)
        if package := catalogue.package_of(component.name):
            if type(catalogue[component.name]) is type(component):
                return
            raise PluginError(f"The name {component.name!r} is taken by {package}. Choose another.")
        own = component.configured({})
        vars(own).pop("code", None)
        own.code = code_digest(own)
        catalogue.offers[own.name] = [(own, Origin("", type(own).__module__))]


def _is_editable(entry: EntryPoint) -> bool:
    origin = json.loads((entry.dist and entry.dist.read_text("direct_url.json")) or "{}")
    return bool(origin.get("dir_info", {}).get("editable"))


def _built_in_first(entry: EntryPoint) -> tuple[bool, str]:
    return not (entry.dist and entry.dist.name == "booklens"), entry.value


def _results(hook: pluggy.HookCaller) -> list[Any]:
    return [item for result in hook() for item in result]


@cache
def registry() -> Registry:
    return Registry()


def register(component: Registered) -> Registered:
    """Make a modality or a method of a script or a notebook known by its name, for this process.

    It takes an instance, or decorates a class. Registering the name again replaces it, and a
    change to its code makes its stored features stale.
    """
    registry().register(component() if isinstance(component, type) else component)
    return component
