"""An EPUB's package document, which lists the book's files, their order and its contents."""

import posixpath
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

from booklens.errors import ReadError
from booklens.reading import zipped
from booklens.reading.web import marks
from booklens.reading.web.marks import Mark

_UTF8_FLAG = 1 << 11
_PAGE_TYPES = ("html", "svg", "dtbook", "oeb1-document", "/xml")
_PAGE_SUFFIXES = (".xhtml", ".html", ".htm")
_MOST_FALLBACKS = 10  # they may go round in a circle


class SpinePage(NamedTuple):
    """`member` is None if the archive lacks the page. `mark` is what the package says of it."""

    name: str
    member: str | None
    mark: Mark | None


def _key(name: str) -> str:
    """The same for the ways in which programs and file systems spell one name."""
    return (
        unicodedata.normalize("NFC", posixpath.normpath(name.replace("\\", "/")))
        .lower()
        .lstrip("/")
    )


class Package:
    def __init__(self, path: Path, archive: ZipFile) -> None:
        self.path, self.archive = path, archive
        self._members: dict[str, str] = {}
        for info in archive.infolist():
            name = info.filename
            if not info.flag_bits & _UTF8_FLAG:  # an EPUB's names are UTF-8 all the same
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            self._members.setdefault(_key(unquote(name)), info.filename)
            self._members |= {_key(name): info.filename, name: info.filename}
        self.name = self._package_name()
        self._root = zipped.xml(path, archive, self.name)
        self._items = {item.get("id"): item for item in self._root.iter("{*}item")}

    def _package_name(self) -> str:
        # A folder that was zipped by hand has everything one level down.
        ends = "meta-inf/container.xml"
        container = min((key for key in self._members if key.endswith(ends)), key=len, default="")
        wanted = "its package document" if container else "META-INF/container.xml"
        if container:
            root = zipped.xml(self.path, self.archive, self._members[container])
            if (rootfile := root.find(".//{*}rootfile")) is not None:
                wanted = rootfile.get("full-path", "")
                if name := self.member(container.removesuffix(ends), wanted):
                    return name
        raise self.lacks(wanted)

    def lacks(self, name: str) -> ReadError:
        return ReadError(f"{self.path} is no whole EPUB: it lacks {name}. Export it again.")

    def member(self, base: str, href: str) -> str | None:
        """The member that a link in the member `base` leads to."""
        if not (href := href.partition("#")[0]):
            return base
        folder = posixpath.dirname(self._spellings.get(base, base))
        for name in (posixpath.join(folder, each) for each in (unquote(href), href)):
            if found := self._members.get(name) or self._members.get(_key(name)):
                return found
        return None

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {member: name for name, member in self._members.items()}

    def _file(self, element: Any) -> str | None:
        return self.member(self.name, element.get("href")) if element.get("href") else None

    def _with_property(self, name: str) -> Iterator[Any]:
        return (item for item in self._items.values() if name in item.get("properties", "").split())

    def field(self, name: str) -> str:
        text = self._root.findtext(f".//{{*}}{name}") or self._root.findtext(
            f".//{{*}}{name.title()}"
        )
        return " ".join(str(text or "").split())

    @cached_property
    def nav(self) -> str | None:
        return next(map(self._file, self._with_property("nav")), None)

    @property
    def ncx(self) -> str | None:
        items = (item for item in self._items.values() if "dtbncx" in item.get("media-type", ""))
        return next(map(self._file, items), None)

    @property
    def picture_count(self) -> int:
        return sum(item.get("media-type", "").startswith("image/") for item in self._items.values())

    def spine(self) -> list[SpinePage]:
        # A guide's reference to a place within a page says nothing of the whole page.
        guide = {
            self._file(reference) or reference.get("href"): reference.get("type", "").lower()
            for reference in self._root.iter("{*}reference")
            if "#" not in reference.get("href", "#")
            and reference.get("type", "").lower() in marks.BY_TERM
        }
        pages: dict[str, SpinePage] = {}
        for reference in self._root.iter("{*}itemref"):
            if (item := self._readable(reference.get("idref"))) is None:
                continue
            href, member = item.get("href", ""), self._file(item)
            if member and member == self.nav:
                mark: Mark | None = Mark(marks.CONTENTS)
            elif reference.get("linear") == "no":
                mark = Mark(marks.NON_LINEAR)
            elif term := guide.get(member or href):
                mark = Mark(marks.BY_TERM[term], is_certain=False)
            else:
                mark = marks.mark_of_name(PurePosixPath(unquote(href)).stem)
            pages.setdefault(member or href, SpinePage(unquote(href), member, mark))
        return list(pages.values())

    def _readable(self, key: str | None) -> Any:
        """The item, or the first of its fallbacks that is a page. None if it is a picture."""
        chain = [self._items.get(key)]
        while chain[-1] is not None and len(chain) < _MOST_FALLBACKS and chain[-1].get("fallback"):
            chain.append(self._items.get(chain[-1].get("fallback")))
        items = [item for item in chain if item is not None]
        for kind in _PAGE_TYPES:
            for item in items:
                is_page = item.get("href", "").lower().endswith(_PAGE_SUFFIXES)
                if is_page or kind in item.get("media-type", "html").lower():
                    return item
        if items and not items[0].get("media-type").startswith(("image/", "audio/", "video/")):
            name = items[0].get("href")
            raise ReadError(f"{self.path} has a part, {name}, that is no HTML. Export it again.")
        return None

    def encrypted(self) -> set[str | None]:
        """The encrypted members. Books without DRM may list obfuscated fonts here."""
        if not (name := self._members.get("meta-inf/encryption.xml")):
            return set()
        references = zipped.xml(self.path, self.archive, name).iter("{*}CipherReference")
        return {self.member("", reference.get("URI", "")) for reference in references} - {None}

    def cover(self) -> str | None:
        named = self._root.iterfind(".//{*}meta[@name='cover']")
        items = [
            *self._with_property("cover-image"),
            *(self._items.get(m.get("content")) for m in named),
        ]
        for item in items:
            kind = "" if item is None else item.get("media-type", "")
            if kind.startswith("image/") and "svg" not in kind:
                return self._file(item)
        return None
