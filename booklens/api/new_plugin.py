"""A new plugin package, ready to install."""

from pathlib import Path

from booklens.plugin.scaffold import write_package


def new_plugin(name: str, into: str | Path = ".") -> Path:
    """Write the package `into/booklens-NAME`, with one modality and its tests. Gives its module."""
    return write_package(name, Path(into))
