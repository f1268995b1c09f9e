"""Features as tables: from files or strings in one call, or from a store into a file."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from booklens.api.arguments import CorpusLike, corpus_and_store
from booklens.api.destinations import outputs_for
from booklens.corpus.corpus import Corpus
from booklens.extraction.feature_table import DEFAULT_TOP, claim_table, default_top
from booklens.extraction.in_memory import BookLike
from booklens.loading.feature_tables import extracted_table, stored_table
from booklens.loading.names import Names
from booklens.loading.options import Options

if TYPE_CHECKING:
    import pandas as pd


def features(
    books: BookLike | Iterable[BookLike] | Corpus | pd.DataFrame,
    plugins: Names | None = None,
    *,
    options: Options | None = None,
    top: int = DEFAULT_TOP,
) -> pd.DataFrame:
    """A row for each book and a column "modality:feature" for each feature. Nothing is stored.

    Args:
        books: files, texts as strings or `Book`s; or a folder, a `Corpus` or its DataFrame.
        plugins: by default every modality that gives a vector from the text with no download.
        top: how many features of counts to keep: those with the highest document frequency.

    Values are raw: counts are not weighted, and a sequence gives its means. Word vectors and the
    like are learned from these very books.
    """
    return extracted_table(books, plugins, options, top).to_frame()


def export(
    corpus: CorpusLike = ".",
    plugins: Names | None = None,
    *,
    out: str | Path,
    store: str | Path | None = None,
    top: int | None = None,
    metadata: str | Iterable[str] | None = None,
    force: bool = False,
) -> list[Path]:
    """Write stored features to a file, with their names and the books' ids. Gives its files.

    Args:
        plugins: by default all that the store holds.
        out: a `.csv` or `.parquet` table, or a sparse `.npz` or `.mtx` matrix.
        top: as in `features`. By default 1,000 in a table, and all in a sparse matrix.
        metadata: columns of the manifest to write too, such as "year,author", or "all".
        force: replace a file that is not booklens's own unchanged output.
    """
    corpus, found = corpus_and_store(corpus, store)
    outputs = outputs_for(corpus, found, force)
    files = claim_table(outputs, path := Path(out))
    top = default_top(path) if top is None else top
    table = stored_table(corpus, found, plugins, top, metadata)
    with outputs.writing() as draft:
        table.write(draft, files)
    return files
