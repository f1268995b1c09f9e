"""The writer for a command that reads a corpus."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from booklens.corpus.corpus import Corpus
from booklens.loading.pool import Pool
from booklens.outputs import Outputs
from booklens.store.store import Store


def outputs_for(corpus: Corpus, store: Store, force: bool, *also_read: str | Path) -> Outputs:
    """A writer that never replaces the corpus's files, the store's, or those `also_read`."""
    return Outputs(force, chain(also_read, _files_of(corpus, store)))


def outputs_for_pool(pool: Pool, force: bool, *also_read: str | Path) -> Outputs:
    files = (_files_of(member.corpus, member.store) for member in pool.members)
    return Outputs(force, chain(also_read, *files))


def _files_of(corpus: Corpus, store: Store) -> Iterator[Path | None]:
    """A generator, since they are needed only if an output's path exists already."""
    yield corpus.manifest
    yield corpus.folder / "booklens.toml"
    for record in corpus:
        yield from (*record.source.files, record.source.cover)
    yield from store.folder.glob("*.h5")
    yield from store.folder.glob("fitted/*.h5")
