"""A corpus without a manifest: every book file under a folder."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from booklens.corpus.record import Record, plain_id, plain_name
from booklens.errors import CorpusError, counted
from booklens.reading.covers import by_stem
from booklens.reading.listing import listings
from booklens.reading.source import Source

_LABEL_FOLDERS = {"success": 1, "failure": 0, "unlabelled": None, "unlabeled": None}
# Corpora from before these were read may keep such an original for each book's text.
_ORIGINALS = (".odt", ".rtf", ".xml", ".tei")

Skipped = dict[Path, str]
"""Files that may be books and are not read, with why and what to do."""


def book_files(root: Path) -> tuple[list[Source], Skipped]:
    """Every book under a folder. A store may be there too: its files have no book's suffix."""
    texts, covers, skipped = [], [], Skipped()
    for listing in listings(root):
        pictures = by_stem(listing.pictures)
        texts += [Source(path, pictures.get(path.stem)) for path in listing.texts]
        taken = {path.stem for path in [*listing.texts, *listing.unread]}
        covers += [Source(pictures[stem], pictures[stem]) for stem in sorted({*pictures} - taken)]
        skipped |= listing.unread
    if _are_filed(root, covers) and not _are_filed(root, texts):
        return [*texts, *covers], skipped
    return covers if not texts and len(covers) > len(skipped) else texts, skipped


def _are_filed(root: Path, sources: Sequence[Source]) -> bool:
    """Whether any lies in a label's folder."""
    return any(_label_place(_folders(root, source)) is not None for source in sources)


def read_folder(root: Path) -> tuple[list[Record], Skipped]:
    """The books under `root`. `<genre>/<success|failure>/<file>` gives genres and labels."""
    records: dict[str, Record] = {}
    clashes = []
    sources, skipped = book_files(root)
    for source in sorted(sources, key=_is_original):
        genre, label = _filed_under(_folders(root, source))
        record = Record(plain_id(source.name), source, genre, label=label)
        if (first := records.setdefault(record.id, record).source) is source:
            continue
        if _is_original(source) and not _is_original(first):
            skipped[source.path] = f"{source.path} has the id of {first.path}, which is read."
        else:
            clashes.append(f"{record.id!r}: {first.path} and {source.path}")
    if clashes:
        remedy = f"Books under {root} share an id. Rename them, or list the books in a books.csv:"
        raise CorpusError("\n  ".join([remedy, *clashes]))
    _check_no_stray_folder(root, records.values())
    return list(records.values()), skipped


def _is_original(source: Source) -> bool:
    return source.path.suffix.lower() in _ORIGINALS


def _folders(root: Path, source: Source) -> tuple[str, ...]:
    return source.path.relative_to(root).parent.parts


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
        folders = _folders(root, record.source)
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
