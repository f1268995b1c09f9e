"""A contrast's file: a table or a page, by its name."""

from pathlib import Path

from booklens.contrasts.result import Contrast, write_table
from booklens.files import PAGE_SUFFIXES

CONTRAST_SUFFIXES = (".csv", *PAGE_SUFFIXES)


def write_contrast_file(path: Path, suffix: str, contrast: Contrast) -> None:
    if suffix.lower() == ".csv":
        write_table(path, contrast)
    else:
        from booklens.pages.contrast.page import write_contrast  # it loads matplotlib

        write_contrast(path, contrast)
