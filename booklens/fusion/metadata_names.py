"""Inputs that no modality makes: "@year" is a manifest's column, and "@liwc.csv" a table."""

from pathlib import PureWindowsPath

from booklens.corpus.corpus import MANIFEST_SUFFIXES
from booklens.corpus.record import plain_name

LEVEL = "@corpus"
"""The input that gives each pooled corpus its own level."""


def is_metadata(name: str) -> bool:
    return name.startswith("@")


def is_table(name: str) -> bool:
    return is_metadata(name) and name.lower().endswith(MANIFEST_SUFFIXES)


def is_column(name: str) -> bool:
    return is_metadata(name) and not is_table(name)


def metadata_name(typed: str) -> str:
    """As results and models have it: a column in lower case, and a table without its folder."""
    if is_table(typed):
        return f"@{PureWindowsPath(typed[1:]).name}"
    return f"@{typed[1:].strip().lower()}" if is_metadata(typed) else typed


def column_of(name: str) -> str:
    """What it stands for, as a manifest's columns are keyed; of a table, its file's name."""
    return metadata_name(name)[1:] if is_table(name) else plain_name(name[1:])
