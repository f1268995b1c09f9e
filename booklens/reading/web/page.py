"""Walking through one page of HTML."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from booklens.reading.web.blocks import UNNAMED_PICTURE, BlockWriter, initial_named
from booklens.reading.web.element import Element
from booklens.reading.web.marks import Mark
from booklens.reading.web.source import Source
from booklens.reading.web.styles import Sheet, styles_in

_NO_TEXT = frozenset(
    """
    annotation annotation-xml audio button desc epub:case iframe metadata noembed rp rt rtc
    script select style template title video
    """.split()
)
_COMMONEST = frozenset(["p", "em", "i", "span"])  # bare, they need no closer look, which is slow
# Google Docs gives each note or comment a <div>, and marks only the link that opens it.
_GOOGLE_NOTES = "div > p:first-child > :is([href^='#ftnt_ref'], [href^='#cmnt_ref']):first-child"


class _Context(NamedTuple):
    """What an element passes on to those within it."""

    mark: Mark | None = None
    level: int = 0
    is_pre: bool = False
    is_link: bool = False
    is_raised: bool = False
    is_set_off: bool = False
    is_quoted: bool = False


class Page:
    """A page's blocks and metadata. `mark` is what is known of it from outside."""

    def __init__(
        self,
        html: str,
        path: Path,
        mark: Mark | None = None,
        linked_sheet: Callable[[str], Sheet | None] = lambda href: None,
    ) -> None:
        from selectolax.lexbor import LexborHTMLParser

        source = Source(html, path)
        tree: Any = LexborHTMLParser(source.html)
        title = tree.css_first("head > title")
        author = tree.css_first("meta[name='author' i], meta[name='dc.creator' i]")
        self.title = " ".join(title.text().split()) if title else ""
        self.author: str = author.attrs.get("content") or "" if author else ""
        self.has_pictures = tree.css_first("img, image, svg, object") is not None
        links = tree.css("link[rel='stylesheet' i]")
        sheets = [linked_sheet(link.attrs.get("href") or "") for link in links]
        if css := "\n".join(style.text() for style in tree.css("style")):
            sheets.append(Sheet(css))
        self._styles = styles_in(tree, filter(None, sheets), source.depth)
        for link in tree.css(_GOOGLE_NOTES):
            link.parent.parent.attrs["role"] = "doc-footnote"
        self._out = BlockWriter()
        self.mark = Element(tree.body, self._styles).mark_within(mark) if tree.body else mark
        if tree.body:
            self._walk(tree.body, _Context(mark))
        self.blocks = self._out.blocks
        self.last_anchors = self._out.anchors  # they lead to the next page's first block

    def _walk(self, body: Any, context: _Context) -> None:
        """In a loop, since pages nest deeper than Python's calls may."""
        out, node = self._out, body
        parents: list[tuple[Any, _Context, str]] = []
        while node is not None or parents:
            if node is None:
                node, outer, closing = parents.pop()
                self._leave(closing, context)
                context = outer
            elif node.is_text_node:
                text = node.text_content or ""
                if not context.is_pre:
                    text = text.replace("\n", " ").replace("\t", " ")
                out.write(text, context.is_link, context.is_set_off, context.is_raised)
            elif node.is_element_node and (entered := self._enter(node, context)):
                parents.append((node, context, entered[1]))
                node, context = node.first_child, entered[0]
                continue
            node = node.next if parents else None

    def _leave(self, closing: str, context: _Context) -> None:
        if closing in ("block", "page"):
            self._out.end(context.mark, context.level)
            self._out.opens_page |= closing == "page"
        elif closing == "line":
            self._out.end_line()
        elif closing:
            self._out.write(closing)

    def _enter(self, node: Any, context: _Context) -> tuple[_Context, str] | None:
        """The context within an element and what closes it, or None to pass over it."""
        out, tag = self._out, node.tag
        if tag in _COMMONEST and not (
            context.level or node.attributes or node.mem_id in self._styles
        ):
            if tag == "p":
                out.end(context.mark, 0)
            return context, "block" if tag == "p" else ""
        element = Element(node, self._styles)
        if element.tag in _NO_TEXT:
            return None
        if element.is_block:
            out.end(context.mark, context.level)
        is_plain = not (element.attributes or element.style or element.tag == "del")
        if not is_plain and self._takes_whole(element, context):
            return None
        if element.is_set_off and not context.is_set_off:
            context = context._replace(is_set_off=True)
        out.opens_page |= element.style.get("new page") or element.tag == "mbp:pagebreak"
        if not element.is_block:
            return self._enter_inline(element, context)
        out.opens_scene |= element.is_scene_break
        if element.level:  # the picture before it was a chapter's number, such as I
            out.initial = ""
        mark, is_pre = element.mark_within(context.mark), context.is_pre or element.tag == "pre"
        # A heading that is never closed must not make one of every paragraph after it.
        level = element.level or (0 if element.tag == "p" else context.level)
        if (mark, level, is_pre) != context[:3]:
            context = context._replace(mark=mark, level=level, is_pre=is_pre)
        return context, "page" if element.style.get("ends page") else "block"

    def _takes_whole(self, element: Element, context: _Context) -> bool:
        """Deals with what is not read as it stands, such as page numbers and note references."""
        out = self._out
        out.anchors += filter(None, (element.get("id"), element.get("name")))
        if element.is_page_number:
            return True
        if reference := element.note_reference(out.last, context.is_raised):
            out.refer(*reference)
            return True
        if (element.is_block or element.is_hidden) and not out.last and element.drop_cap:
            out.initial = element.drop_cap
            return True
        if not element.is_block and not context.mark and (mark := element.inline_mark()):
            out.set_aside(" ".join(element.node.text(separator=" ").split()), mark)
            return True
        return False

    def _enter_inline(self, element: Element, context: _Context) -> tuple[_Context, str]:
        out, tag = self._out, element.tag
        if tag in ("br", "td", "th"):
            out.space("\n" if tag == "br" else " ")
        elif tag in ("img", "svg"):
            words = " ".join((element.get("alt") or element.get("title")).split())
            if not context.level and not out.last.isalnum():
                out.initial = initial_named(words) or out.initial
            out.picture = out.picture or words or UNNAMED_PICTURE
            out.opens_scene |= not out.last and not context.level and element.is_scene_break
        elif element.is_line:
            out.end_line()
            return context, "line"
        elif tag == "q":  # the browser supplies its marks
            opening, closing = "\u2018\u2019" if context.is_quoted else "\u201c\u201d"
            out.write(opening)
            return context._replace(is_quoted=not context.is_quoted), closing
        if tag == "a" and element.is_internal_link:
            context = context._replace(is_link=True)
        return context._replace(is_raised=True) if element.is_raised else context, ""
