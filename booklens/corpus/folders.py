"""A corpus without a manifest: every book file under a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from booklens.corpus.record import Record, plain_id, plain_name
from booklens.errors import CorpusError
from booklens.files import is_our_page
from booklens.reading.covers import covers_in
from booklens.reading.source import Source, is_book

_LABEL_FOLDERS = {"success": 1, "failure": 0}
_LEFT_BY_PROGRAMS = (".", "~$", "__MACOSX")


def book_files(root: Path) -> Iterator[Source]:
    for folder, subfolders, names in os.walk(root):
        if ".locks" in subfolders:  # a store, whatever it is called
            subfolders.clear()
            continue
        subfolders[:] = sorted(s for s in subfolders if not s.startswith(_LEFT_BY_PROGRAMS))
        covers = covers_in(Path(folder))
        for path in (Path(folder, name) for name in sorted(names)):
            if (
                is_book(path)
                and not path.name.startswith(_LEFT_BY_PROGRAMS)
                and not _is_no_book(path)
            ):
                yield Source(path, covers.get(path.stem))


def _is_no_book(path: Path) -> bool:
    """The folder's own read-me, or a page that booklens wrote."""
    return path.stem.lower() == "readme" or is_our_page(path)


def read_folder(root: Path) -> list[Record]:
    """The books under `root`. `<genre>/<success|failure>/<file>` gives genres and labels."""
    records: dict[str, Record] = {}
    clashes = []
    for source in book_files(root):
        folders = ["", "", *map(plain_name, source.path.relative_to(root).parent.parts)]
        label = _LABEL_FOLDERS.get(folders[-1])
        genre = "" if label is None else folders[-2]
        record = Record(plain_id(source.path.stem), source, genre, label=label)
        if (first := records.setdefault(record.id, record)) is not record:
            clashes.append(f"{record.id!r}: {first.source.path} and {source.path}")
    if clashes:
        remedy = f"Books under {root} share an id. Rename them, or list the books in a books.csv:"
        raise CorpusError("\n  ".join([remedy, *clashes]))
    return list(records.values())
