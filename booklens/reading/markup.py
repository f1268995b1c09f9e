"""HTML and Markdown. EPUB's pages are read here too."""

import re
from collections.abc import Mapping
from pathlib import Path

from booklens.plugin.reader import Document, Reader
from booklens.reading.plain import read_plain

_BLOCKS = frozenset(
    """
    address article blockquote body caption center dd div dl dt footer h1 h2 h3 h4 h5 h6 header
    hgroup hr li main ol p pre section table tr ul
    """.split()
)
_HEADINGS = {"h1", "h2", "h3"}
_NO_TEXT = {"del", "figure", "head", "nav", "noscript", "rt", "script", "style", "svg", "template"}
# Front and back matter, by epub:type or role; and, for whole pages, by an EPUB 2 guide's type.
PARATEXT = frozenset(
    """
    acknowledgements acknowledgments backlink bibliography colophon contributors copyright-page
    cover credits endnote endnotes footnote footnotes halftitlepage imprimatur imprint index
    landmarks loi lot noteref notes other-credits page-list pagebreak pagelist rearnote
    rearnotes seriespage title-page titlepage toc
    """.split()
)
# Publishers have no standard word for these, and name them in an id, a class or a file's name.
NAMED_PARATEXT = re.compile(
    r"(?:\w*[-_])?(?:also[-_]?by\w*|about[-_]?(?:the[-_]?)?(?:author|publisher)|ad[-_]?card"
    r"|praise(?:[-_]?(?:for\w*|page))?|title[-_]?page|copyright(?:[-_]?page)?|colophon|toc"
    r"|pg[-_]boilerplate|pagenum|fnanchor)\d*",
    re.IGNORECASE,
)
_OUTSIDE_THE_STORY = {"frontmatter", "backmatter"}
_STORY = {"prologue", "epilogue", "bodymatter"}
# To an HTML parser, XHTML's <title/> would swallow the rest of the page.
_EMPTY_RAW_ELEMENT = re.compile(r"<(?:title|script|style|textarea|iframe)\b[^<>]{0,500}/>")
_SPACES = str.maketrans("\r\n", "  ")
_FRONT_MATTER = re.compile(r"---\n(\w+:.{0,5000}?)\n(?:---|\.\.\.)\n", re.DOTALL)
_FIELD = re.compile(r"^(\w+): *[\"']?(.*?)[\"']?$", re.MULTILINE)


class HtmlText:
    """Collects paragraphs from pages, as lxml's parser target. No tree is built."""

    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self.headings: list[int] = []
        self.title = self.author = ""
        self._pieces: list[str] = []
        # For each open element: its tag, whether it is dropped with all its descendants, and
        # whether it is front or back matter, within which a prologue or an epilogue is kept.
        self._open = [("", False, False)]
        self._preformatted = 0

    def feed(self, html: str) -> None:
        from lxml import etree

        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True, no_network=True)
        parser.feed(_EMPTY_RAW_ELEMENT.sub("", html).encode(errors="ignore") or b" ")
        parser.close()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        _, is_dropped, is_outside = self._open[-1]
        if attributes:
            roles = f"{attributes.get('epub:type', '')} {attributes.get('role', '')}"
            types = set(roles.replace("doc-", "").split())
            names = f"{attributes.get('id', '')} {attributes.get('class', '')}".split()
            is_named = not types & {"chapter", *_STORY} and any(
                NAMED_PARATEXT.fullmatch(n[:80]) for n in names
            )
            is_dropped = is_dropped or is_named or bool(types & PARATEXT) or "hidden" in attributes
            is_outside = (is_outside or bool(types & _OUTSIDE_THE_STORY)) and not types & _STORY
            if tag == "meta" and attributes.get("name", "").lower() in ("author", "dc.creator"):
                self.author = attributes.get("content", "")
        self._open.append((tag, is_dropped or tag in _NO_TEXT, is_outside))
        self._preformatted += tag == "pre"
        if tag in _BLOCKS and not is_dropped:
            self._end_paragraph()
        elif tag in ("br", "td", "th"):
            self._add("\n" if tag == "br" else " ")

    def end(self, tag: str) -> None:
        is_dropped = self._open.pop()[1]
        self._preformatted -= tag == "pre"
        if tag in _BLOCKS and not is_dropped and self._end_paragraph() and tag in _HEADINGS:
            self.headings.append(len(self.paragraphs) - 1)

    def data(self, text: str) -> None:
        if self._open[-1][0] == "title" and self._open[-2][0] == "head":
            self.title += text
        self._add(text if self._preformatted else text.translate(_SPACES))

    def close(self) -> None:
        self._end_paragraph()

    def _add(self, text: str) -> None:
        if not any(self._open[-1][1:]):
            self._pieces.append(text)

    def _end_paragraph(self) -> bool:
        text = "".join(self._pieces).strip()
        self._pieces.clear()
        if text:
            self.paragraphs.append(text)
        return bool(text)


class Html(Reader):
    """A web page, without its navigation, notes and scripts."""

    name = "html"
    suffixes = (".html", ".htm", ".xhtml")

    def read(self, path: Path) -> Document:
        content = HtmlText()
        content.feed(read_plain(path))
        return Document(content.paragraphs, content.headings, content.title.strip(), content.author)


class Markdown(Reader):
    """CommonMark, with the title and author of its front matter."""

    name = "markdown"
    suffixes = (".md", ".markdown")

    def read(self, path: Path) -> Document:
        from markdown_it import MarkdownIt

        text = read_plain(path).replace("\r\n", "\n").replace("\r", "\n")
        front = _FRONT_MATTER.match(text)
        fields = dict(_FIELD.findall(front[1] if front else ""))
        # In a manuscript an indent starts a paragraph, not code, and a line break may end one.
        renderer = MarkdownIt("commonmark", {"breaks": True}).disable(["code", "list"])
        content = HtmlText()
        content.feed(renderer.render(text[front.end() if front else 0 :]))
        return Document(
            content.paragraphs, content.headings, fields.get("title", ""), fields.get("author", "")
        )
