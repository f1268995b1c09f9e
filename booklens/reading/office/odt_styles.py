"""An ODT's formats: its named and automatic styles, and its lists."""

import re
from collections import defaultdict
from typing import Any

from booklens.reading.office.elements import attribute, attributes, child, descendants, integer
from booklens.reading.office.numbering import MOST_LEVELS, Counters, Level
from booklens.reading.office.styles import Format, Style, Styles

OUTLINE = "\0outline"  # the list of the headings, under a name that no other can have
_POINTS = re.compile(r"(\d{1,4}(?:\.\d{1,4})?)pt")
_KINDS = {"": "none", "I": "upperRoman", "i": "lowerRoman", "A": "upperLetter", "a": "lowerLetter"}
# LibreOffice names its other kinds by example, as in "One, Two, Three, ...".
_KINDS |= {"One": "cardinalText", "1st": "ordinal", "First": "ordinalText", "01": "decimalZero"}


def styles_of(roots: list[Any], family: str) -> Styles:
    styles = {}
    for group in _groups(roots):
        is_automatic = group.tag.endswith("automatic-styles")
        for style in descendants(group, "style"):
            if (given := attributes(style)).get("family") == family:
                key = given.get("name", "")
                name, parent = given.get("display-name", key), given.get("parent-style-name", "")
                styles[key] = Style(name, parent, _format(style), is_automatic)
    return Styles(styles)


def _groups(roots: list[Any]) -> list[Any]:
    """`roots` are the styles' part and the content's. The former's automatic styles are those of
    the page heads, and reuse the names of the body's."""
    shared, content = roots
    groups = child(shared, "styles"), child(content, "styles"), child(content, "automatic-styles")
    return [group for group in groups if group is not None]


def _format(style: Any) -> Format:
    found = Format()
    given = attributes(style)
    for part in ("paragraph-properties", "text-properties"):
        given |= attributes(child(style, part))
    for name, value in given.items():
        match name:
            case "default-outline-level":
                found["level"] = integer(value)
            case "list-style-name":
                found["list_id"] = value
            case "text-align":
                found["centred"] = value == "center"
            case "break-before":
                found["page_before"] = value == "page"
            case "break-after":
                found["page_after"] = value == "page"
            case "border-bottom":
                found["bordered"] = value != "none"
            case "font-weight":
                found["bold"] = value == "bold" or integer(value) >= 600
            case "font-size" if size := _POINTS.fullmatch(value):
                found["size"] = float(size[1])
            case "font-name":
                found["font"] = value
            case "display":
                found["hidden"] = value == "none"
    if given.get("master-page-name"):
        found["page_before"] = True
    return found


class OdtLists:
    def __init__(self, roots: list[Any]) -> None:
        self._levels = {
            OUTLINE if each.tag.endswith("outline-style") else attribute(each, "name"): _levels(
                each
            )
            for group in _groups(roots)
            for each in descendants(group, "list-style", "outline-style")
        }
        self._by_id: dict[str, Counters] = {}
        self._last: dict[str, Counters] = defaultdict(Counters)  # by style

    def counters(self, element: Any, style: str) -> Counters:
        """Those of an outermost list: its own, or those of the list that it continues."""
        given = attributes(element)
        found = self._by_id.get(given.get("continue-list", ""))
        if found is None:
            goes_on = style == OUTLINE or given.get("continue-numbering") == "true"
            found = self._last[style] if goes_on else Counters()
        self._last[style] = found
        if "id" in given:
            self._by_id[given["id"]] = found
        return found

    def label(self, counters: Counters, style: str, depth: int, start: str) -> str:
        levels = self._levels.get(style) or self._levels.get(OUTLINE if style == "Outline" else "")
        return counters.label(levels or {}, depth, integer(start) if start else None)


def _levels(style: Any) -> dict[int, Level]:
    levels = {}
    for given in map(attributes, style):
        if 0 < (level := integer(given.get("level", ""))) <= MOST_LEVELS:
            first = max(1, level + 1 - integer(given.get("display-levels", ""), 1))
            numbers = ".".join(f"%{each}" for each in range(first, level + 1))
            pattern = given.get("num-prefix", "") + numbers + given.get("num-suffix", "")
            kind = _KINDS.get(given.get("num-format", "").partition(",")[0], "decimal")
            start = integer(given.get("start-value", ""), 1)
            levels[level - 1] = Level(given.get("bullet-char", pattern), kind, start)
    return levels
