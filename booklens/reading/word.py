"""Word's DOCX: finding its parts, and the other files that it has inserted."""

import email
import io
import posixpath
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from booklens.errors import ReadError
from booklens.plugin.reader import Reader
from booklens.reading import zipped
from booklens.reading.builder import DocumentBuilder
from booklens.reading.limits import check_size
from booklens.reading.office.elements import attribute, descendants, text_of
from booklens.reading.office.word_body import Body, Parts
from booklens.reading.office.word_styles import WordLists, WordStyles
from booklens.reading.plain import decode
from booklens.reading.rtf import read_rtf
from booklens.text.document import Document

_DEEPEST_INSERTION = 8
_LEAST_COST = 10_000  # in bytes: opening a tiny part takes as long as reading this much


class Docx(Reader):
    """What Word shows with tracked changes accepted; no comments, page heads or hidden text."""

    name = "docx"
    suffixes = (".docx",)

    def read(self, path: Path) -> Document:
        with zipped.opened(path, "a DOCX file") as archive:
            return _Package(path, archive).read()


class _Package:
    def __init__(self, path: Path, archive: ZipFile, outer: "_Package | None" = None) -> None:
        self._path, self._archive = path, archive
        self._names = {name.lower(): name for name in archive.namelist()}  # case does not count
        self._outermost: _Package = outer._outermost if outer else self
        self._depth: int = outer._depth + 1 if outer else 0
        self._size = 0

    def read(self) -> Document:
        package = dict(self._relations("").values())
        main = package.get("officeDocument", "word/document.xml")
        if (body := self._xml(main)) is None:
            raise ReadError(f"{self._path} is no whole DOCX file: it lacks {main}. Save it again.")
        relations = self._relations(main)
        by_kind = dict(relations.values())
        styles, numbering, *notes = (
            self._xml(by_kind.get(kind, f"word/{kind}.xml"))
            for kind in ("styles", "numbering", "footnotes", "endnotes")
        )
        parts = Parts(
            WordStyles(styles),
            WordLists(numbering),
            {
                (kind, attribute(note, "id")): note
                for kind, root in zip(("footnote", "endnote"), notes, strict=True)
                for note in descendants(root, kind)
            },
            lambda key: self._inserted(relations.get(key, ("", key))[1]),
        )
        metadata = self._xml(package.get("core-properties", "docProps/core.xml"))
        flow = Body(body, parts).flow
        return flow.document(text_of(metadata, "title"), text_of(metadata, "creator"))

    def _relations(self, part: str) -> dict[str, tuple[str, str]]:
        """By id, the kind and the name of each part that this one refers to."""
        folder, name = posixpath.split(part)
        root = self._xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        found = {}
        for each in descendants(root, "Relationship"):
            target = posixpath.join("/", folder, each.get("Target", "").replace("\\", "/"))
            kind = each.get("Type", "").rpartition("/")[2]
            found[each.get("Id", "")] = kind, posixpath.normpath(target).lstrip("/")
        return found

    def _counted(self, name: str) -> str:
        """A part's name in the archive, or "". One part may be inserted any number of times."""
        name = self._names.get(name.lower()) or self._names.get(unquote(name).lower(), "")
        if name:
            self._outermost._size += max(self._archive.getinfo(name).file_size, _LEAST_COST)
            check_size(self._path, self._outermost._size)
        return name

    def _xml(self, name: str) -> object:
        return (
            zipped.xml(self._path, self._archive, name) if (name := self._counted(name)) else None
        )

    def _inserted(self, name: str) -> Document:
        """An `altChunk`: a file in another format, which Word converts on opening."""
        from booklens.reading.html import read_html

        if self._depth >= _DEEPEST_INSERTION or not (member := self._counted(name)):
            raise ReadError(
                f"{self._path} inserts {name}, which cannot be read. Save it again from Word."
            )
        data = zipped.member(self._archive, member)
        if data.startswith(b"PK\x03\x04"):
            with ZipFile(io.BytesIO(data)) as archive:
                return _Package(self._path, archive, self).read()
        if data.startswith(b"{\\rtf"):
            return read_rtf(data, self._path)
        if name.lower().endswith(".txt"):
            return Document([decode(data, self._path)])
        if name.lower().endswith((".mht", ".mhtml")):
            data = _page_in_web_archive(data)
        read_html(data, self._path, builder := DocumentBuilder())
        return builder.document()


def _page_in_web_archive(data: bytes) -> bytes:
    for part in email.message_from_bytes(data).walk():
        page = part.get_payload(decode=True)
        if part.get_content_type() == "text/html" and isinstance(page, bytes):
            return page
    return data
