"""The call that would make some features, for an error to name."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from booklens.corpus.corpus import Corpus
from booklens.extraction.recipe import Recipe
from booklens.plugin.registry import registry
from booklens.reading.listing import DEFAULT_STORE
from booklens.store.store import Store


@dataclass(frozen=True)
class ExtractAdvice:
    corpus: Corpus
    store: Store

    def __call__(self, recipes: Sequence[Recipe] = ()) -> str:
        """A command, or for a DataFrame a Python call. The recipes share one limit."""
        is_elsewhere = self.store.folder != self.corpus.folder / DEFAULT_STORE
        names = [(recipe.name, recipe.modality.name) for recipe in recipes]
        arguments: dict[str, Any] = {
            "store": is_elsewhere and str(self.store.folder),
            "plugins": ",".join(name if name == of else f"{name}={of}" for name, of in names),
            "options": {
                f"{recipe.name}.{option}": value
                for recipe in recipes
                for option, value in recipe.modality.options.items()
                if value != registry().modalities[recipe.modality.name].options.get(option)
            },
            "max_sentences": recipes and recipes[0].max_sentences,
        }
        given = {name: value for name, value in arguments.items() if value}
        if (words := self.corpus.command_words) is None:
            keywords = (f"{name}={value!r}" for name, value in given.items())
            return f"booklens.extract({', '.join(['corpus', *keywords])})"
        for name, value in given.items():
            if name == "options":
                words += [word for key in value for word in ("--set", f"{key}={value[key]}")]
            else:
                words += [f"--{name.replace('_', '-')}", str(value)]
        return f"'{shlex.join(['booklens', 'extract', *words])}'"
