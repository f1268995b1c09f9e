"""One corpus or several, each with its own store, as one list of books."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from booklens.corpus.columns import Columns
from booklens.corpus.corpus import Corpus
from booklens.corpus.record import Record
from booklens.corpus.study import Study
from booklens.corpus.survey import Survey
from booklens.errors import CorpusError, UsageError
from booklens.extraction.surveys import surveys
from booklens.progress import notes
from booklens.splits.groups import Grouping
from booklens.store.store import Store

CORPUS_COLUMN = "corpus"


@dataclass(frozen=True)
class Member:
    name: str
    corpus: Corpus
    store: Store


@dataclass(frozen=True)
class Pool:
    """The first corpus leads: its booklens.toml and its modalities' options hold for all.

    With several corpora a book's id is "corpus/id", and a column `corpus` has the corpus's name.
    """

    members: Sequence[Member]

    @classmethod
    def of(cls, *pairs: tuple[Corpus, Store]) -> Pool:
        names = _names([corpus for corpus, _ in pairs])
        return cls([Member(name, *pair) for name, pair in zip(names, pairs, strict=True)])

    @property
    def first(self) -> Member:
        return self.members[0]

    @property
    def study(self) -> Study:
        return self.first.corpus.study

    @property
    def is_pooled(self) -> bool:
        return len(self.members) > 1

    def divided(self, grouping: Grouping) -> Pool:
        """With each corpus's test books drawn by this grouping."""

        def own(member: Member) -> Corpus:
            has_column = grouping.column in {"genre", *member.corpus.records[0].columns}
            asked = grouping if has_column else replace(grouping, column=None)
            return member.corpus.divided(asked, partial(surveys, member.store))

        return Pool([replace(member, corpus=own(member)) for member in self.members])

    @cached_property
    def records(self) -> list[Record]:
        """One corpus after another."""
        if not self.is_pooled:
            return self.first.corpus.records
        pairs = [(member, record) for member in self.members for record in member.corpus]
        rows, tests = _PooledColumns.joined(self.members).rows(), _Tests(self._own.__getitem__)
        return [
            replace(record, id=f"{member.name}/{record.id}", columns=row, drawn=tests)
            for (member, record), row in zip(pairs, rows, strict=True)
        ]

    @cached_property
    def _own(self) -> dict[str, Record]:
        return {f"{each.name}/{r.id}": r for each in self.members for r in each.corpus}

    def parts(self, records: Sequence[Record]) -> Iterator[tuple[Member, list[Record]]]:
        """Books in the pool's order, by corpus, as each corpus has them."""
        if not self.is_pooled:
            yield self.first, list(records)
            return
        for member in self.members:
            if own := [self._own[r.id] for r in records if r.columns[CORPUS_COLUMN] == member.name]:
                yield member, own

    def surveys(self, records: Sequence[Record]) -> list[Survey]:
        return [each for member, own in self.parts(records) for each in member.corpus.surveys(own)]


@dataclass(frozen=True)
class _Tests:
    """The ids of the test books, which each corpus draws for itself when it is first asked."""

    own: Callable[[str], Record]

    def __contains__(self, book_id: object) -> bool:
        return self.own(str(book_id)).is_test


def _names(corpora: Sequence[Corpus]) -> list[str]:
    """The folders' names, or as much more of each path as tells them apart."""
    paths = [(corpus.manifest or corpus.folder / "books").resolve() for corpus in corpora]
    files = [path for path, corpus in zip(paths, corpora, strict=True) if not corpus.is_frame]
    if twice := [path for path in files if files.count(path) > 1]:
        raise UsageError(f"The corpus at {twice[0].parent} is given twice.")
    for depth in (1, 2, 3):
        names = [
            "-".join([*path.parent.parts[1:], *[path.stem] * (path.stem != "books")][-depth:])
            for path in paths
        ]
        if len({name.casefold() for name in names}) == len(names):
            return names
    return [f"corpus-{number}" for number in range(1, len(paths) + 1)]


@dataclass
class _PooledColumns(Columns):
    """Each manifest still parses its own numbers and dates, which may be in another style."""

    manifests: Sequence[Columns] = field(default_factory=list)

    @classmethod
    def joined(cls, members: Sequence[Member]) -> _PooledColumns:
        manifests = [Columns.of(member.corpus.records) for member in members]
        names = dict.fromkeys(name for each in manifests for name in each.cells)
        if CORPUS_COLUMN in names:
            notes.warning(f"The column {CORPUS_COLUMN!r} now holds the pooled corpora's names.")
        records = [record for member in members for record in member.corpus]
        cells = {
            name: [r.columns.get(name, r.genre if name == "genre" else "") for r in records]
            for name in names
        }
        cells[CORPUS_COLUMN] = [member.name for member in members for _ in member.corpus]
        roles = {name: role for each in manifests[::-1] for name, role in each.roles.items()}
        return cls(cells, roles, manifests=manifests)

    def numbers(self, name: str) -> dict[str, float]:
        return self._merged(name, Columns.numbers)

    def quantities(self, name: str) -> dict[str, float]:
        return self._merged(name, Columns.quantities)

    def _merged(
        self, name: str, parse: Callable[[Columns, str], dict[str, float]]
    ) -> dict[str, float]:
        merged: dict[str, float] = {}
        for manifest in self.manifests if name != CORPUS_COLUMN else ():
            for cell, value in (parse(manifest, name) if name in manifest.cells else {}).items():
                if merged.setdefault(cell, value) != value:
                    raise CorpusError(
                        f"In the column {name!r}, {cell!r} is {merged[cell]:g} in one corpus and "
                        f"{value:g} in another. Write their numbers and dates in one style."
                    )
        return merged
