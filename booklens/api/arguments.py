"""Arguments that several functions share."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from booklens.corpus.corpus import Corpus
from booklens.errors import UsageError
from booklens.extraction.surveys import surveys
from booklens.reading.listing import DEFAULT_STORE
from booklens.store.store import Store

if TYPE_CHECKING:
    import pandas as pd

CorpusLike: TypeAlias = "Corpus | str | Path | pd.DataFrame"


def corpus_and_store(
    corpus: CorpusLike,
    store: str | Path | None,
    *,
    absolute: bool = False,
    group_by: str | None = None,
) -> tuple[Corpus, Store]:
    """`absolute` paths mean the same to a worker in another folder."""
    corpus = corpus if isinstance(corpus, Corpus) else Corpus(corpus)
    corpus = corpus.absolute() if absolute else corpus
    folder = Path(store) if store else corpus.folder / DEFAULT_STORE
    if folder.is_file():
        raise UsageError(f"The store {folder} is a file. A store is a folder.")
    found = Store(folder.absolute() if absolute else folder)
    return corpus.divided(group_by, partial(surveys, found)), found
