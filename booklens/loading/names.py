"""Modalities and methods, from the forms in which people name them."""

import re
from collections.abc import Iterable
from itertools import filterfalse
from typing import Any, TypeAlias

from booklens.errors import UsageError
from booklens.fusion.metadata_names import is_metadata
from booklens.plugin.method import Method
from booklens.plugin.modality import Modality
from booklens.plugin.options import Component
from booklens.plugin.registry import NAME, register, registry

Named: TypeAlias = str | Component | type[Component]
Names: TypeAlias = Named | Iterable[Named]


def listed(names: Names) -> list[str]:
    """Names from a list, or from one string with commas. Components are registered."""
    parts = (
        re.sub(r"\s*([+=])\s*", r"\1", part.strip())
        for each in _each(names)
        for part in (each.split(",") if isinstance(each, str) else [register(each).name])
    )
    if not (found := list(dict.fromkeys(filter(None, parts)))):
        raise UsageError("The list of names is empty. 'booklens plugins' shows what there is.")
    return found


def inputs_named(plugins: Names) -> list[list[str]]:
    """Each input's modalities, by their names in the store: "a+b=c" has a and b."""
    return [[part.partition("=")[0] for part in word.split("+")] for word in listed(plugins)]


def own_options(names: Names | None, name: str) -> dict[str, Any]:
    """The options of a component that was given itself, and not by its name."""
    given = (each for each in _each(names or ()) if isinstance(each, Component))
    return next((each.options for each in given if each.name == name), {})


def _each(names: Names) -> list[Named]:
    return [names] if isinstance(names, str | Component | type) else list(names)


def methods_named(names: Names) -> list[Method]:
    return [registry().methods[name].configured(own_options(names, name)) for name in listed(names)]


def modalities_named(plugins: Names | None) -> dict[str, Modality]:
    """The modalities that `--plugins` asks for, by their names in the store."""
    installed = registry().modalities
    wanted = listed(registry().default_modalities if plugins is None else plugins)
    chosen: dict[str, Modality] = {}
    parts = [part for joined in wanted for part in joined.split("+")]
    for part in filterfalse(is_metadata, parts):
        for word in installed.all_runnable() if part == "all" else [part]:
            name, _, variant_of = word.partition("=")
            is_taken = name in installed and name != variant_of
            if variant_of and (is_taken or not NAME.fullmatch(name)):
                raise UsageError(
                    f"{name!r} cannot name a variant. Use letters, digits, '-' and '_', "
                    "and not another modality's name."
                )
            modality = installed.runnable(variant_of or name)
            chosen[name] = modality.configured(own_options(plugins, name))
    if parts and all(map(is_metadata, parts)):
        raise UsageError(
            f"{parts[0]} is metadata, which needs no extraction. Give it to 'evaluate' or 'fuse'."
        )
    return chosen
