"""A corpus, however it is laid out."""

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from booklens.corpus.folders import Skipped, read_folder
from booklens.corpus.frames import sheet_of
from booklens.corpus.manifest import read_manifest, records_of
from booklens.corpus.metadata import has_texts, metadata_of
from booklens.corpus.record import Record, plain_name
from booklens.corpus.split import DrawnTests, Surveyor
from booklens.corpus.study import read_study
from booklens.corpus.survey import Survey, surveys_of
from booklens.errors import CorpusError, UsageError, counted, some
from booklens.progress import notes
from booklens.splits.groups import Grouping

if TYPE_CHECKING:
    import pandas as pd

MANIFEST_SUFFIXES = (".csv", ".tsv", ".xlsx")
_MOST_NAMED = 20
_HOW_TO_START = (
    "A corpus is a folder of books, with or without a manifest named books.csv; "
    "'booklens demo' makes one to try."
)


def manifest_in(folder: Path) -> Path | None:
    """The folder's books.csv, books.tsv or books.xlsx, if it has one."""
    names = [f"books{suffix}" for suffix in MANIFEST_SUFFIXES]
    found = sorted(path for path in folder.iterdir() if path.name.lower() in names)
    if len(found) > 1:
        both = " and ".join(path.name for path in found)
        raise CorpusError(f"{folder} has both {both}. Give the path of the one to use.")
    return found[0] if found else None


def _manifest_at(path: Path) -> Path | None:
    if path.is_dir():
        return manifest_in(path)
    if path.suffix.lower() not in MANIFEST_SUFFIXES:
        raise UsageError(f"{path} is no .csv, .tsv or .xlsx manifest. {_HOW_TO_START}")
    return path


