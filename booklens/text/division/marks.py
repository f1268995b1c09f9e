"""Headings and sections, by their paragraphs' indices in a `Layout`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from booklens.text.matter_names import Kind
from booklens.text.numbering import Numbered

LONGEST_TITLE = 160  # characters
PAGE = 1_500
MOST_SECTIONS = 500  # of front or back matter; real books have a few dozen


class Mark(NamedTuple):
    """A heading, with its number if it has one, or its kind if its words tell that."""

    at: int
    title: str
    number: Numbered | None = None
    kind: Kind | None = None

    @property
    def value(self) -> int:
        return self.number.number if self.number else 0

    @property
    def rank(self) -> str:
        return self.number.rank if self.number else ""


Layer = list[Mark]
"""Headings of one level, in order."""

Headings = Mapping[int, Mark]


class Section(NamedTuple):
    """The paragraphs from `first` up to `stop`."""

    first: int
    stop: int
    name: str


def in_order(sections: Iterable[Section]) -> list[Section]:
    """With no overlap, and none empty."""
    found: list[Section] = []
    for section in sorted(sections):
        first = max(section.first, found[-1].stop if found else 0)
        if first < section.stop:
            found.append(section._replace(first=first))
    return found


def most(flags: Iterable[object]) -> bool:
    """Whether over half are true."""
    return sum(1 if flag else -1 for flag in flags) > 0
