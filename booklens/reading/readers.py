"""Choosing a file's reader, and turning whatever it raises into a `ReadError`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from booklens.errors import BooklensError, ReadError, describe
from booklens.plugin.reader import Reader
from booklens.plugin.registry import registry
from booklens.reading.unsupported import export_advice
from booklens.text.document import Document


@cache
def _readers() -> dict[str, Reader]:
    """By suffix. A plugin's reader takes the place of a built-in one."""
    offers = [offer for offers in registry().readers.offers.values() for offer in offers]
    offers.sort(key=lambda offer: offer[1].package != "booklens")
    return {suffix: reader for reader, _ in offers for suffix in reader.suffixes}


def is_book(path: Path) -> bool:
    return path.suffix.lower() in _readers()


def reader_for(path: Path) -> Reader | None:
    return _readers().get(path.suffix.lower() or ".txt")


def unknown_format(path: Path) -> str:
    """The message for a file that no reader takes."""
    formats = ", ".join(_readers())
    general = f"{path} is in no format that booklens reads. Save it as one of {formats}."
    return export_advice(path) or general


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    if not (reader := reader_for(path)):
        raise ReadError(unknown_format(path))
    try:
        yield reader
    except BooklensError:
        raise
    except Exception as error:  # parsers raise many kinds of error on a damaged file
        cause = getattr(error, "strerror", None) or describe(error)
        raise ReadError(f"Cannot read {path}: {cause}.") from error


def read_document(path: Path) -> Document:
    with reading(path) as reader:
        return reader.read(path)
