"""Web pages."""

from pathlib import Path

from booklens.plugin.reader import Reader
from booklens.reading.builder import DocumentBuilder
from booklens.reading.plain import decode_page, read_bytes
from booklens.reading.web.assembly import add_page
from booklens.reading.web.page import Page
from booklens.text.document import Document


def read_html(data: bytes, path: Path, builder: DocumentBuilder) -> None:
    """Add a page's paragraphs to those of the document that it is part of."""
    add_page(Page(decode_page(data, path), path).blocks, builder)


class Html(Reader):
    """A web page, without its navigation, notes and scripts."""

    name = "html"
    suffixes = (".html", ".htm", ".xhtml")

    def read(self, path: Path) -> Document:
        page, builder = Page(decode_page(read_bytes(path), path), path), DocumentBuilder()
        add_page(page.blocks, builder)
        return builder.document(page.title, page.author)
