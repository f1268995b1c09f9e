"""XML by local names, since Word's strict and transitional files differ in their namespaces."""

from collections.abc import Iterator
from typing import Any


def name_of(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def attributes(element: Any) -> dict[str, str]:
    pairs = () if element is None else element.items()
    return {key.rpartition("}")[2]: value for key, value in pairs}


def attribute(element: Any, name: str = "val") -> str:
    return attributes(element).get(name, "")


def child(element: Any, *names: str) -> Any:
    """The first element down this path of names, or None."""
    for name in names:
        element = None if element is None else next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def descendants(element: Any, *names: str) -> Iterator[Any]:
    return iter(()) if element is None else element.iter(*(f"{{*}}{name}" for name in names))


def text_of(element: Any, *names: str) -> str:
    """The text of the first descendant that has the first of these names to be found."""
    texts = (each.text for name in names for each in descendants(element, name))
    return next(filter(None, texts), "")


def integer(text: str, default: int = 0) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default
