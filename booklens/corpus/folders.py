"""A corpus without a manifest: every book file under a folder."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from booklens.corpus.record import Record, plain_id, plain_name
from booklens.errors import CorpusError, counted
from booklens.files import is_our_page
from booklens.reading.covers import covers_in
from booklens.reading.source import Source, is_book

DEFAULT_STORE = "booklens-store"
_LABEL_FOLDERS = {"success": 1, "failure": 0, "unlabelled": None, "unlabeled": None}
_LEFT_BY_PROGRAMS = (".", "~$", "__MACOSX", DEFAULT_STORE)


def book_files(root: Path) -> Iterator[Source]:
    """Every book under a folder. A store may be there too: its files have no book's suffix."""
    for folder, subfolders, names in os.walk(root):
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
        genre, label = _filed_under(source.path.relative_to(root).parent.parts)
        record = Record(plain_id(source.path.stem), source, genre, label=label)
        if (first := records.setdefault(record.id, record)) is not record:
            clashes.append(f"{record.id!r}: {first.source.path} and {source.path}")
    if clashes:
        remedy = f"Books under {root} share an id. Rename them, or list the books in a books.csv:"
        raise CorpusError("\n  ".join([remedy, *clashes]))
    _check_no_stray_folder(root, records.values())
    return list(records.values())


def _label_place(folders: tuple[str, ...]) -> int | None:
    """Which of a book's folders gives its label: the innermost that has a label's name."""
    places = (at for at, name in enumerate(folders) if plain_name(name) in _LABEL_FOLDERS)
    return max(places, default=None)


def _filed_under(folders: tuple[str, ...]) -> tuple[str, int | None]:
    """A book's genre and label."""
    if (at := _label_place(folders)) is None:
        return "", None
    return plain_name(folders[at - 1]) if at else "", _LABEL_FOLDERS[plain_name(folders[at])]


def _check_no_stray_folder(root: Path, records: Collection[Record]) -> None:
    """Refuse other folders beside `success`: they may hold failures or unlabelled books."""
    labelling, unfiled = set(), []
    for record in records:
        folders = record.source.path.relative_to(root).parent.parts
        if (at := _label_place(folders)) is None:
            unfiled.append(folders)
        elif record.label is not None:
            labelling.add(folders[:at])
    misplaced = Counter(
        root.joinpath(*folders[: at + 1])
        for folders in unfiled
        for at in range(len(folders))
        if folders[:at] in labelling
    )
    if misplaced:
        remedy = (
            "These folders lie beside a 'success' or a 'failure' folder, and give their books no "
            "label. Move the books to 'success', 'failure' or 'unlabelled', or list them all in "
            "a books.csv:"
        )
        listed = (f"{folder}: {counted(books, 'book')}" for folder, books in misplaced.items())
        raise CorpusError("\n  ".join([remedy, *listed]))
