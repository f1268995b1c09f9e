"""The little of CSS that bears on the text: what is hidden, a line of its own, or a heading."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

Style = dict[str, bool]  # "hidden", "block", "float", "bold", "centred", "large", "new page"...

MOST_SHEET = 300_000  # characters; the rest of a longer one is embedded fonts or a framework
_MOST_RULES = 300  # that can apply to one page
_MOST_MATCHES = 20  # for each element, on average
_MOST_STEPS = 3000  # up through the ancestors of each element, for all the rules
_BEARS_ON_TEXT = re.compile(r"display|float|font-(?:weight|size)|text-align|break-|vertical", re.I)
# With no pseudo-class and three parts at most, a selector is quick to match.
_PART = r"(?:[\w.#*-]|\[[\w\s\"'~=:-]*+\])++"
_SELECTOR = re.compile(rf"{_PART}(?:[\s>+]++{_PART}){{0,2}}")
_DESCENDANT = re.compile(r"[^\s>+]\s++[^>+]")
_CLASS = re.compile(r"\.([\w-]+)")
_SIZE = re.compile(r"(\d{1,4}(?:\.\d+)?)(em|rem|%|pt|px)")
_LARGE = {"em": 1.15, "rem": 1.15, "%": 115, "pt": 14, "px": 19}
_SCREENS = frozenset(["all", "screen", "amzn-kf8"])
_NEW_PAGE = ("always", "page", "left", "right")


@lru_cache(maxsize=1024)
def style_of(declarations: str) -> Style:
    """The result is shared, and is not to be changed."""
    if len(declarations) > 5000 or not _BEARS_ON_TEXT.search(declarations):
        return {}
    import tinycss2

    style = {}
    for each in tinycss2.parse_declaration_list(declarations):
        if each.type != "declaration":
            continue
        words = (
            token
            for token in each.value
            if token.type in ("ident", "number", "dimension", "percentage")
        )
        value = tinycss2.serialize(words).lower()
        match each.lower_name.removeprefix("page-"):
            case "display":
                style["hidden"] = value == "none"
                style["block"] = value in ("block", "list-item", "table-row", "flex")
            case "float":
                style["float"] = value in ("left", "right")
            case "font-weight":
                style["bold"] = value in ("bold", "bolder", "600", "700", "800", "900")
            case "font-size":
                size = _SIZE.fullmatch(value)
                style["large"] = float(size[1]) >= _LARGE[size[2]] if size else "large" in value
            case "text-align":
                style["centred"] = value == "center"
            case "vertical-align":
                style["raised"] = value == "super"
            case "break-before":
                style["new page"] = value in _NEW_PAGE
            case "break-after":
                style["ends page"] = value in _NEW_PAGE
    return style


def _rules_for_screens(css: str) -> Iterator[Any]:
    import tinycss2

    for rule in tinycss2.parse_stylesheet(css):
        if rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            words = {getattr(token, "lower_value", token.type) for token in rule.prelude}
            if words & _SCREENS and not words & {"and", "not"}:
                yield from tinycss2.parse_rule_list(rule.content)
        else:
            yield rule


class Sheet:
    """A style sheet's rules, by a class that each needs."""

    def __init__(self, css: str) -> None:
        import tinycss2

        self.by_class: dict[str, list[tuple[int, str, Style]]] = defaultdict(list)
        for order, rule in enumerate(_rules_for_screens(css[:MOST_SHEET])):
            if rule.type != "qualified-rule":
                continue
            with suppress(RecursionError):  # brackets nested hundreds deep are no real rule
                if style := style_of(tinycss2.serialize(rule.content)):
                    for selector in map(str.strip, tinycss2.serialize(rule.prelude).split(",")):
                        if _SELECTOR.fullmatch(selector):
                            needed = _CLASS.findall(selector) or [""]
                            self.by_class[needed[-1]].append((order, selector, style))


def styles_in(tree: Any, sheets: Iterable[Sheet], depth: int) -> dict[int, Style]:
    """The style that the sheets give each element, by its `mem_id`. `depth` is the page's."""
    from selectolax.lexbor import SelectolaxError

    if not (sheets := [sheet for sheet in islice(sheets, 20) if sheet.by_class]):
        return {}
    lists = {node.attrs.get("class") or "" for node in tree.css("[class]")}
    classes = ["", *sorted({name for names in lists for name in names.split()})]
    rules = (
        (
            (selector.count("#"), selector.count(".") + selector.count("["), at, order),
            selector,
            style,
        )
        for name in classes
        for at, sheet in enumerate(sheets)
        for order, selector, style in sheet.by_class.get(name, ())
    )
    styles: dict[int, Style] = defaultdict(dict)
    matches = steps = 0
    for _, selector, style in sorted(islice(rules, _MOST_RULES), key=lambda rule: rule[0]):
        cost = depth ** len(_DESCENDANT.findall(selector))
        if steps + cost > _MOST_STEPS:
            continue
        steps += cost
        with suppress(SelectolaxError):  # a browser too passes over a selector that is wrong
            for node in tree.css(selector):
                styles[node.mem_id].update(style)
                matches += 1
        if matches > _MOST_MATCHES * len(styles):
            break
    return styles
