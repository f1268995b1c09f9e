"""A folder with one HDF5 file a book, and the state fitted on the corpus."""

import json
import re
from collections.abc import Container, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from booklens.files import digest, replacing
from booklens.plugin.encoder import State
from booklens.plugin.features import Feature
from booklens.store import hdf5
from booklens.store.books import BookFile
from booklens.store.datasets import Entry
from booklens.store.states import read_state, write_state

_LONGEST_NAME = 80
_UNSAFE = re.compile(r"[^A-Za-z0-9_+.-]|^\.|\.$")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_FIT_REMEDY = "Run 'booklens extract' again with the same --plugins."


@dataclass(frozen=True)
class Store:
    folder: Path

    def path(self, book_id: str) -> Path:
        """The book's file: named by its id where that is safe on every file system."""
        name = _UNSAFE.sub("_", book_id)[:_LONGEST_NAME]
        name = f"_{name}" if _WINDOWS_DEVICE.match(name) else name
        if name != book_id or name != name.lower():
            name += "~" + digest(book_id.encode(errors="surrogatepass"))[:12]
        return self.folder / f"{name}.h5"

    def file(self, book_id: str) -> BookFile:
        return BookFile(self.path(book_id))

    def files(self) -> list[BookFile]:
        """Every `.h5` file in the folder, including those that booklens did not write."""
        return [BookFile(path) for path in sorted(self.folder.glob("*.h5"))]

    def read(
        self, book_id: str, names: Container[str] | None = None, with_values: bool = True
    ) -> dict[str, Entry]:
        """The book's modalities, or those among `names`, with one opening of its file."""
        return self.file(book_id).read(names, with_values)

    def value(self, book_id: str, name: str, kind: str, checksum: str) -> Feature | None:
        """Read a value without its attributes, which take longer to read than the value."""
        return self.file(book_id).value(name, kind, checksum)

    def write(
        self, book_id: str, entries: Mapping[str, Entry], about: Mapping[str, Any] | None = None
    ) -> None:
        """Add or replace modalities. The write is atomic, and under the file's lock."""
        with self._lock(self.path(book_id)):
            self.file(book_id).update(book_id, entries, about or {})

    def remove(self, file: BookFile) -> None:
        with self._lock(file.path):
            file.path.unlink(missing_ok=True)

    @contextmanager
    def _lock(self, path: Path) -> Iterator[None]:
        # Books share a few lock files, since removing one safely is not possible everywhere.
        name = digest(path.name.encode())[:2] if path.parent == self.folder else path.stem
        locks = self.folder / ".locks"
        locks.mkdir(parents=True, exist_ok=True)
        with FileLock(locks / name):
            yield

    def sweep(self) -> None:
        """Remove the temporary files of killed writers. It waits for a running writer's lock."""
        for draft in [*self.folder.glob(".*.h5.draft"), *self.folder.glob("fitted/.*.h5.draft")]:
            with self._lock(draft.with_name(draft.name[1:].removesuffix(".draft"))):
                draft.unlink(missing_ok=True)

    def note_skipped(self, name: str) -> None:
        """Record a requested modality that applies to no book."""
        (self.folder / "skipped").mkdir(parents=True, exist_ok=True)
        (self.folder / "skipped" / name).touch()

    def skipped(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("skipped/[!.]*"))

    def memos(self, subject: str) -> list[str]:
        return sorted(path.stem for path in self.folder.glob(f"{subject}/[!.]*.json"))

    def memo(self, subject: str, name: str) -> dict[str, Any]:
        """Optional JSON metadata beside the features. Empty if it is missing or damaged."""
        with suppress(FileNotFoundError, ValueError):
            return dict(json.loads((self.folder / subject / f"{name}.json").read_bytes()))
        return {}

    def keep_memo(self, subject: str, name: str, memo: Mapping[str, Any]) -> None:
        path = self.folder / subject / f"{name}.json"
        with suppress(OSError), self._lock(self.folder / subject / subject):  # it may be read-only
            path.parent.mkdir(exist_ok=True)
            with replacing(path, locked=True) as draft:
                draft.write_bytes(json.dumps(memo).encode())

    def fit_keys(self, beginning: str) -> list[str]:
        names = (path.stem for path in self.folder.glob("fitted/*.h5"))
        return sorted(name for name in names if name.startswith(beginning))

    def _fit_path(self, key: str) -> Path:
        return self.folder / "fitted" / f"{key}.h5"

    def fit_digest(self, key: str) -> str | None:
        """The digest of a corpus fit's content, or None if there is no such fit."""
        if not self._fit_path(key).exists():
            return None
        with hdf5.reading(self._fit_path(key), "fit", _FIT_REMEDY) as file:
            return str(file.attrs["digest"])

    def read_fit(self, key: str) -> State:
        """A corpus fit: its `state`, and the ids of the `books` that it saw."""
        return read_state(self._fit_path(key), "fit", _FIT_REMEDY)

    def fitting(self, key: str) -> AbstractContextManager[None]:
        """Hold this while fitting and writing, so that a second extraction waits and reuses it."""
        return self._lock(self._fit_path(key))

    def write_fit(self, key: str, state: State, book_ids: list[str]) -> None:
        self._fit_path(key).parent.mkdir(parents=True, exist_ok=True)
        write_state(self._fit_path(key), "fit", {"books": book_ids, "state": state}, locked=True)
