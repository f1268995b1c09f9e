"""A line of type."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

NOTE_MARK = r"\d{1,3}|[*†‡]{1,3}|(?<![^\W\d])[ivx]{1,6}\b"
LARGE = 1.15  # times the body's size


@dataclass(frozen=True, slots=True)
class Line:
    """Measures are in points, on the page turned so that its text is upright.

    Attributes:
        y: the baseline, from the foot of the page.
        follows_space: whether the file has a space before it, and not merely room for one.
        notes: the marks of the notes that it refers to, which are taken out of `text`.
        opens_note: whether `text` begins with a raised mark.
    """

    text: str
    left: float
    right: float
    y: float
    size: float
    is_bold: bool = False
    is_faint: bool = False
    follows_space: bool = False
    notes: tuple[str, ...] = ()
    opens_note: bool = False


def turned(x: float, y: float, turns: int) -> tuple[float, float]:
    """A point, after this many quarter turns clockwise."""
    return ((x, y), (y, -x), (-x, -y), (-y, x))[turns]


class Page:
    """`slanted` has the text that runs in another direction than most of the page's."""

    def __init__(self, box: tuple[float, float, float, float], turns: int) -> None:
        (x1, y1), (x2, y2) = turned(*box[:2], turns), turned(*box[2:], turns)
        self.left, self._foot, self._turns = min(x1, x2), min(y1, y2), turns
        self.width, self.height = abs(x2 - x1), abs(y2 - y1)
        self.lines: list[Line] = []
        self.slanted: list[str] = []

    def upright(self, x: float, y: float) -> tuple[float, float]:
        """From the file's coordinates to those of the lines."""
        x, y = turned(x, y, self._turns)
        return x - self.left, y - self._foot


def body_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0) or 1


def is_same_size(one: float, other: float) -> bool:
    return one < LARGE * other and other < LARGE * one
