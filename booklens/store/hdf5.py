"""Opening a booklens file: its format version, and what to say when it is damaged."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from booklens.errors import DamagedFileError, StoreError
from booklens.files import digest

FORMAT_VERSION = 1
FAULTS = (OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError)  # h5py's


@contextmanager
def reading(path: Path, content: str, remedy: str) -> Iterator[h5py.File]:
    """Open a file that holds a "book", a "fit" or a "model"."""
    try:
        with opened(path) as file:
            found, version = file.attrs["content"], file.attrs["format_version"]
            if version > FORMAT_VERSION:
                raise StoreError(
                    f"{path} has format {version}, and this booklens reads up to "
                    f"{FORMAT_VERSION}. Upgrade booklens."
                )
            if found != content:
                raise ValueError(f"it holds a {found}")
            yield file
    except FAULTS as error:
        raise_unless_damage(error, path)
        cause = str(error).strip('"').removeprefix("Unable to synchronously ")
        raise DamagedFileError(
            f"{path} is damaged, or is no booklens {content} file ({cause}). {remedy}"
        ) from error


@contextmanager
def opened(path: Path) -> Iterator[h5py.File]:
    with ExitStack() as stack:
        try:
            # Files are replaced and never changed, so HDF5's own locks would only get in the way.
            file = h5py.File(path, "r", locking=False)
        except OSError:
            # HDF5 refuses a path that this process has open in another way, or that a writer
            # has open or never closed. It makes neither check on a Python file object.
            file = h5py.File(stack.enter_context(path.open("rb")), "r")
        yield stack.enter_context(file)


def raise_unless_damage(error: Exception, path: Path) -> None:
    """Raise if the cause is a system error or an active writer, since the file may be intact."""
    if getattr(error, "errno", None):
        raise error
    if number := re.search(r"errno = ([1-9]\d*)", str(error)):  # h5py may make it a KeyError
        raise OSError(int(number[1]), os.strerror(int(number[1])), str(path)) from error
    if _has_writer(path):
        raise StoreError(
            f"{path} is open for writing elsewhere, and cannot be read. Close it there first."
        ) from error


def _has_writer(path: Path) -> bool:
    """HDF5 locks a file that it writes to. On Windows that lock makes every read fail."""
    if sys.platform != "win32":
        import fcntl

        with path.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except OSError as error:  # some file systems have no locks
                return isinstance(error, BlockingIOError)
    return False


@contextmanager
def writing(path: Path, content: str, *, keep: bool = False) -> Iterator[h5py.File]:
    # Through a Python file a full disk is a plain OSError; HDF5's own driver fails on closing.
    with (
        path.open("r+b" if keep else "w+b") as raw,
        h5py.File(raw, "r+" if keep else "w", libver=("v110", "v110")) as file,
    ):
        if not keep:
            file.attrs["format_version"] = FORMAT_VERSION
            file.attrs["content"] = content
        yield file


def checksum(array: NDArray[Any]) -> str:
    return digest(np.ascontiguousarray(array).reshape(-1).view(np.uint8))


def verified(dataset: h5py.Dataset, expected: str) -> NDArray[Any]:
    array = np.asarray(dataset[()])
    if checksum(array) != expected:
        raise ValueError(f"{dataset.name} fails its checksum")
    return array
