"""Numbers, titles and names as the report prints them, and values as places in its charts."""

from collections.abc import Callable
from typing import Any


def signed(number: float, shown: Callable[[Any], str]) -> str:
    text = shown(abs(number)).lstrip("+")
    is_zero = not any(digit in text for digit in "123456789")
    return text if is_zero else ("+" if number > 0 else "\N{MINUS SIGN}") + text


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def author_name(listed: str) -> str:
    """ "Jane Austen" from a catalogue's "Austen, Jane, 1775-1817". Any other form stays."""
    parts = [part.partition(" (")[0].strip() for part in listed.partition("|")[0].split(",")]
    names = [part for part in parts if not any(map(str.isdigit, part))]
    if not names or len(names) == len(parts):
        return listed
    return " ".join([*(name.removesuffix(f" {names[0]}") for name in names[1:2]), names[0]])


def axis_around(*values: float, margin: float) -> Callable[[float], float]:
    """Gives a value's place in percent. The browser draws the charts, so their text stays text."""
    room = margin * (max(values) - min(values)) or 1.0
    low, high = min(values) - room, max(values) + room
    return lambda value: round(100 * (value - low) / (high - low), 2)
