"""Recognising a damaged book's file, and recovering what is readable in it."""

import os
import shutil
import tempfile
from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

import h5py

from booklens.store import hdf5

Found = TypeVar("Found")

# HDF5's signature and the version of its superblock, which goes on to give the file's length.
_SIGNATURE, _LENGTH = b"\x89HDF\r\n\x1a\n\x03\x08\x08", slice(28, 36)
_HEAD_BYTES, _LONGEST_BYTES = 2**20, 2**32
_ROOT_END = 256  # a shorter file cannot hold any data


def _unless_damaged(read: Callable[[], Found], path: Path) -> Found | None:
    try:
        return read()
    except hdf5.FAULTS as error:
        hdf5.raise_unless_damage(error, path)
        return None


def _head(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


@contextmanager
def _opened(path: Path) -> Iterator[h5py.File | None]:
    """None if it cannot be opened. HDF5 refuses a truncated file, so a copy is zero-padded."""
    head, source = _head(path, _LENGTH.stop), path
    length = int.from_bytes(head[_LENGTH], "little")
    with ExitStack() as stack:
        if head.startswith(_SIGNATURE) and path.stat().st_size < length < _LONGEST_BYTES:
            source = Path(stack.enter_context(tempfile.TemporaryDirectory()), path.name)
            os.truncate(shutil.copyfile(path, source), length)
        yield _unless_damaged(lambda: stack.enter_context(hdf5.opened(source)), path)


def was_book_file(path: Path) -> bool:
    """Whether booklens wrote it as a book's file, or it is blank, as after a power cut."""
    with _opened(path) as file:
        keys = None if file is None else _unless_damaged(lambda: set(file.attrs), path)
        if file is not None and keys is not None:
            content = _unless_damaged(lambda: str(file.attrs["content"]), path)
            if content is not None or "content" not in keys:
                return content == "book" and "format_version" in keys
            return "id" in keys
    head = _head(path, _HEAD_BYTES)
    if b"OHDR" in head and (b"format_version" in head or b"fingerprint" in head):
        return b"arrays" not in head or b"fingerprint" in head
    rest = head.rstrip(b"\0")
    is_stub = len(rest) < _ROOT_END and _SIGNATURE.startswith(rest[: len(_SIGNATURE)])
    return is_stub and _is_blank_from(path, len(head))


def _is_blank_from(path: Path, start: int) -> bool:
    with path.open("rb") as file:
        file.seek(start)
        return not any(each.strip(b"\0") for each in iter(partial(file.read, _HEAD_BYTES), b""))


def copy_readable(path: Path, new: h5py.File, replaced: Container[str]) -> None:
    """Copy all that is readable, except the modalities `replaced`. Write errors are raised."""
    with _opened(path) as old:
        if old is None:
            return
        new.attrs.update(_unless_damaged(lambda: dict(old.attrs), path) or {})
        names = _unless_damaged(lambda: list(old), path) or []
        kept = [name for name in names if name.partition(".")[0] not in replaced]
        lost = {
            name for name in kept if not _unless_damaged(partial(_is_readable, old, name), path)
        }
        for name in kept:
            if lost.isdisjoint((name, f"{name}.names", name.removesuffix(".names"))):
                old.copy(name, new)


def _is_readable(file: h5py.File, name: str) -> bool:
    """Values that fail their checksum are kept, and reported when they are next read."""
    dict(file[name].attrs)
    return True
