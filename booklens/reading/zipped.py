"""Books that are zip archives. Members are read into memory and never unpacked to disk."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from booklens.errors import ReadError
from booklens.reading.limits import MOST_UNPACKED_BYTES, check_size

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@contextmanager
def opened(path: Path, what: str) -> Iterator[zipfile.ZipFile]:
    check_size(path, path.stat().st_size, MOST_UNPACKED_BYTES)
    with path.open("rb") as file:
        start = file.read(4)
    if start == _OLD_OFFICE:
        raise ReadError(
            f"{path} is encrypted, or an old .doc. Save it as .docx without a password."
        )
    if not start.startswith(b"PK"):
        raise ReadError(f"{path} is {'not ' + what if start else 'empty'}. Save it again.")
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            # zipfile gives no more of a member than this listing declares.
            check_size(path, sum(member.file_size for member in members), MOST_UNPACKED_BYTES)
            if any(member.flag_bits & 1 for member in members):
                raise ReadError(f"{path} is encrypted. Save a copy without a password.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ReadError(f"{path} is cut off or damaged ({error}). Copy it again.") from error


def member(archive: zipfile.ZipFile, name: str) -> bytes:
    """One member's bytes, read a piece at a time: its declared size may be false (a zip bomb)."""
    with archive.open(name) as file:
        return b"".join(iter(lambda: file.read(1 << 20), b""))


def xml(path: Path, archive: zipfile.ZipFile, name: str, recover: bool = False) -> Any:
    """A member's root element, or None if there is no such member. No entity is resolved.

    With `recover`, a damaged member gives what can be read of it, or None.
    """
    from lxml import etree

    try:
        check_size(path, archive.getinfo(name).file_size)
    except KeyError:
        return None
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=recover)
    try:
        return etree.fromstring(member(archive, name).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if recover:
            return None
        raise ReadError(f"{path} is damaged: its {name} is no XML ({error}).") from error
