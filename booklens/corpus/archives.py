"""The files of a data set, from a URL, an archive or a folder."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO

from booklens.download import MOST_BYTES, download
from booklens.errors import CorpusError, UsageError

Files = Iterator[tuple[PurePosixPath, Callable[[], bytes]]]

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, EOFError, lzma.LZMAError, zlib.error, OSError)


def files_at(origin: str) -> Files:
    """Each file's path and a function that reads it. Nothing is unpacked under its own name."""
    if origin.startswith(("http://", "https://")):
        with TemporaryFile() as file:
            _download(origin, file)
            yield from _archive_files(file, origin)
    elif Path(origin).is_dir():
        for path in sorted(Path(origin).rglob("*")):
            if path.is_file():
                yield PurePosixPath(path.resolve().as_posix()), path.read_bytes
    elif Path(origin).is_file():
        with Path(origin).open("rb") as file:
            yield from _archive_files(file, origin)
    else:
        raise UsageError(f"There is no archive or folder {origin}.")


def _download(url: str, file: IO[bytes]) -> None:
    try:
        download(url, file)
    except OSError as error:
        raise CorpusError(
            f"Could not download {url} ({error}). Try again, or fetch it some other way "
            "and give its path with --from."
        ) from error


def _archive_files(file: IO[bytes], origin: str) -> Files:
    def guarded(member: IO[bytes]) -> Callable[[], bytes]:
        def read() -> bytes:
            try:
                return member.read(MOST_BYTES)
            except _DAMAGE as error:
                raise damaged from error

        return read

    damaged = CorpusError(f"{origin} is no whole tar or zip archive. Download it again.")
    try:
        is_zip = zipfile.is_zipfile(file)
        file.seek(0)
        if is_zip:
            with zipfile.ZipFile(file) as zipped:
                for name in zipped.namelist():
                    yield PurePosixPath(name), guarded(zipped.open(name))
        else:
            with tarfile.open(fileobj=file) as tarred:
                for entry in tarred:
                    if entry.isfile() and (member := tarred.extractfile(entry)):
                        yield PurePosixPath(entry.name), guarded(member)
    except _DAMAGE as error:
        raise damaged from error
