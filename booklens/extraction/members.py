"""The corpora that share a store, and what the store remembers of each."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from booklens.corpus.corpus import Corpus, manifest_in
from booklens.errors import CorpusError
from booklens.files import json_digest
from booklens.store.store import Store

_SUBJECT = "corpora"


def _place(corpus: Corpus, store: Store) -> str:
    """Its folder, or its manifest if not the folder's own. Relative, so that both can move."""
    path = corpus.path.resolve()
    with suppress(CorpusError):
        path = path.parent if path.is_file() and path == manifest_in(path.parent) else path
    with suppress(ValueError):  # on another drive
        path = Path(os.path.relpath(path, store.folder.resolve()))
    return path.as_posix()


def _name(corpus: Corpus, store: Store) -> str:
    return json_digest(_place(corpus, store))[:12]


def recalled(corpus: Corpus, store: Store, key: str) -> set[Any]:
    """The values that `remember` kept for this corpus under `key`."""
    return set(store.memo(_SUBJECT, _name(corpus, store)).get(key, ()))


def remember(corpus: Corpus, store: Store, key: str, values: set[Any]) -> None:
    memo = store.memo(_SUBJECT, name := _name(corpus, store))
    if set(memo.get(key, ())) != values:
        store.keep_memo(
            _SUBJECT, name, {**memo, "place": _place(corpus, store), key: sorted(values)}
        )


def files_of(corpus: Corpus, store: Store) -> set[str]:
    """The names of its books' files in the store."""
    return {store.path(record.id).name for record in corpus}


def enrol(corpus: Corpus, store: Store) -> None:
    """Remember its books' files, and its former books' files while they exist."""
    if corpus.is_frame:  # it shares its place with the folder's corpus, whose list this is
        return
    earlier = recalled(corpus, store, "files") & {file.path.name for file in store.files()}
    remember(corpus, store, "files", earlier | files_of(corpus, store))


def others_files(corpus: Corpus, store: Store) -> tuple[set[str], set[str]]:
    """The files of the other corpora that still exist, and of those that moved or are gone."""
    present: set[str] = set()
    absent: set[str] = set()
    for name in set(store.memos(_SUBJECT)) - {_name(corpus, store)}:
        if memo := store.memo(_SUBJECT, name):
            is_there = (store.folder / memo["place"]).exists()
            (present if is_there else absent).update(memo.get("files", ()))
    return present, absent
