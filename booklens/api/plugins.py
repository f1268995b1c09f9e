"""What is installed, and fetching what it needs."""

import inspect
import re
from dataclasses import dataclass, field
from typing import Any

from booklens.api.arguments import Names
from booklens.api.extract import chosen_modalities
from booklens.plugin.modality import Modality
from booklens.plugin.options import Component
from booklens.plugin.reader import Reader
from booklens.plugin.registry import Origin, registry
from booklens.plugin.resources import ensure_all


@dataclass(frozen=True)
class Listing:
    """A modality or a method. `kind` is what a modality's `extract` is annotated to give."""

    name: str
    kind: str
    version: int
    package: str
    summary: str
    options: dict[str, dict[str, Any]]
    missing_resources: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Installed:
    modalities: list[Listing]
    methods: list[Listing]
    readers: list[Listing]
    load_errors: list[str]
    clashes: list[str]


def list_plugins() -> Installed:
    """The installed modalities and methods, and the plugins that do not work."""
    found = registry()
    catalogues: tuple[Any, ...] = found.modalities, found.methods, found.readers
    modalities, methods, readers = (
        [_listing(*offer) for offers in each.offers.values() for offer in offers]
        for each in catalogues
    )
    clashes = [clash for each in catalogues for name in each.offers if (clash := each.clash(name))]
    errors = [f"{origin} failed to load: {error}" for origin, error in found.broken.items()]
    return Installed(modalities, methods, readers, errors, clashes)


def _listing(component: Component, origin: Origin) -> Listing:
    kind, missing = "reader" if isinstance(component, Reader) else "method", []
    if isinstance(component, Modality):
        annotation = str(inspect.signature(component.extract).return_annotation)
        named = re.search(r"Vector|Counts|Sequence", annotation)
        kind = named[0].lower() if named else "any"
        missing = [str(each) for each in component.resources() if not each.is_present()]
    options = {
        name: {"default": component.options[name], "help": option.help}
        for name, option in component.declared_options().items()
    }
    about = component.version, origin.package, component.summary
    return Listing(component.name, kind, *about, options, missing)


def get_resources(plugins: Names = "all") -> list[str]:
    """Fetch the weights and lexicons that these modalities need. Gives their names."""
    modalities = chosen_modalities(plugins).values()
    needed = [resource for modality in modalities for resource in modality.resources()]
    ensure_all(needed)
    return list(dict.fromkeys(map(str, needed)))
