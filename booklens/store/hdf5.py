"""Opening a booklens file: its format version, and what to say when it is damaged."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from booklens.errors import DamagedFileError, StoreError
from booklens.files import digest

FORMAT_VERSION = 1


@contextmanager
def reading(path: Path, content: str, remedy: str) -> Iterator[h5py.File]:
    """Open a file that holds a "book", a "fit" or a "model"."""
    try:
        # Files are replaced and never changed, so HDF5's own locks would only get in the way.
        with h5py.File(path, "r", locking=False) as file:
            if (version := file.attrs["format_version"]) > FORMAT_VERSION:
                raise StoreError(
                    f"{path} has format {version}, and this booklens reads up to "
                    f"{FORMAT_VERSION}. Upgrade booklens."
                )
            if file.attrs["content"] != content:
                raise ValueError(f"it holds a {file.attrs['content']}")
            yield file
    except (OSError, KeyError, ValueError, TypeError, RuntimeError) as error:
        if getattr(error, "errno", None):
            raise  # the system's complaint, such as a full disk, says nothing against the file
        cause = str(error).strip('"').removeprefix("Unable to synchronously ")
        raise DamagedFileError(
            f"{path} is damaged, or is no booklens {content} file ({cause}). {remedy}"
        ) from error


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
