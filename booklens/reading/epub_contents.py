"""An EPUB's own table of contents: EPUB 3's navigation page, or EPUB 2's NCX."""

import html
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from booklens.reading import zipped
from booklens.reading.builder import DocumentBuilder
from booklens.reading.epub_package import Package
from booklens.reading.web.blocks import UNNAMED_PICTURE
from booklens.text.document import Heading

_EPUB_TYPE = ("{http://www.idpf.org/2007/ops}type", "epub:type", "role")


class _Entry(NamedTuple):
    level: int
    title: str
    href: str


def anchor_of(package: Package, base: str, href: str) -> str:
    """One name for a place in the book, from whichever member it is linked."""
    return f"{package.member(base, href)}#{unquote(href.partition('#')[2])}"


def add_contents(package: Package, places: dict[str, int], builder: DocumentBuilder) -> None:
    """`places` has the paragraph of each anchor in the story, and -1 for the other anchors."""
    for name, entries_in in ((package.nav, _nav_entries), (package.ncx, _ncx_entries)):
        # A damaged table costs the book no words, so it is read as far as it can be.
        root = zipped.xml(package.path, package.archive, name, recover=True) if name else None
        if name and root is not None and not builder.contents:
            entries = [
                entry._replace(href=anchor_of(package, name, entry.href))
                for entry in entries_in(root)
            ]
            builder.contents += _resolved(entries, places, builder)


def _resolved(
    entries: list[_Entry], places: dict[str, int], builder: DocumentBuilder
) -> list[Heading]:
    headed = {heading.at for heading in builder.headings if not heading.title}
    found: dict[tuple[int, int], str] = {}
    for level, title, anchor in entries:
        at = places.get(anchor, places.get(anchor.rpartition("#")[0] + "#", -1))
        if not 0 <= at < len(builder) or (anchor not in places and (at, level) in found):
            continue
        # Of two entries for one place, the first is for a page of pictures.
        found[at, level] = title or UNNAMED_PICTURE
    deepest = dict(sorted(found))
    headings = []
    for (at, level), title in sorted(found.items()):
        is_typed = builder.paragraphs[at][:500].casefold() == title.casefold()
        is_heading = is_typed or (at in headed and level == deepest[at])
        headings.append(Heading(at, level, "" if is_heading else title))
    return headings


def _words(element: Any) -> str:
    return "" if element is None else " ".join(html.unescape("".join(element.itertext())).split())


def _level(element: Any, tag: str) -> int:
    return sum(1 for _ in element.iterancestors(tag))


def _nav_entries(root: Any) -> Iterator[_Entry]:
    for nav in root.iter("{*}nav"):
        if any("toc" in nav.get(name, "").replace("doc-", "").split() for name in _EPUB_TYPE):
            for item in nav.iter("{*}li"):
                # A part that has no page of its own begins where its first chapter does.
                if (link := next(item.iter("{*}a"), None)) is not None and link.get("href"):
                    label = item.find("{*}span")
                    title = _words(link if label is None or link.getparent() is item else label)
                    yield _Entry(_level(item, "{*}li") + 1, title, link.get("href"))
            return


def _ncx_entries(root: Any) -> Iterator[_Entry]:
    for point in root.iter("{*}navPoint"):
        if (content := point.find("{*}content")) is not None:
            level = _level(point, "{*}navPoint") + 1
            yield _Entry(level, _words(point.find("{*}navLabel")), content.get("src", ""))
