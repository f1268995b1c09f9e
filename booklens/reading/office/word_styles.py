"""A DOCX's formats: its styles, what is set by hand, and its lists."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from booklens.reading.office.elements import attribute, child, descendants, integer, name_of
from booklens.reading.office.numbering import MOST_LEVELS, Counters, Level
from booklens.reading.office.styles import Format, Style, Styles

_BODY_LEVEL = 9


def is_on(value: str) -> bool:
    """Of a switch that is present: it is on unless it says otherwise."""
    return value not in ("0", "false", "off")


def _format(*properties: Any) -> Format:
    """What these `pPr` and `rPr` elements set."""
    found = Format()
    for element in (each for parent in properties if parent is not None for each in parent):
        match name_of(element):
            case "b":
                found["bold"] = is_on(attribute(element))
            case "vanish":
                found["hidden"] = is_on(attribute(element))
            case "sz":
                found["size"] = integer(attribute(element)) / 2
            case "rFonts" if font := attribute(element, "ascii"):
                found["font"] = font
            case "jc":
                found["centred"] = attribute(element) == "center"
            case "outlineLvl":
                level = integer(attribute(element), _BODY_LEVEL)
                found["level"] = level + 1 if level < _BODY_LEVEL else 0
            case "pageBreakBefore":
                found["page_before"] = is_on(attribute(element))
            case "sectPr":
                found["page_after"] = True
            case "pBdr":
                found["bordered"] = attribute(child(element, "bottom")) not in ("", "nil", "none")
            case "numPr":
                if list_id := attribute(child(element, "numId")):
                    found["list_id"] = list_id
                if depth := attribute(child(element, "ilvl")):
                    found["list_level"] = integer(depth)
    return found


class WordStyles:
    def __init__(self, root: Any) -> None:
        self._defaults = _format(child(root, "docDefaults", "rPrDefault", "rPr"))
        self._default_style = ""
        styles = {}
        for style in descendants(root, "style"):
            key = attribute(style, "styleId")
            own = _format(child(style, "pPr"), child(style, "rPr"))
            name, parent = attribute(child(style, "name")), attribute(child(style, "basedOn"))
            styles[key] = Style(name or key, parent, own)
            if attribute(style, "type") == "paragraph" and is_on(
                attribute(style, "default") or "0"
            ):
                self._default_style = key
        self._styles = Styles(styles)

    def paragraph(self, properties: Any) -> Format:
        key = attribute(child(properties, "pStyle")) or self._default_style
        return self._defaults | self._styles[key] | _format(properties)

    def run(self, properties: Any, paragraph: Format) -> Format:
        found = paragraph.copy()
        if key := attribute(child(properties, "rStyle")):
            found |= (style := self._styles[key])
            # Set by both the paragraph's style and the run's, it is switched off again.
            found["hidden"] = paragraph.get("hidden", False) != style.get("hidden", False)
        found.pop("role", None)
        return found | _format(properties)


class WordLists:
    """Lists that share an abstract definition count on from one another, unless told to restart."""

    def __init__(self, root: Any) -> None:
        abstracts, named, links = {}, {}, {}
        for abstract in descendants(root, "abstractNum"):
            abstracts[key := attribute(abstract, "abstractNumId")] = _levels(abstract)
            if name := attribute(child(abstract, "styleLink")):
                named[name] = key
            links[key] = attribute(child(abstract, "numStyleLink"))
        self._lists: dict[str, tuple[str, dict[int, Level]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counters: dict[str, Counters] = defaultdict(Counters)
        for each in descendants(root, "num"):
            list_id, key = attribute(each, "numId"), attribute(child(each, "abstractNumId"))
            key = named.get(links.get(key, ""), key)
            levels = abstracts.get(key, {}) | _levels(each)
            for override in descendants(each, "lvlOverride"):
                depth = integer(attribute(override, "ilvl"))
                if (start := attribute(child(override, "startOverride"))) and depth in levels:
                    levels[depth] = replace(levels[depth], start=integer(start))
                    self._restarts[list_id, depth] = integer(start)
            self._lists[list_id] = key, levels

    def label(self, paragraph: Format) -> str:
        """Count the paragraph, and give its number or bullet."""
        if (list_id := paragraph.get("list_id", "")) not in self._lists:
            return ""
        (key, levels), depth = self._lists[list_id], paragraph.get("list_level", 0)
        return self._counters[key].label(levels, depth, self._restarts.pop((list_id, depth), None))


def _levels(parent: Any) -> dict[int, Level]:
    return {
        depth: Level(
            attribute(child(level, "lvlText")),
            attribute(next(descendants(level, "numFmt"), None)),
            integer(attribute(child(level, "start"))),
            attribute(child(level, "lvlRestart")) != "0",
        )
        for level in descendants(parent, "lvl")
        if (depth := integer(attribute(level, "ilvl"))) < MOST_LEVELS
    }
