"""How a stored dataset is made, and the fingerprint that tells when it is out of date."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from booklens.errors import not_installed
from booklens.extraction.extractor import Extractor
from booklens.files import json_digest
from booklens.plugin.encoder import State
from booklens.plugin.file_option import FileValue
from booklens.plugin.modality import Modality
from booklens.plugin.options import Component
from booklens.plugin.registry import registry
from booklens.reading.source import Source
from booklens.store.store import Store
from booklens.text import FIRST_TEXT_VERSION, TEXT_VERSION


@dataclass(frozen=True)
class Recipe:
    """A modality with its options, under the name that the store gives it.

    Attributes:
        fit_suffix: tells its corpus fit from those of other corpora that share the store.
    """

    name: str
    modality: Modality
    max_sentences: int | None = None
    fit_digest: str | None = None
    fit_suffix: str = ""

    def described(self, with_contents: bool = False) -> dict[str, Any]:
        """As JSON, with all that `rebuilt` needs. `with_contents`, it needs no user's file."""
        files = {
            option: {"digest": file.digest, **({"content": file.content} if with_contents else {})}
            for option, file in self._files.items()
        }
        return {
            "modality": self.modality.name,
            "package": registry().modalities.package_of(self.modality.name),
            "version": self.modality.version,
            **({"code": self.modality.code} if self.modality.code else {}),
            "options": _settings(self.modality),
            **({"files": files} if files else {}),
            "max_sentences": self.max_sentences,
            **({"fit_suffix": self.fit_suffix} if self.fit_suffix else {}),
        }

    @classmethod
    def rebuilt(cls, name: str, description: Mapping[str, Any]) -> Recipe:
        if description["modality"] not in registry().modalities:
            raise not_installed("modality", description["modality"], description["package"])
        modality = registry().modalities[description["modality"]]
        known = {k: v for k, v in description["options"].items() if k in modality.options}
        for option, saved in description.get("files", {}).items():
            if option in known:
                known[option] = FileValue.restored(known[option], saved)
        limit, suffix = description["max_sentences"], description.get("fit_suffix", "")
        return cls(name, modality.configured(known), limit, fit_suffix=suffix)

    @property
    def _files(self) -> dict[str, FileValue]:
        options = self.modality.options.items()
        return {name: value for name, value in options if isinstance(value, FileValue)}

    @property
    def reads_text(self) -> bool:
        return "text" in self.modality.reads

    @cached_property
    def fit_key(self) -> str | None:
        """The name in the store of the corpus fit that it uses."""
        if (fit := self.modality.corpus_fit()) is None:
            return None
        resources = [resource.identity for resource in fit.resources()]
        options = _identity(fit)
        settings = [fit.version, options, resources, self.max_sentences, FIRST_TEXT_VERSION]
        settings += filter(None, [self.modality.code])
        return f"{fit.name}-{json_digest(settings)[:12]}{self.fit_suffix}"

    def read_fit(self, store: Store) -> State:
        """What its corpus fit learned; empty if it has none."""
        return store.read_fit(self.fit_key)["state"] if self.fit_key else {}

    def extractor(self, load_fit: Callable[[], State]) -> Extractor:
        return Extractor(self.modality, load_fit, self.max_sentences)

    def with_fit_in(self, store: Store) -> Recipe:
        return replace(self, fit_digest=store.fit_digest(self.fit_key)) if self.fit_key else self

    @cached_property
    def digest(self) -> str:
        """Of all that decides the values that it makes today."""
        return json_digest([self._lasting_digest, TEXT_VERSION, self.modality.revision])

    @cached_property
    def _lasting_digest(self) -> str:
        """Without the changes that leave a stored value usable."""
        modality = self.modality
        resources = [resource.identity for resource in modality.resources()]
        text = [FIRST_TEXT_VERSION, self.max_sentences] if self.reads_text else None
        own = [modality.name, modality.version, _identity(modality), *filter(None, [modality.code])]
        return json_digest([*own, resources, self.fit_digest, text])

    def applies_to(self, source: Source) -> bool:
        return source.has(self.modality.reads)

    def fingerprint(self, source: Source) -> str:
        parts = (source.digests[part] for part in self.modality.reads)
        # With the paths, a file that has moved is extracted again, and the store learns where to.
        return json_digest([self._lasting_digest, *parts, *self._files.values()])


def _settings(component: Component) -> dict[str, Any]:
    """Its options, without the late ones that are at their defaults."""
    declared = component.declared_options()
    return {
        name: value
        for name, value in component.options.items()
        if not (declared[name].is_late and value == declared[name].default)
    }


def _identity(component: Component) -> dict[str, Any]:
    """A file counts by what it holds."""
    settings = _settings(component).items()
    return {name: each.digest if isinstance(each, FileValue) else each for name, each in settings}
