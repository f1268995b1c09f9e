"""Markdown."""

import html
import re
from functools import cache
from pathlib import Path
from typing import Any

from booklens.plugin.reader import Reader
from booklens.reading.builder import DocumentBuilder
from booklens.reading.markdown_dialects import LESS_THAN, as_commonmark, without_metadata
from booklens.reading.plain import read_plain
from booklens.reading.web.assembly import add_page
from booklens.reading.web.page import Page
from booklens.reading.web.source import check_tags
from booklens.text.document import Document

_INLINE_MARKUP = re.compile(r"[\\`*_\[<&~]")
_PLAIN_RUN = re.compile(r"\n\n((?:(?:[A-Za-z\"'\u2018\u201c][^\n\\`*_\[<&~|]*+\n)++\n)++)")
_GAP = "\ufdd1"  # a noncharacter, which keeps the place of such a run
_SENTENCE_END = re.compile(r"[.,;\"\u201d][*_]*$")
_LONGEST_UNDERLINED = 100  # characters


class Markdown(Reader):
    """CommonMark and its common dialects, with the title and author of its front matter."""

    name = "markdown"
    suffixes = (".md", ".markdown")

    def read(self, path: Path) -> Document:
        text = read_plain(path).replace("\r\n", "\n").replace("\r", "\n")
        check_tags(path, sum(map(text.count, "*_[`|<\n")))  # before the parser makes tags of them
        text, fields = without_metadata(text)
        page = _rendered(as_commonmark(text)).replace(LESS_THAN, "&lt;")
        builder = DocumentBuilder()
        add_page(Page(page, path).blocks, builder)
        return builder.document(fields.get("title", ""), fields.get("author", ""))


def _rendered(text: str) -> str:
    """Runs of paragraphs without markup, as most are, go round the parser, which is slow."""
    pieces = _PLAIN_RUN.split(text.replace(_GAP, ""))
    marked = _parser().render(f"\n\n{_GAP}\n\n".join(pieces[::2]))
    pieces[::2] = marked.split(_GAP)
    pieces[1::2] = (run.replace("\n\n", "</p><p>").replace("\n", "<br>") for run in pieces[1::2])
    return "".join(pieces)


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.attrs import attrs_plugin
    from mdit_py_plugins.footnote import footnote_plugin

    # In a manuscript an indent starts a paragraph, not code, a dash starts a speech, not a list,
    # and a line break may end a paragraph. Without html_block, Markdown within a <div> is read.
    parser = MarkdownIt("commonmark", {"breaks": True}).disable(["code", "list", "html_block"])
    parser.enable(["table", "strikethrough"])
    parser.use(attrs_plugin, spans=True)
    parser.use(footnote_plugin, move_to_end=False, always_match_refs=True)
    parser.core.ruler.after("block", "rules", _headings_that_are_rules)
    parser.core.ruler.at("inline", _inline)
    parser.add_render_rule("footnote_ref", _note_reference)
    parser.add_render_rule("footnote_reference_open", lambda *_: '<aside role="doc-footnote">')
    parser.add_render_rule("footnote_reference_close", lambda *_: "</aside>")
    return parser


def _headings_that_are_rules(state: Any) -> None:
    """A lone # breaks a scene, and so does --- straight under a paragraph."""
    for at, token in enumerate(state.tokens):
        if token.type != "heading_open":
            continue
        text, closing = state.tokens[at + 1].content, state.tokens[at + 2]
        is_prose = len(text) > _LONGEST_UNDERLINED or (
            " " in text
            and _SENTENCE_END.search(text[-9:])
            and not text.lower().startswith("chapter")
        )
        if not text or (token.markup == "-" and is_prose):
            token.tag, closing.type, closing.content = "p", "html_block", "</p><hr>"


def _inline(state: Any) -> None:
    """As markdown-it's own, but quick for a paragraph without markup, as most are."""
    from markdown_it.token import Token

    for token in state.tokens:
        if token.type != "inline":
            continue
        token.children = []
        if _INLINE_MARKUP.search(token.content):
            state.md.inline.parse(token.content, state.md, state.env, token.children)
        else:
            plain = html.escape(token.content, quote=False).replace("\n", "<br>")
            token.children.append(Token("html_inline", "", 0, content=plain))


def _note_reference(renderer: Any, tokens: Any, at: int, options: Any, env: Any) -> str:
    """Nothing, unless the note itself stands here, ^[like this]."""
    if "label" in tokens[at].meta:
        return ""
    note = env["footnotes"]["list"][tokens[at].meta["id"]]
    return f'<span role="doc-footnote">{html.escape(note["content"])}</span>'
