"""A corpus, however it is laid out."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from booklens.corpus.folders import read_folder
from booklens.corpus.manifest import read_manifest
from booklens.corpus.record import Record
from booklens.corpus.split import DrawnTests, Surveyor
from booklens.corpus.study import read_study
from booklens.corpus.survey import Survey, surveys_of
from booklens.errors import CorpusError, UsageError

if TYPE_CHECKING:
    import pandas as pd

MANIFEST_SUFFIXES = (".csv", ".tsv", ".xlsx")
_HOW_TO_START = (
    "A corpus is a folder of books, with or without a manifest named books.csv; "
    "'booklens demo' makes one to try."
)


def manifest_in(folder: Path) -> Path | None:
    names = [f"books{suffix}" for suffix in MANIFEST_SUFFIXES]
    found = sorted(path for path in folder.iterdir() if path.name.lower() in names)
    if len(found) > 1:
        both = " and ".join(path.name for path in found)
        raise CorpusError(f"{folder} has both {both}. Give the path of the one to use.")
    return found[0] if found else None


class Corpus:
    """The books of a folder or a manifest, with their genres, ratings and labels.

    `columns` maps our column names to the manifest's own, as in `{"path": "Filename"}`. Its
    `records` have an `id`, a `genre`, a `rating`, a `label`, `is_test`, and a `source` to `open()`.
    If no row is marked `test`, the first use of `is_test` reads the books, to group them.
    """

    def __init__(self, path: str | Path = ".", columns: Mapping[str, str] | None = None) -> None:
        self.path = Path(path)
        if not self.path.exists():
            raise UsageError(f"There is no corpus at {self.path}. {_HOW_TO_START}")
        self.folder = self.path if self.path.is_dir() else self.path.parent
        self.study = read_study(self.folder)
        self.columns = {**self.study.columns, **(columns or {})}
        manifest = self._manifest()
        records = read_manifest(manifest, self.columns) if manifest else read_folder(self.folder)
        if not records:
            raise UsageError(f"There are no books in {self.path.resolve()}. {_HOW_TO_START}")
        self._rows = {record.id: row for row, record in enumerate(records)}
        # By id, so that no result depends on the order of rows or on where a label put a file.
        self.records = self._whole = sorted(records, key=lambda record: record.id)
        self._divide(None, surveys_of)

    def _divide(self, group_by: str | None, surveyor: Surveyor) -> None:
        self.group_by = group_by or self.study.group_by
        self._surveyor, self._surveys = surveyor, dict[str, Survey]()
        drawn = DrawnTests(self._whole, self.group_by, self.surveys)
        self.records = [replace(record, drawn=drawn) for record in self.records]

    def divided(self, group_by: str | None, surveyor: Surveyor) -> Self:
        """The same corpus, with its test books drawn by this grouping, from these surveys."""
        corpus = copy.copy(self)
        corpus._divide(group_by, surveyor)
        return corpus

    def surveys(self, records: Sequence[Record]) -> list[Survey]:
        """Of some of its books. Each is made only once."""
        if lacking := [record for record in records if record.id not in self._surveys]:
            self._surveys.update(zip((r.id for r in lacking), self._surveyor(lacking), strict=True))
        return [self._surveys[record.id] for record in records]

    def _manifest(self) -> Path | None:
        if not self.path.is_dir():
            if self.path.suffix.lower() not in MANIFEST_SUFFIXES:
                raise UsageError(f"{self.path} is no .csv, .tsv or .xlsx manifest. {_HOW_TO_START}")
            return self.path
        return manifest_in(self.path)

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
        corpus.records = [record.absolute() for record in self.records]
        corpus._whole = [record.absolute() for record in self._whole]
        return corpus

    @property
    def command_words(self) -> list[str] | None:
        """The arguments that name this corpus on the command line. A DataFrame's has None."""
        words = [] if self.path == Path() else [str(self.path)]
        for column, header in self.columns.items():
            words += ["--column", f"{column}={header}"]
        return words

    def to_frame(self) -> "pd.DataFrame":
        """The books by id: their path, title, author, genre, rating, label and is_test."""
        import pandas as pd

        rows = [
            {"path": str(r.source.path), "title": r.source.title, "author": r.source.author}
            | {name: getattr(r, name) for name in ("id", "genre", "rating", "label", "is_test")}
            for r in self.records
        ]
        return pd.DataFrame(rows).set_index("id")

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records)

    def __len__(self) -> int:
        return len(self.records)

    def __repr__(self) -> str:
        return f"Corpus({str(self.path)!r}, {len(self)} books)"
