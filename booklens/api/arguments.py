"""Arguments that several functions share."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from booklens.corpus.corpus import Corpus
from booklens.corpus.study import Study
from booklens.errors import UsageError
from booklens.extraction.surveys import surveys
from booklens.loading.pool import Pool
from booklens.progress import notes
from booklens.reading.listing import DEFAULT_STORE
from booklens.store.store import Store

if TYPE_CHECKING:
    import pandas as pd

CorpusLike: TypeAlias = "Corpus | str | Path | pd.DataFrame"
Corpora: TypeAlias = "CorpusLike | list[CorpusLike] | tuple[CorpusLike, ...]"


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


def pool_of(
    corpora: Corpora,
    store: str | Path | None,
    *,
    absolute: bool = False,
    group_by: str | None = None,
) -> Pool:
    """One corpus, with the further `corpora` that its booklens.toml names; or several."""
    given = list(corpora) if isinstance(corpora, list | tuple) else [corpora]
    if not given:
        raise UsageError("The list of corpora is empty.")
    if store and len(given) > 1:
        raise UsageError("--store goes with one corpus. Pooled corpora each use their own store.")
    first = corpus_and_store(given[0], store, absolute=absolute, group_by=group_by)
    further = given[1:] or first[0].study.corpora
    others = [corpus_and_store(each, None, absolute=absolute) for each in further]
    for corpus, _ in others:
        if replace(corpus.study, columns={}) != Study():
            notes.warning(f"The first corpus's settings hold, and not those in {corpus.folder}.")
    return Pool.of(first, *others)
