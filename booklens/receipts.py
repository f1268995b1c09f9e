"""What booklens wrote into a folder: a line for each output, in one hidden file there.

The log is beside the outputs, so it moves with them and needs no home directory. It is
append-only, so a killed writer spoils no other line. It holds digests, and no file names.
"""

import os
import sys
import time
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from booklens.files import file_digest, json_digest

NAME = ".booklens-outputs"
_HEADING = b"# Digests of what booklens wrote here, by which it knows what it may replace."


class Receipt(NamedTuple):
    kind: str
    about: list[str]

    def is_about(self, names: Collection[str]) -> bool:
        return any(_short(name) in self.about for name in names)


def of(path: Path) -> list[Receipt]:
    """The receipts that match both the file's name and its content."""
    key = _key(path, path)  # before the logs are read, since a receipt is older than its file
    rows = (line.split("\t") for each in path.parent.glob(f"{NAME}*") for line in _lines(each))
    return [Receipt(row[1], row[2:]) for row in rows if row[0] == key and len(row) > 1]


@contextmanager
def issued(path: Path, draft: Path, kind: str, about: Collection[str]) -> Iterator[None]:
    """Log that `draft` will become `path`, and hold the folder's lock while the block runs."""
    line = "\t".join([_key(path, draft), kind, *map(_short, about)])
    with _locked(path.parent):
        with _open_log(path.parent) as file:
            if line not in (lines := _lines(Path(file.name))):
                # The line break comes first, to end any line that a full disk cut short.
                file.write((b"" if lines else _HEADING) + b"\n" + line.encode())
        yield


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Lock the folder itself, which leaves no file behind. Where that fails, do without."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                held.callback(os.close, handle := os.open(folder, os.O_RDONLY))
                for _ in range(500):  # not for ever: the holder may be the script that runs us
                    with suppress(BlockingIOError):
                        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    time.sleep(0.01)
        yield


def _open_log(folder: Path) -> BinaryIO:
    """The first log that is writable. In a shared folder, some may be other users'."""
    path, number = folder / NAME, 1
    while True:
        try:
            if not path.is_symlink():
                return path.open("ab")
        except PermissionError:
            if not path.exists():
                raise
        number += 1
        path = folder / f"{NAME}-{number}"


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8", errors="replace").splitlines()
    except OSError:
        return []


def _key(path: Path, content: Path) -> str:
    # macOS may decompose the accents of a name that is copied to it.
    return json_digest([unicodedata.normalize("NFC", path.name), file_digest(content)])


def _short(name: str) -> str:
    return json_digest(name)[:16]
