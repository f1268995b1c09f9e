"""Named styles, their inheritance, and what their names tell."""

import re
from dataclasses import dataclass, field
from typing import TypedDict


class Format(TypedDict, total=False):
    """How a paragraph or a run is set. What is absent is inherited."""

    level: int  # in the outline: 0 for body text
    role: str  # TITLE, RULE, or the name under which such text is omitted
    centred: bool
    bordered: bool
    page_before: bool
    page_after: bool
    list_id: str
    list_level: int
    bold: bool
    size: float
    font: str
    hidden: bool


TITLE, RULE = "title", "rule"

# Word's own styles have English names in a DOCX, but not in an RTF or in other programs' files.
_HEADING = re.compile(
    r"(?:heading|head|überschrift|berschrift|titre|t[ií]tulo|ttulo|titolo|títol|encabezado|kop"
    r"|rubrik|overskrift|otsikko|nagłówek|nadpis|naslov|címsor|başl\u0131k|titlu|заголовок"
    r"|επικεφαλίδα|見出し|标题|標題|제목) ?([1-9])"
)
# Publishers' templates, as in "CSP - Chapter Title" and "Chap Number (cn)".
_DIVISION = re.compile(
    r"(?:\w{1,4} +)?(?:part|chap(?:ter)?|kapitel|chapitre|cap[ií]tulo|capitolo) ?"
    r"(?:title|titel|head(?:ing|er|line)?|überschrift|name|number|num)?(?: ?\d| \(\w+\))?"
)
_ROLES = {
    TITLE: re.compile("(?:book ?)?title|titel|titre|t[ií]tulo|titolo|название"),
    RULE: re.compile("horizontal (?:line|rule)"),
    "contents": re.compile(r"(?:toc|contents|verzeichnis|tm|tdc) ?(?:\d+|heading)"),
    "captions": re.compile("(?:image |table )?caption"),
}


@dataclass
class Style:
    name: str = ""
    parent: str = ""
    own: Format = field(default_factory=Format)
    is_automatic: bool = False  # ODF's way to say that its parent has been adjusted by hand


class Styles:
    def __init__(self, styles: dict[str, Style]) -> None:
        self._styles = styles
        self._resolved: dict[str, Format] = {}

    def __getitem__(self, key: str) -> Format:
        """All that a style sets or inherits. One that is not defined is known by its name."""
        chain: dict[str, Style] = {}
        ancestor = key
        while ancestor and ancestor not in self._resolved and ancestor not in chain:
            chain[ancestor] = self._styles.get(ancestor) or Style(ancestor)
            ancestor = chain[ancestor].parent
        found = self._resolved.get(ancestor, Format())
        for ancestor, style in reversed(chain.items()):
            # Body styles are based on "Caption" or "Title" for their looks alone.
            if not style.is_automatic:
                found = found.copy()
                found.pop("role", None)
            found = self._resolved[ancestor] = found | _implied_by(style) | style.own
        return found


def _implied_by(style: Style) -> Format:
    # Word lists a style's aliases after commas, and ODF writes a space as "_20_".
    name = re.sub("_20_|[_-]", " ", style.name.partition(",")[0]).strip().lower()
    if style.is_automatic:
        return {}
    if match := _HEADING.fullmatch(name):
        return {"level": int(match[1])}
    if _DIVISION.fullmatch(name):
        return {"level": 1}
    for role, names in _ROLES.items():
        if names.fullmatch(name):
            return {"role": role}
    return {}
