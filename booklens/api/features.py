"""Features as tables: from files or strings in one call, or from a store into a file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from booklens.api.arguments import CorpusLike, corpus_and_store
from booklens.api.destinations import outputs_for
from booklens.api.table_files import SPARSE_SUFFIXES, claim_table, frame_of, write_table
from booklens.corpus.corpus import Corpus
from booklens.errors import UsageError, counted
from booklens.extraction import in_memory
from booklens.extraction.lazy_books import LazyBooks
from booklens.extraction.tabulating import Block, tabulated
from booklens.loading.names import Names
from booklens.loading.options import Options, modalities_to_extract
from booklens.loading.stored_inputs import stored_inputs
from booklens.plugin.features import Feature, Vector
from booklens.plugin.modality import Modality
from booklens.plugin.registry import registry
from booklens.progress import notes
from booklens.reading.source import Source
from booklens.text.book import Book

if TYPE_CHECKING:
    import pandas as pd

_COUNTS_IN_A_TABLE = 1_000


def features(
    books: in_memory.BookLike | Iterable[in_memory.BookLike] | Corpus,
    plugins: Names | None = None,
    *,
    options: Options | None = None,
    top: int = _COUNTS_IN_A_TABLE,
) -> pd.DataFrame:
    """A row for each book and a column "modality:feature" for each feature. Nothing is stored.

    Args:
        books: files, texts as strings or `Book`s; or a folder, or a `Corpus`.
        plugins: by default every modality that gives a vector from the text with no download.
        top: how many of a counting modality's features, those that most books have.

    Values are raw: counts are not weighted, and a sequence gives its means. Word vectors and the
    like are learned from these very books.
    """
    _check_top(top)
    if is_default := plugins is None:
        plugins = [name for name in registry().modalities.offers if _may_be_plain(name)]
    modalities, opened = modalities_to_extract(plugins, options), _lazy_books(books)
    extractors = in_memory.extractors_of(*in_memory.prepared(modalities, opened))
    values = in_memory.values_of(extractors, opened)
    if is_default:
        values = {name: each for name, each in values.items() if _are_vectors(each)}
    blocks = {name: tabulated(values[name], opened, extractors[name], top) for name in values}
    _note_left_out(blocks, "top=")
    return frame_of(opened.ids, blocks)


def _lazy_books(books: in_memory.BookLike | Iterable[in_memory.BookLike] | Corpus) -> LazyBooks:
    if isinstance(books, str | Path) and books and os.path.isdir(books):  # noqa: PTH112 - it may be a text
        books = Corpus(books)
    if isinstance(books, Corpus):
        return LazyBooks.of_sources({record.id: record.source for record in books})
    return in_memory.lazy_books([books] if isinstance(books, str | Path | Book | Source) else books)


def _may_be_plain(name: str) -> bool:
    """Where `extract` has no annotation, only its values tell its kind."""
    modality: Modality = registry().modalities[name]
    is_light = not (modality.resources() or modality.corpus_fit())
    return is_light and modality.kind in ("vector", "any") and "text" in modality.reads


def _are_vectors(values: Iterable[Feature | None]) -> bool:
    return all(value is None or isinstance(value, Vector) for value in values)


def export(
    corpus: CorpusLike = ".",
    plugins: Names | None = None,
    *,
    out: str | Path,
    store: str | Path | None = None,
    top: int | None = None,
    force: bool = False,
) -> list[Path]:
    """Write stored features to a file, with their names and the books' ids. Gives its files.

    Args:
        plugins: by default all that the store holds.
        out: a `.csv` or `.parquet` table, or a sparse `.npz` or `.mtx` matrix.
        top: as in `features`. By default 1,000 in a table, and all in a sparse matrix.
        force: replace a file that is not booklens's own unchanged output.
    """
    _check_top(top)
    corpus, found = corpus_and_store(corpus, store)
    outputs = outputs_for(corpus, found, force)
    files = claim_table(outputs, path := Path(out))
    stored = stored_inputs(corpus, found, corpus.records, plugins)
    top = top or (None if path.suffix.lower() in SPARSE_SUFFIXES else _COUNTS_IN_A_TABLE)
    blocks = {}
    for name, recipe in stored.recipes.items():
        opened = LazyBooks.of_sources({r.id: r.source for r in corpus}, recipe.max_sentences)
        extract = recipe.extractor(partial(recipe.read_fit, found))
        blocks[name] = tabulated(stored.features.values(recipe), opened, extract, top)
    _note_left_out(blocks, "--top")
    with outputs.writing() as draft:
        write_table(draft, files, [record.id for record in corpus], blocks)
    return files


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise UsageError(f"top must be at least 1, not {top}.")


def _note_left_out(blocks: Mapping[str, Block], argument: str) -> None:
    for name, block in blocks.items():
        if block.left_out:
            rest = counted(block.left_out, "rarer one")
            notes.warning(f"{name}: {len(block.names):,} features, without {rest}. See {argument}.")
