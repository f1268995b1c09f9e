"""EPUB 2 and 3."""

import posixpath
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from booklens.errors import ReadError
from booklens.plugin.reader import Document, Reader
from booklens.reading import zipped
from booklens.reading.limits import check_size
from booklens.reading.markup import NAMED_PARATEXT, PARATEXT, HtmlText
from booklens.reading.plain import decode


class Epub(Reader):
    """The pages of the spine, without those that the file marks as not the story."""

    name = "epub"
    suffixes = (".epub",)

    def read(self, path: Path) -> Document:
        with zipped.opened(path, "an EPUB") as archive:
            package, content = _Package(path, archive), HtmlText()
            pages = package.story_pages()
            check_size(path, sum(archive.getinfo(page).file_size for page in pages))
            if package.encrypted() & set(pages):
                raise ReadError(f"{path} is encrypted (DRM). Use a copy without DRM.")
            for page in pages:
                content.feed(decode(zipped.member(archive, page), path / page))
        return Document(
            content.paragraphs, content.headings, package.field("title"), package.field("creator")
        )

    def cover(self, path: Path) -> bytes | None:
        with zipped.opened(path, "an EPUB") as archive:
            name = _Package(path, archive).cover()
            return zipped.member(archive, name) if name else None


class _Package:
    """The package document, which lists the book's files and their order."""

    def __init__(self, path: Path, archive: ZipFile) -> None:
        self._path, self._archive = path, archive
        self._members = {name.lower(): name for name in archive.namelist()}
        rootfile = self._xml("META-INF/container.xml").find(".//{*}rootfile")
        self._name = "its package document" if rootfile is None else rootfile.get("full-path", "")
        self._root = self._xml(self._name)
        self._items = {item.get("id"): item for item in self._root.iter("{*}item")}

    def _member(self, name: str) -> str:
        if name.lower() not in self._members:
            raise ReadError(f"{self._path} is no whole EPUB: it lacks {name}. Export it again.")
        return self._members[name.lower()]

    def _xml(self, name: str) -> Any:
        return zipped.xml(self._path, self._archive, self._member(name))

    def _resolved(self, element: Any) -> str:
        href = unquote(element.get("href", ""))
        return posixpath.normpath(posixpath.join(posixpath.dirname(self._name), href))

    def field(self, name: str) -> str:
        return str(self._root.findtext(f".//{{*}}{name}") or "").strip()

    def story_pages(self) -> list[str]:
        # A guide's reference to a place within a page has a fragment, and so matches no page.
        skipped = {
            self._resolved(r) for r in self._root.iter("{*}reference") if r.get("type") in PARATEXT
        }
        spine = [
            self._items[reference.get("idref")]
            for reference in self._root.iter("{*}itemref")
            if reference.get("linear") != "no" and reference.get("idref") in self._items
        ]
        pages = {
            self._member(self._resolved(i)): i
            for i in spine
            if "html" in i.get("media-type", "html")
        }
        if skipped >= set(pages):  # a book in one file may be marked as its own contents
            skipped = set()
        return [
            page
            for page, item in pages.items()
            if not (
                "nav" in item.get("properties", "").split()
                or page in skipped
                or NAMED_PARATEXT.fullmatch(PurePosixPath(page).stem[:80])
            )
        ]

    def encrypted(self) -> set[str]:
        """The encrypted members. Books without DRM may list obfuscated fonts here."""
        if "meta-inf/encryption.xml" not in self._members:
            return set()
        references = self._xml("META-INF/encryption.xml").iter("{*}CipherReference")
        return {unquote(reference.get("URI", "")) for reference in references}

    def cover(self) -> str | None:
        named = [meta.get("content") for meta in self._root.iterfind(".//{*}meta[@name='cover']")]
        for key, item in self._items.items():
            is_cover = key in named or "cover-image" in item.get("properties", "").split()
            kind = item.get("media-type", "")
            if is_cover and kind.startswith("image/") and "svg" not in kind:
                return self._members.get(self._resolved(item).lower())
        return None
