"""One book's file: listing, reading, and updating it atomically."""

import shutil
from collections.abc import Container, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from booklens.errors import DamagedFileError, StoreError, UsageError, some
from booklens.files import replacing
from booklens.plugin.features import Feature
from booklens.store import hdf5, salvage
from booklens.store.datasets import (
    Entry,
    Metadata,
    is_entry,
    read_entry,
    read_metadata,
    read_value,
    write_entry,
)

_REMEDY = "Run 'booklens extract' with the same --plugins. It keeps whatever is sound."


@dataclass(frozen=True)
class Inventory:
    """What a book's file holds, without the values.

    Attributes:
        about: the file's own attributes.
        metadata: the metadata of each readable modality.
        damaged: the modalities that cannot be read, where the file itself can.
        fault: a message about the damage, if any.
        is_foreign: booklens did not write it as a book's file.
    """

    about: Mapping[str, Any] = field(default_factory=dict)
    metadata: Mapping[str, Metadata] = field(default_factory=dict)
    damaged: Sequence[str] = ()
    fault: str = ""
    is_foreign: bool = False

    @property
    def made_from(self) -> set[str]:
        return {meta.made_from for meta in self.metadata.values()} - {""}


def refuse_foreign(paths: Sequence[Path]) -> UsageError:
    remedy = (
        "Move it away: not even --force removes a folder."
        if any(path.is_dir() for path in paths)
        else "Move it away, name another --store, or replace it with 'booklens extract --force'."
    )
    others = f" So it is with {some(path.name for path in paths[1:])}." if paths[1:] else ""
    return UsageError(
        f"{paths[0]} is there already, and is no book's file of a store.{others} {remedy}"
    )


@dataclass(frozen=True)
class BookFile:
    """One book's HDF5 file. A missing file reads as empty."""

    path: Path

    def _reading(self) -> AbstractContextManager[h5py.File]:
        return hdf5.reading(self.path, "book", _REMEDY)

    def about(self) -> dict[str, Any]:
        if not self.path.exists():
            return {}
        with self._reading() as file:
            return dict(file.attrs)

    def read(
        self, names: Container[str] | None = None, with_values: bool = True
    ) -> dict[str, Entry]:
        if not self.path.exists():
            return {}
        with self._reading() as file:
            return {
                name: read_entry(file, name, with_values)
                for name in file
                if (names is None or name in names) and is_entry(file, name)
            }

    def value(self, name: str, kind: str, checksum: str) -> Feature | None:
        with self._reading() as file:
            try:
                return read_value(file, name, kind, checksum)
            except ValueError:
                if file[name].attrs["checksum"] == checksum:
                    raise
        raise StoreError(f"{self.path} was extracted anew meanwhile. Run this again.")

    def inventory(self, names: Container[str] | None = None, verify: bool = False) -> Inventory:
        """Damage is returned, not raised. With `verify`, the values' checksums are checked too."""
        if not self.path.exists():
            return Inventory()
        if self.path.is_dir():
            return Inventory(fault=str(refuse_foreign([self.path])), is_foreign=True)
        metadata, damaged = {}, []
        try:
            with self._reading() as file:
                about = dict(file.attrs)
                for name in [name for name in file if names is None or name in names]:
                    try:
                        if meta := read_metadata(file, name, verify):
                            metadata[name] = meta
                    except hdf5.FAULTS as error:
                        hdf5.raise_unless_damage(error, self.path)
                        damaged.append(name)
        except DamagedFileError as error:
            if salvage.was_book_file(self.path):
                return Inventory(fault=str(error))
            fault = f"{self.path} is damaged beyond recognition, or foreign. See extract --force."
            return Inventory(fault=fault, is_foreign=True)
        fault = f"{self.path} is damaged in {', '.join(damaged)}. {_REMEDY}" if damaged else ""
        return Inventory(about, metadata, damaged, fault)

    def update(self, book_id: str, entries: Mapping[str, Entry], about: Mapping[str, Any]) -> None:
        """Add or replace modalities. The caller must hold the file's lock."""
        with replacing(self.path, locked=True) as draft:
            keep = self.path.exists()
            if keep:
                self._copy_kept(draft, entries)
            with hdf5.writing(draft, "book", keep=keep) as file:
                file.attrs["id"] = np.bytes_(book_id.encode(errors="replace"))
                file.attrs.update(about)
                for name, entry in entries.items():
                    write_entry(file, name, entry)

    def _copy_kept(self, draft: Path, replaced: Container[str]) -> None:
        """Copy everything but the `replaced` modalities into the draft."""
        try:
            with self._reading() as old:
                dict(old.attrs)
                only_adds = not any(name.partition(".")[0] in replaced for name in old)
        except DamagedFileError:
            if not salvage.was_book_file(self.path):
                raise refuse_foreign([self.path]) from None
            only_adds = False
        if only_adds:
            shutil.copyfile(self.path, draft)
        else:  # HDF5 never gives back the space of a deleted dataset
            with hdf5.writing(draft, "book") as new:
                salvage.copy_readable(self.path, new, replaced)
