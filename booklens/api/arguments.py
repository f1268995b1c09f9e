"""Arguments that several functions share, from the forms in which people give them."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from booklens.corpus.corpus import Corpus
from booklens.errors import UsageError, unknown
from booklens.store.store import Store

CorpusLike: TypeAlias = Corpus | str | Path
Names: TypeAlias = str | Iterable[str]
Options: TypeAlias = Mapping[str, object]


def corpus_and_store(corpus: CorpusLike, store: str | Path | None) -> tuple[Corpus, Store]:
    corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    folder = Path(store) if store else corpus.folder / "booklens-store"
    if folder.is_file():
        raise UsageError(f"The store {folder} is a file. A store is a folder.")
    return corpus, Store(folder)


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**32:
        raise UsageError(f"The seed must be from 0 to {2**32 - 1}, not {seed}.")


def listed(names: Names) -> list[str]:
    """Names from a list, or from one string with commas."""
    parts = names.split(",") if isinstance(names, str) else names
    found = list(
        dict.fromkeys(
            filter(None, (re.sub(r"\s*([+=])\s*", r"\1", part.strip()) for part in parts))
        )
    )
    if not found:
        raise UsageError("The list of names is empty. 'booklens plugins' shows what there is.")
    return found


def options_by_name(options: Options | None, names: Iterable[str]) -> dict[str, dict[str, object]]:
    """From {"rnn.epochs": 5} to {"rnn": {"epochs": 5}}, with an entry for each of `names`."""
    grouped: dict[str, dict[str, object]] = {name: {} for name in names}
    for key, value in (options or {}).items():
        name, dot, option = key.partition(".")
        if not dot:
            raise UsageError(f"An option is set as NAME.OPTION=VALUE, and {key!r} has no NAME.")
        if name not in grouped:
            raise unknown("name in --set:", name, grouped)
        grouped[name][option] = value
    return grouped
