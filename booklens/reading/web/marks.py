"""What an element's attributes, or a page's name, say that it is."""

import re
from dataclasses import dataclass

CONTENTS, FOOTNOTES, HIDDEN = "contents", "footnotes", "hidden text"
FRONT_MATTER, BACK_MATTER, NON_LINEAR = (
    "front matter",
    "back matter",
    "pages outside the reading order",
)
VAGUE = frozenset([FRONT_MATTER, BACK_MATTER, NON_LINEAR])  # where a part is, and not what


@dataclass(frozen=True, eq=False)
class Mark:
    """Says that one element or page is no part of the story.

    Attributes:
        name: what it is instead.
        is_certain: whether a standard's term says so. A mere name needs more evidence.
        may_be_title: whether that name is an id or a file's, which are often made of a heading.
    """

    name: str
    is_certain: bool = True
    may_be_title: bool = False


# By the terms of epub:type, ARIA roles and EPUB 2's guide.
_TERMS = {
    "acknowledgements": "acknowledgements acknowledgments",
    "bibliography": "bibliography",
    "cast list": "z3998:dramatis-personae",
    "colophon": "colophon",
    CONTENTS: "toc toc-brief landmarks loi lot page-list pagelist",
    "copyright page": "copyright-page copyright",
    "cover": "cover",
    "credits": "contributors credits other-credits",
    "dedication": "dedication",
    "endnotes": "endnote endnotes notes rearnote rearnotes",
    FOOTNOTES: "footnote footnotes",
    "imprint": "imprimatur imprint",
    "index": "index",
    "navigation": "navigation contentinfo search",
    "other books": "seriespage",
    "title page": "halftitlepage title-page titlepage",
}
BY_TERM = {term: name for name, terms in _TERMS.items() for term in terms.split()}
STORY_TERMS = frozenset(["chapter", "prologue", "epilogue", "bodymatter"])
_DIVISIONS = {"frontmatter": FRONT_MATTER, "backmatter": BACK_MATTER}

# Publishers have no standard term for some of these, and name them in an id, a class or a file.
_NAMES = {
    "about the author": "aboutthe(?:author|publisher)|about(?:author|publisher)",
    "colophon": "colophon",
    CONTENTS: "toc|contents|tableofcontents",
    "copyright page": "copyright(?:page)?",
    "cover": "cover(?:page)?",
    "other books": "alsoby.*|adcard",
    "praise": "praise(?:for.*|page)?",
    "title page": "(?:half)?titlepage|halftitle",
}
_NAMED = re.compile("|".join(f"({pattern})" for pattern in _NAMES.values()))
_NUMBERING = re.compile(r"^(?:(?:[^\W_]*\d[^\W_]*|[fb]m|epub)[-_])+|[-_]r?\d+$")
# The classes and ids that pandoc, Word, LibreOffice, InDesign and Project Gutenberg write.
_NOTE_CLASS = re.compile(
    r"(?<!\S)(?:_id|mso|sd)?(?:foot|end)note(?:s|text|-western|-cjk|-ctl)?(?!\S)"
)
_NOTE_ID = re.compile(r"(?:sdfootnote|sdendnote|ftn|edn)\d+")
_BY_CLASS = {
    "pg-boilerplate": "Project Gutenberg's notices",
    "msocommenttext": "comments",
    "msocomtxt": "comments",
}

_PAGE_NUMBER = re.compile(
    r"\W*(?:(?i:page|pg|p)\W*)?(\d{1,4}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})|[IVXL]{2,7})\W*"
)
_NOTE_SIGN = re.compile(
    r"[\[(]?(?:\d{1,4}|[a-zA-Z]|[ivx]{1,6}|[A-Z]{1,3}\d{1,3}|[*†‡§¶⁰¹²³⁴-⁹]{1,4})[\])]?"
)


def letters(text: str) -> str:
    return "".join(filter(str.isalpha, text[:200])).lower()


def mark_of_name(name: str, may_be_title: bool = True) -> Mark | None:
    """Only the whole name counts: `faint-praise`, `has-toc` and `_Toc411` say nothing."""
    slug = letters(_NUMBERING.sub("", name[:80].lower()))
    if name.startswith("_") or not (match := _NAMED.fullmatch(slug)):
        return None
    return Mark(list(_NAMES)[(match.lastindex or 1) - 1], False, may_be_title)


def is_note(classes: str, id_: str, terms: list[str]) -> bool:
    return bool(_NOTE_CLASS.search(classes) or _NOTE_ID.fullmatch(id_) or "footnote" in terms)


def certain_mark(classes: str, id_: str, terms: list[str]) -> Mark | None:
    names = [BY_TERM[term] for term in terms if term in BY_TERM]
    names += [_BY_CLASS[name] for name in classes.split() if name in _BY_CLASS]
    names += [FOOTNOTES] * is_note(classes, id_, terms)
    names += [_DIVISIONS[term] for term in terms if term in _DIVISIONS]
    return Mark(names[0]) if names else None


def named_mark(classes: str, id_: str) -> Mark | None:
    for name in classes.split():
        if mark := mark_of_name(name, may_be_title=False):
            return mark
    return mark_of_name(id_) if id_ else None


def is_page_number(text: str, label: str) -> bool:
    """A page-break mark may hold the page's number, or else the first words of the page."""
    number = _PAGE_NUMBER.fullmatch(text)
    return bool(number and number[1] in (label or text)) or (text == label and 0 < len(text) < 9)


def is_note_sign(text: str) -> bool:
    return bool(_NOTE_SIGN.fullmatch(text))