class Corpus:
    """The books of a folder, a manifest or a DataFrame, with their genres, ratings and labels.

    Args:
        path: a folder, a manifest, or a pandas DataFrame, which is read as a manifest is. A
            DataFrame may have the books themselves in a column `text`, in place of `path`.
            A book may have a `cover` and no text.
        columns: the manifest's own names for our columns, as in `{"path": "Filename"}`.
        folder: for a DataFrame, where its relative paths start, and where its `booklens.toml`
            and its store are. By default the current folder.

    Attributes:
        records: the books, sorted by id. Each has an `id`, a `genre`, a `rating`, a `label`,
            `is_test`, and a `source` to `open()`.
        manifest: the file that lists the books, or None.
        is_frame: whether it was made from a DataFrame. Its `path` is then its `folder`.
        study: the settings in the folder's `booklens.toml`.
        skipped: in a folder without a manifest, the files that may be books and are not read, such
            as a `.doc`, with how to export each.
        group_by: what stays together when test books are drawn; None for the authors.

    If no row is marked `test`, the first use of `is_test` reads the books, to group them.
    """

    def __init__(
        self,
        path: "str | Path | pd.DataFrame" = ".",
        columns: Mapping[str, str] | None = None,
        *,
        folder: str | Path | None = None,
    ) -> None:
        self.skipped: Skipped = {}
        if isinstance(path, str | os.PathLike):
            if folder is not None:
                raise UsageError("folder= is for a DataFrame. A manifest's folder is its own.")
            records = self._read_path(Path(path), columns or {})
        else:
            records = self._read_frame(path, columns or {}, Path(folder or "."))
        advice = some(self.skipped.values(), _MOST_NAMED, "\n  ")
        if not records:
            place = "the DataFrame" if self.is_frame else self.path.resolve()
            remedy = f" that booklens can read:\n  {advice}" if advice else f". {_HOW_TO_START}"
            raise UsageError(f"There are no books in {place}{remedy}")
        if advice:
            notes.warning(f"Going on without {counted(len(self.skipped), 'file')}:\n  {advice}")
        self._rows = {record.id: row for row, record in enumerate(records)}
        # Sorted, so that no result depends on the order of rows or on a book's label folder.
        self.records = self._whole = sorted(records, key=lambda record: record.id)
        self._divide(None, surveys_of)

    def _read_path(self, path: Path, columns: Mapping[str, str]) -> list[Record]:
        if not path.exists():
            raise UsageError(f"There is no corpus at {path}. {_HOW_TO_START}")
        self.path, self.folder = path, path if path.is_dir() else path.parent
        self.manifest, self.is_frame = _manifest_at(path), False
        self.study = read_study(self.folder)
        self.columns = {**self.study.columns, **columns}
        if self.manifest:
            return read_manifest(self.manifest, self.columns)
        records, self.skipped = read_folder(path)
        return records

    def _read_frame(self, frame: object, columns: Mapping[str, str], folder: Path) -> list[Record]:
        if not folder.is_dir():
            raise UsageError(f"There is no folder {folder}.")
        self.path = self.folder = folder
        self.manifest, self.is_frame = None, True
        self.study = read_study(folder)
        sheet = sheet_of(frame, folder)
        # A header may be a number. And `to_frame` has already renamed the study's columns.
        given = {role: "" if header is None else str(header) for role, header in columns.items()}
        headers = set(map(plain_name, sheet.header))
        self.columns = {
            role: header
            for role, header in self.study.columns.items()
            if role not in headers or plain_name(header) in headers or not header
        } | given
        return records_of(sheet, self.columns)

    def _divide(self, group_by: Grouping | str | None, surveyor: Surveyor) -> None:
        self.group_by = group_by or self.study.group_by
        self._surveyor, self._surveys = surveyor, dict[str, Survey]()
        drawn = DrawnTests(self._whole, self.group_by, self.surveys)
        self.records = [replace(record, drawn=drawn) for record in self.records]

    def divided(self, group_by: Grouping | str | None, surveyor: Surveyor) -> Self:
        """The same corpus, with its test books drawn by `group_by`. `surveyor` gives surveys."""
        corpus = copy.copy(self)
        corpus._divide(group_by, surveyor)
        return corpus

    def surveys(self, records: Sequence[Record]) -> list[Survey]:
        """The author and a sketch of the text of each of these books, cached."""
        if lacking := [record for record in records if record.id not in self._surveys]:
            self._surveys.update(zip((r.id for r in lacking), self._surveyor(lacking), strict=True))
        return [self._surveys[record.id] for record in records]

    def as_listed(self) -> list[Record]:
        """The records in the order of the manifest's rows."""
        return sorted(self.records, key=lambda record: self._rows[record.id])

    def only(self, ids: Iterable[str]) -> Self:
        """The same corpus, with just these books."""
        part, kept = copy.copy(self), set(ids)
        part.records = [record for record in self.records if record.id in kept]
        return part

    def absolute(self) -> Self:
        """The same corpus with absolute paths, for a worker in another folder."""
        corpus = copy.copy(self)
        corpus.path, corpus.folder = self.path.absolute(), self.folder.absolute()
        corpus.manifest = self.manifest and self.manifest.absolute()
        corpus.records = [record.absolute() for record in self.records]
        corpus._whole = [record.absolute() for record in self._whole]
        return corpus

    @property
    def command_words(self) -> list[str] | None:
        """The arguments that name this corpus on the command line. None for a DataFrame."""
        if self.is_frame:
            return None
        words = [] if self.path == Path() else [str(self.path)]
        for column, header in self.columns.items():
            words += ["--column", f"{column}={header}"]
        return words

    def to_frame(self) -> "pd.DataFrame":
        """The books by id: path, title, author, genre, rating, label, is_test and other columns.

        `Corpus(frame)` gives the same books again, with the same test books.
        """
        import pandas as pd

        ids = pd.Index([record.id for record in self.records], name="id")
        wanted = ["text", "all"] if has_texts(self.records) else ["all"]
        return pd.DataFrame(metadata_of(self.records, wanted), ids)

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records)

    def __len__(self) -> int:
        return len(self.records)

    def __repr__(self) -> str:
        return (
            f"Corpus({'a DataFrame' if self.is_frame else repr(str(self.path))}, {len(self)} books)"
        )
