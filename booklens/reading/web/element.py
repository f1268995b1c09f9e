"""One element of a page, and what it is: a note reference, a drop cap, a mark of matter."""

import re
from itertools import islice
from typing import Any

from booklens.reading.web import marks
from booklens.reading.web.blocks import is_initial
from booklens.reading.web.marks import Mark
from booklens.reading.web.styles import Style, style_of

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_SECTIONS = frozenset("article aside body div main section".split())
_BLOCKS = _SECTIONS.union(
    _LEVELS,
    """
    address blockquote caption center dd details dialog dl dt fieldset figcaption figure footer
    form header hgroup hr legend li nav noscript ol p pre summary table text tr ul xmp
    """.split(),
)
_MARKED_BY_TAG = {"nav": marks.CONTENTS, "figcaption": "captions"}
_SET_OFF_BY_TAG = frozenset(["b", "big", "center", "strong"])
_SCENE_BREAK = re.compile(r"(?:scene|section|space)[-_]?break|\b(?:dinkus|ornament|tb)\b")
_DROP_CAP = re.compile(r"drop|initial|lettrine")
_PAGE_CLASS = re.compile(r"(?<!\S)page(?:num|no|-?number)(?!\S)")
_REFERENCE_CLASS = re.compile(r"(?:foot|end)note|note-?ref|fnanchor|fnref|msocomanchor")
_MOST_NODES = 24  # in a page number, a note reference or a drop cap


class Element:
    __slots__ = ("_styles", "attributes", "classes", "is_block", "node", "style", "tag", "terms")

    def __init__(self, node: Any, styles: dict[int, Style]) -> None:
        self.node, self._styles = node, styles
        self.tag: str = node.tag.removeprefix("html:").removeprefix("xhtml:")
        self.is_block = self.tag in _BLOCKS
        self.attributes: dict[str, str] = {k: v or "" for k, v in node.attributes.items()}
        self.classes = self.get("class").lower()
        self.terms = f"{self.get('epub:type')} {self.get('role')}".replace("doc-", "").split()
        self.style = styles.get(node.mem_id, {})
        if "style" in self.attributes:
            self.style = self.style | style_of(self.attributes["style"])

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    def _nodes(self) -> list[Any]:
        return list(islice(self.node.traverse(include_text=True), _MOST_NODES + 1))

    @property
    def short_text(self) -> str:
        """Its text, or else words that stand for much text: nested ones must not read it all."""
        if len(nodes := self._nodes()) > _MOST_NODES:
            return "much text"
        return "".join(node.text_content for node in nodes if node.is_text_node).strip()[:200]

    @property
    def level(self) -> int:
        if "heading" in self.terms:
            return _LEVELS.get(f"h{self.get('aria-level')}", 2)
        return _LEVELS.get(self.tag, 0)

    @property
    def is_hidden(self) -> bool:
        return self.style.get("hidden") or "hidden" in self.attributes or self.tag == "noscript"

    @property
    def is_set_off(self) -> bool:
        if self.tag in _SET_OFF_BY_TAG or self.get("align").lower() == "center":
            return True
        return any(map(self.style.get, ("bold", "centred", "large")))

    @property
    def is_line(self) -> bool:
        """Whether it is inline by its tag, and a line of its own by its style."""
        return self.style.get("block", False) and not self.style.get("float") and not self.drop_cap

    @property
    def is_scene_break(self) -> bool:
        if self.tag == "hr":
            return "pagebreak" not in self.terms
        return bool(_SCENE_BREAK.search(self.classes)) and not marks.letters(self.short_text)

    @property
    def is_page_number(self) -> bool:
        if "pagebreak" not in self.terms and not _PAGE_CLASS.search(self.classes):
            return False
        return marks.is_page_number(self.short_text, self.get("title") or self.get("aria-label"))

    @property
    def drop_cap(self) -> str:
        """Its letter, if it is a box that holds a paragraph's first one, or hides a picture's."""
        floats = self.style.get("float") or (self.tag == "table" and self.get("align") == "left")
        is_box = floats or self.is_hidden or _DROP_CAP.search(self.classes)
        return self.short_text if is_box and not self.level and is_initial(self.short_text) else ""

    def note_reference(self, after: str, is_raised: bool) -> tuple[str, str] | None:
        """The target and the sign, if it is one. `after` is the character before it, if any."""
        is_marked = "noteref" in self.terms or _REFERENCE_CLASS.search(self.classes)
        if self.is_block or not (is_marked or self.is_internal_link):
            return None
        # At the start of a paragraph, such a link is a chapter's number or a note's own.
        if not (after or "noteref" in self.terms) or not marks.is_note_sign(
            sign := self.short_text
        ):
            return None
        inner = [Element(node, self._styles) for node in self._nodes() if node.is_element_node]
        is_raised = is_raised or any(each.is_raised for each in inner)
        is_attached = sign.isdigit() and not after.isspace() and after not in "([$#-\u2013"
        if is_marked or is_raised or is_attached or not sign.isalnum():
            return next(filter(None, (each.get("href") for each in inner)), ""), sign
        return None

    @property
    def is_internal_link(self) -> bool:
        href = self.get("href")
        return "#" in href or (bool(href) and ":" not in href)

    @property
    def is_raised(self) -> bool:
        return self.tag == "sup" or self.style.get("raised", False)

    def inline_mark(self) -> Mark | None:
        """Within a paragraph only notes and hidden or deleted words are left out."""
        if self.tag == "del":
            return Mark("deleted text")
        if self.is_hidden:
            return Mark(marks.HIDDEN)
        if self.tag != "a" and marks.is_note(self.classes, "", self.terms):
            return Mark(marks.FOOTNOTES)
        return None

    def mark_within(self, outer: Mark | None) -> Mark | None:
        """The mark of a block's content. A chapter is story, whatever is said around it."""
        if self.tag in _SECTIONS and not marks.STORY_TERMS.isdisjoint(self.terms):
            outer = None
            if "bodymatter" not in self.terms or "chapter" in self.terms:
                return None
        if outer and outer.is_certain and outer.name not in marks.VAGUE:
            return outer
        if self.tag in _MARKED_BY_TAG:
            return Mark(_MARKED_BY_TAG[self.tag])
        if not (self.attributes or self.is_hidden):
            return outer
        if mark := marks.certain_mark(self.classes, self.get("id"), self.terms):
            return mark
        if outer and outer.is_certain:
            return outer
        if self.is_hidden:
            return Mark(marks.HIDDEN)
        if self.level:  # its id is made of its words, and what follows it is not within it
            return outer
        return marks.named_mark(self.classes, self.get("id")) or outer
