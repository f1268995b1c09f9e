"""What a result was made from, for somebody who wants to repeat it.

Models are shared, so the record names no folder, user or time.
"""

import math
import platform
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from booklens.extraction.recipe import Recipe
from booklens.files import file_digest, json_digest
from booklens.fusion.dataset import Dataset
from booklens.fusion.encoding import input_encoder
from booklens.fusion.metadata_names import LEVEL, is_metadata
from booklens.loading.experiment import Experiment
from booklens.plugin.encoder import Encoder
from booklens.plugin.features import Counts
from booklens.plugin.file_option import FileValue
from booklens.plugin.method import Method
from booklens.plugin.options import Component
from booklens.plugin.registry import registry

_NUMERICAL_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba")
# The folders of a path that starts at a root, a drive or a home, or that climbs towards one.
_FOLDERS = re.compile(r"(?<![^@=,'\"( ])(?:[A-Za-z]:|~\w*|\.\.)?[/\\](?=\S)(?:.*[/\\](?=.))?")


def provenance(experiment: Experiment, settings: Mapping[str, object]) -> dict[str, Any]:
    """As JSON. `settings` are the call's other arguments, such as its folds."""
    data, methods = experiment.data, registry().methods
    record = {
        "versions": _versions(experiment),
        "seed": experiment.seed,
        "settings": {"target": str(data.target), "tune": experiment.tune, **settings},
        "inputs": data.inputs,
        "controls": data.controls,
        "modalities": {name: _modality(recipe) for name, recipe in data.recipes.items()},
        "methods": {
            method.name: {
                "package": methods.package_of(method.name),
                **_component(method),
                "encoders": {
                    name: {"name": encoder.name, **_component(encoder)}
                    for name, encoder in encoders_of(experiment, method).items()
                },
            }
            for method in experiment.methods
        },
        "corpus": _corpus(data),
        "corpora": {
            name: _corpus(data.take(np.flatnonzero(np.array(data.corpora) == name)))
            for name in dict.fromkeys(data.corpora)
        },
    }
    return dict(_portable(record))


def encoders_of(experiment: Experiment, method: Method) -> dict[str, Encoder]:
    """By input, the encoder that the method reads it through, with its options set."""
    data, options = experiment.data, experiment.encoder_options
    inputs = (name for joined in data.inputs for name in joined.split("+"))
    kinds = {name: _kind(data, name) for name in data.recipes}
    kinds |= dict.fromkeys(filter(is_metadata, inputs), "metadata")
    return {
        name: encoder
        for name, kind in kinds.items()
        if (encoder := input_encoder(method, name, kind, data.recipes, options))
    }


def _kind(data: Dataset, name: str) -> str:
    if (declared := data.recipes[name].modality.kind) != "any":
        return declared
    first = next((value for value in data.values[name] if value is not None), None)
    return type(first).__name__.lower()


def components_of(experiment: Experiment) -> Iterator[Component]:
    """Its methods, modalities, corpus fits and encoders."""
    yield from experiment.methods
    for recipe in experiment.data.recipes.values():
        yield from filter(None, (recipe.modality, recipe.modality.corpus_fit()))
    for method in experiment.methods:
        yield from encoders_of(experiment, method).values()


def _versions(experiment: Experiment) -> dict[str, str]:
    components, known = list(components_of(experiment)), registry()
    packages = [known.methods.package_of(method.name) for method in experiment.methods]
    recipes = experiment.data.recipes.values()
    packages += [known.modalities.package_of(recipe.modality.name) for recipe in recipes]
    libraries = [library for component in components for library in component.libraries]
    found = {"booklens": version("booklens"), "python": platform.python_version()}
    for name in dict.fromkeys(filter(None, (*_NUMERICAL_LIBRARIES, *libraries, *packages))):
        found |= {} if name in found else _distributions(name)
    return found


def _distributions(name: str) -> dict[str, str]:
    """`name` is a package's, or a module's, as "PIL" is pillow's."""
    with suppress(PackageNotFoundError):
        return {name: version(name)}
    return {each: version(each) for each in packages_distributions().get(name, ())}


def _modality(recipe: Recipe) -> dict[str, Any]:
    modality = recipe.modality
    return {
        "name": modality.name,
        "package": registry().modalities.package_of(modality.name),
        **_component(modality),
        "revision": modality.revision,
        "max_sentences": recipe.max_sentences,
        "resources": list(map(str, modality.resources())),
    }


def _component(component: Component) -> dict[str, Any]:
    """A file that an option names is known by its name and its content."""
    options, declared = component.options, component.declared_options()
    files = {}
    for name, value in options.items():
        if isinstance(value, FileValue):
            files[name] = value.digest
        elif declared[name].is_path and Path(value).is_file():
            files[name] = file_digest(Path(value))
    extras = {"files": files, "code": component.code}
    return {"version": component.version, "options": options} | {
        key: value for key, value in extras.items() if value
    }


def _corpus(data: Dataset) -> dict[str, Any]:
    """A digest of all that the experiment reads of each book. Of the ids, only their order."""
    parts = {part for recipe in data.recipes.values() for part in recipe.modality.reads}
    parts -= {"text", "author"}
    names = [name for name in data.values if is_metadata(name) and name != LEVEL]
    metadata = [data.values[name] for name in sorted(names)]
    values, ratings = data.observed.values.tolist(), data.observed.ratings.tolist()
    books = [
        [
            data.digests[at] if data.digests else record.source.digests["text"],
            [record.source.digests[part] for part in sorted(parts)],
            [values[at], ratings[at], record.genre, data.sides[at], data.links.authors[at]],
            [record.split, record.columns.get("fold", ""), *data.links.cells[at : at + 1]],
            [_content(column[at]) for column in metadata],
        ]
        for at, record in enumerate(data.records)
    ]
    return {"digest": json_digest(books), "books": len(books)}


def _content(value: Any) -> Any:
    if isinstance(value, Counts):
        return [value.keys.tolist(), value.counts.tolist()]
    return None if value is None else value.values.tolist()


def _portable(value: Any) -> Any:
    """In JSON's types, and with only the last part of each path that leads outside."""
    if isinstance(value, Mapping):
        found: dict[str, Any] = {}
        for key, each in value.items():
            name = _portable(str(key))
            while name in found:  # two folders' files of one name
                name += "'"
            found[name] = _portable(each)
        return found
    if isinstance(value, np.ndarray | np.generic):
        return _portable(value.tolist())
    if isinstance(value, list | tuple | range):
        return list(map(_portable, value))
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, int | float):
        return value
    return value.name if isinstance(value, PurePath) else _FOLDERS.sub("", str(value))
