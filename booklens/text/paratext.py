"""What stands in a book's file and is not its story."""

from dataclasses import dataclass
from typing import Literal

Place = Literal["front", "inside", "back"]


@dataclass(frozen=True)
class Paratext:
    """A part of the file that is left out of the story.

    Attributes:
        name: its heading, or what it is, such as "title page" or "footnotes".
        text: its text.
        place: "front" or "back" for front and back matter, and "inside" for such as footnotes.
    """

    name: str
    text: str
    place: Place

    @property
    def word_count(self) -> int:
        """Its size in words."""
        return len(self.text.split())
