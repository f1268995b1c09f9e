"""What a plugin adds to a book's report, and the model that it ships."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from booklens.display import TextTable
from booklens.text.book import Book


@dataclass(frozen=True)
class Aspect:
    """A readable name for a part of a model's input, under "What moved the estimate".

    Attributes:
        title, about: its name, and a few words to go under that.
        modalities: those that it covers. One that is in no aspect is shown under its own name.
        features: the ones that it takes from them; by default, all that no other aspect takes.
        languages: the only ones in which those mean what its title says; by default any.
    """

    title: str
    about: str
    modalities: Sequence[str]
    features: Sequence[str] = ()
    languages: Sequence[str] = ()


@dataclass(frozen=True)
class Measure:
    """One named number of a `Vector` modality, shown among the training books' own.

    Attributes:
        title, about: its heading, and a sentence to go under that.
        modality, feature: the names of the modality, and of the number in its vector.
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
        title, about: its heading, and a sentence to go under that.
        lines: gives each line's values at even steps from the first token to the last. Any number
            of steps will do, one a token included: the report averages them by chapter.
        shown: a format for the values.
    """

    title: str
    about: str
    lines: Callable[[Book], Mapping[str, ArrayLike]]
    shown: str = "{:.2f}"


@dataclass(frozen=True)
class WordCounts:
    """Where a model learns the usual rates of words, from which the report tells overused ones.

    Attributes:
        modality: the name of one that counts single tokens.
    """

    modality: str


@dataclass(frozen=True)
class Section:
    """A section of a plugin's own. If `content` fails or gives nothing, the page goes without it.

    Attributes:
        title: its heading.
        content: takes the `Book` and its `Verdict`, and gives paragraphs and tables in order. A
            paragraph is a string, and a table a list of rows, the header first. All is escaped.
    """

    title: str
    content: Callable[[Book, Any], Iterable[str | TextTable]]


ReportPart: TypeAlias = Aspect | Measure | Chart | Section | WordCounts


@dataclass(frozen=True)
class ShippedModel:
    """A saved model inside a package.

    Attributes:
        name, path: what to call it, and its file.
        about: tells the readers of its predictions what it has learned.
    """

    name: str
    path: Path
    about: str
