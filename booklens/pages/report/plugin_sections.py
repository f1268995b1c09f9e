"""The sections that plugins add."""

from collections.abc import Iterator
from contextlib import contextmanager

from booklens.display import TextTable
from booklens.errors import PluginError, describe
from booklens.model.verdict import Verdict
from booklens.plugin.registry import registry
from booklens.plugin.reporting import Section
from booklens.progress import notes
from booklens.text.book import Book


@contextmanager
def left_out_on_error(title: str) -> Iterator[None]:
    """A plugin's part of the report that fails costs only itself."""
    try:
        yield
    except (Exception, SystemExit) as error:
        notes.warning(f"The report goes without {title!r}. {describe(error)}")


def plugin_sections(book: Book, verdict: Verdict) -> list[tuple[str, list[str | TextTable]]]:
    """Each one's title and content, as plain strings."""
    found = []
    for section in registry().report_parts_of(Section):
        with left_out_on_error(section.title):
            content = section.content(book, verdict) or []
            given = [content] if isinstance(content, str) else content
            if parts := list(filter(None, map(_plain, given))):
                found.append((str(section.title), parts))
    return found


def _plain(part: str | TextTable) -> str | TextTable:
    if isinstance(part, str):
        return str(part)  # a subclass may ask not to be escaped
    rows = list(part)
    if any(isinstance(row, str) for row in rows):
        raise PluginError("A table must be a list of rows, and each row a list of cells.")
    return [list(map(str, row)) for row in rows]
