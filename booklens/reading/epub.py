"""EPUB 2 and 3."""

from functools import partial
from pathlib import Path

from booklens.errors import ReadError
from booklens.plugin.reader import Reader
from booklens.reading import zipped
from booklens.reading.builder import DocumentBuilder
from booklens.reading.epub_contents import add_contents, anchor_of
from booklens.reading.epub_package import Package, SpinePage
from booklens.reading.limits import MOST_PAGES, check_size
from booklens.reading.plain import decode_page
from booklens.reading.web.assembly import add_blocks
from booklens.reading.web.blocks import Block
from booklens.reading.web.page import Page
from booklens.reading.web.source import check_tags
from booklens.reading.web.styles import MOST_SHEET, Sheet
from booklens.text.document import Document

_MOST_CSS = 10 * MOST_SHEET  # in all the book's sheets
_MOST_LABEL = 10  # characters beside a picture of a page, such as "Page 12"


class Epub(Reader):
    """The pages of the spine, without those that the file marks as not the story."""

    name = "epub"
    suffixes = (".epub",)

    def read(self, path: Path) -> Document:
        builder = DocumentBuilder()
        with zipped.opened(path, "an EPUB") as archive:
            package = Package(path, archive)
            pages = _Pages(package)
            anchors = {anchor: -1 for block in pages.blocks for anchor in block.anchors}
            add_contents(package, anchors | add_blocks(pages.blocks, builder), builder)
        pictures = max(pages.with_pictures, package.picture_count)
        if sum(map(len, builder.paragraphs)) <= _MOST_LABEL * (pictures - 1):  # one is the cover
            raise ReadError(
                f"{path} has no text: its pages are pictures, as if scanned. "
                "Run it through OCR, or use a copy with text."
            )
        return builder.document(package.field("title"), package.field("creator"))

    def cover(self, path: Path) -> bytes | None:
        with zipped.opened(path, "an EPUB") as archive:
            name = Package(path, archive).cover()
            return zipped.member(archive, name) if name else None


class _Pages:
    """The blocks of all the pages, with anchors that name their page."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._sheets: dict[str, Sheet] = {}
        self._css = self._tags = 0
        self._waiting: list[str] = []  # anchors after the last block so far
        self.blocks: list[Block] = []
        self.with_pictures = 0
        spine = package.spine()
        self._check(spine)
        for _, member, mark in spine:
            if member:
                data = zipped.member(package.archive, member)
                self._tags += data.count(b"<")
                check_tags(package.path, self._tags)
                path = package.path / member
                page = Page(decode_page(data, path), path, mark, partial(self._sheet, member))
                self.with_pictures += page.has_pictures
                self._add(page, member)

    def _check(self, spine: list[SpinePage]) -> None:
        path, archive = self._package.path, self._package.archive
        if len(spine) > MOST_PAGES:
            raise ReadError(f"{path} is over the limit of {MOST_PAGES:,} pages. Divide it.")
        members = {page.member for page in spine if page.member}
        check_size(path, sum(archive.getinfo(member).file_size for member in members))
        if self._package.encrypted() & members:
            raise ReadError(f"{path} is encrypted (DRM). Use a copy without DRM.")
        for page in spine:
            if not (page.member or page.mark):
                raise self._package.lacks(page.name)

    def _sheet(self, page: str, href: str) -> Sheet | None:
        if not (name := self._package.member(page, href)):
            return None
        if name not in self._sheets and self._css < _MOST_CSS:
            with self._package.archive.open(name) as file:
                css = file.read(MOST_SHEET).decode("utf-8-sig", errors="replace")
            self._css += len(css)
            self._sheets[name] = Sheet(css)
        return self._sheets.get(name)

    def _add(self, page: Page, member: str) -> None:
        if not page.blocks and page.mark:  # a cover's entry in the contents is no chapter's
            return
        for block in page.blocks:
            # A link to the page leads to the first of its blocks that is story.
            block.anchors = [f"{member}#{anchor}" for anchor in ("", *block.anchors)]
            block.references = [
                (anchor_of(self._package, member, href), sign) for href, sign in block.references
            ]
        if page.blocks:
            page.blocks[0].anchors += self._waiting
            self.blocks += page.blocks
            self._waiting = []
        else:
            self._waiting.append(f"{member}#")
        self._waiting += [f"{member}#{anchor}" for anchor in page.last_anchors]
