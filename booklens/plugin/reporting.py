"""What a plugin adds to a book's report, and the model that it ships."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from numpy.typing import ArrayLike

from booklens.text.book import Book


@dataclass(frozen=True)
class Aspect:
    """A readable name for a part of a model's input, under "What moved the estimate".

    It takes the named `features` of its modalities or, with none named, all that no other aspect
    takes. A modality that is in no aspect is shown under its own name.
    """

    title: str
    about: str
    modalities: Sequence[str]
    features: Sequence[str] = ()


@dataclass(frozen=True)
class Measure:
    """One named number of a `Vector` modality, shown among the training books' own.

    Attributes:
        shown: a format for the value, such as "{:.0f} words".
        less, more: what a lower and a higher value is called, as in "shorter" and "longer".
    """

    title: str
    about: str
    modality: str
    feature: str
    shown: str = "{:.2f}"
    less: str = "lower"
    more: str = "higher"


@dataclass(frozen=True)
class Chart:
    """How something moves through the book.

    Attributes:
        lines: gives each line's values at even steps from the first token to the last. Any number
            of steps will do, one a token included: the report averages them by chapter.
    """

    title: str
    about: str
    lines: Callable[[Book], Mapping[str, ArrayLike]]
    shown: str = "{:.2f}"


@dataclass(frozen=True)
class WordCounts:
    """Names a modality that counts single tokens, from which the report knows their usual rates."""

    modality: str


ReportPart: TypeAlias = Aspect | Measure | Chart | WordCounts


@dataclass(frozen=True)
class ShippedModel:
    """A saved model inside a package. `about` tells its readers what it has learned."""

    name: str
    path: Path
    about: str
