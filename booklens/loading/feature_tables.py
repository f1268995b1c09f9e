"""Building a table of features: from books in memory, or from a corpus's store."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from booklens.corpus.corpus import Corpus
from booklens.corpus.metadata import metadata_of
from booklens.errors import UsageError, some
from booklens.extraction import in_memory
from booklens.extraction.feature_table import FeatureTable
from booklens.extraction.lazy_books import LazyBooks
from booklens.extraction.tabulating import tabulated
from booklens.fusion.metadata_names import is_metadata
from booklens.loading.names import Names
from booklens.loading.options import Options, check_can_read, modalities_to_extract
from booklens.loading.stored_inputs import stored_inputs
from booklens.plugin.features import Feature, Vector
from booklens.plugin.registry import registry
from booklens.progress import notes
from booklens.reading.source import Source
from booklens.store.store import Store
from booklens.text.book import Book


def extracted_table(
    books: Any, plugins: Names | None, options: Options | None, top: int
) -> FeatureTable:
    """Extract in this process. The default is the vectors that need no download and no fit."""
    _check_top(top)
    if is_default := plugins is None:
        plugins = [name for name in registry().modalities.offers if _may_be_plain_vector(name)]
    modalities, corpus = modalities_to_extract(plugins, options), _as_corpus(books)
    if corpus:
        check_can_read(modalities, corpus)
        opened = LazyBooks.of_sources({record.id: record.source for record in corpus})
    else:
        is_one = isinstance(books, str | Path | Book | Source)
        opened = in_memory.lazy_books([books] if is_one else books)

    def is_wanted(row: int, name: str) -> bool:
        return not corpus or corpus.records[row].source.has(modalities[name].reads)

    extractors = in_memory.extractors_of(*in_memory.prepared(modalities, opened))
    found = in_memory.values_of(extractors, opened, is_wanted)
    for name, values in found.items():
        modality = modalities[name]
        rows = (at for at, value in enumerate(values) if value is None and is_wanted(at, name))
        if ids := [opened.ids[at] for at in rows if not modality.holds_for(opened[at])]:
            only = ", ".join(modality.languages)
            notes.warning(f"No {name} for {some(ids)}: it holds only for the language {only}.")
    blocks = {
        name: tabulated(values, opened, extractors[name], top)
        for name, values in found.items()
        if not is_default or _are_vectors(values)
    }
    table = FeatureTable(opened.ids, blocks)
    table.note_left_out("top=")
    return table


def stored_table(
    corpus: Corpus,
    store: Store,
    plugins: Names | None,
    top: int | None,
    metadata: str | Iterable[str] | None,
) -> FeatureTable:
    """The store's features, beside the manifest's columns that `metadata` names."""
    _check_top(top)
    wanted = metadata.split(",") if isinstance(metadata, str) else metadata or ()
    columns = metadata_of(corpus.records, filter(str.strip, wanted))
    stored = stored_inputs(corpus, store, corpus.records, plugins)
    if columns_asked := [name for name in stored.inputs if is_metadata(name) and plugins]:
        raise UsageError(
            f"{columns_asked[0]} is no modality. --metadata exports a manifest's columns."
        )
    sources, blocks = {record.id: record.source for record in corpus}, {}
    for name, recipe in stored.recipes.items():
        books = LazyBooks.of_sources(sources, recipe.max_sentences)
        extractor = recipe.extractor(partial(recipe.read_fit, store))
        blocks[name] = tabulated(stored.features.values(recipe), books, extractor, top)
    table = FeatureTable(list(sources), blocks, columns)
    table.note_left_out("--top")
    return table


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise UsageError(f"top must be at least 1, not {top}.")


def _as_corpus(books: Any) -> Corpus | None:
    is_folder = isinstance(books, str | Path) and books and os.path.isdir(books)  # noqa: PTH112 - it may be a text
    if isinstance(books, Corpus):
        return books
    return Corpus(books) if is_folder or hasattr(books, "columns") else None


def _may_be_plain_vector(name: str) -> bool:
    """Where `extract` has no annotation, only its values tell its kind."""
    modality = registry().modalities[name]
    needs_option = any(option.is_required for option in modality.declared_options().values())
    is_light = not (needs_option or modality.resources() or modality.corpus_fit())
    return is_light and modality.kind in ("vector", "any") and "text" in modality.reads


def _are_vectors(values: Iterable[Feature | None]) -> bool:
    return all(value is None or isinstance(value, Vector) for value in values)
