"""The contract of a modality: one aspect of a book, as numbers."""

from __future__ import annotations

import inspect
import re
from collections.abc import Sequence
from typing import Literal

from booklens.plugin.encoder import Encoder, State
from booklens.plugin.features import Feature
from booklens.plugin.options import Component
from booklens.plugin.resources import Resource
from booklens.text.book import Book

Part = Literal["text", "cover", "title", "author"]


class Modality(Component):
    """Set `name` and write `extract`. All else is optional.

    Attributes:
        reads: the parts of a book that it uses. A book is extracted again when one of them
            changes. If it reads only the cover, a book without one is skipped without `setup`.
        languages: the ISO 639-1 codes of the only languages that it holds for, such as `("en",)`.
            A book in another has no value, and `extract` never sees it. By default it takes all.
        revision: raise it for a mended value that saved models can still use. Stored values stay
            usable until `extract` redoes them, whereas a new `version` refuses both.
        max_workers: how many processes may run it at once, for a large network.
        fitted: the state that `corpus_fit` learned. It is set before `setup` is called.
    """

    reads: tuple[Part, ...] = ("text", "cover", "title", "author")
    languages: tuple[str, ...] = ()
    revision: int = 0
    max_workers: int | None = None
    fitted: State

    def extract(self, book: Book) -> Feature | None:
        """The book's features, or None if it has no value."""
        raise NotImplementedError(f"{type(self).__name__} does not define extract(book).")

    @property
    def kind(self) -> str:
        """One of "vector", "counts", "sequence" or "any", from `extract`'s return annotation."""
        annotation = str(inspect.signature(self.extract).return_annotation)
        named = set(re.findall("Vector|Counts|Sequence", annotation))
        return named.pop().lower() if len(named) == 1 else "any"

    def holds_for(self, book: Book) -> bool:
        """Whether the book is in one of its `languages`."""
        return not self.languages or book.language in self.languages

    def extract_batch(self, books: Sequence[Book]) -> list[Feature | None]:
        """Override this if batches are faster. After an error, each book is retried alone."""
        return [self.extract(book) for book in books]

    def setup(self, device: str) -> None:
        """Load what `extract` needs. Called once in each process that has work for it."""

    def resources(self) -> list[Resource]:
        """The weights and lexicons to fetch before any work starts."""
        return []

    def corpus_fit(self) -> CorpusFit | None:
        """The unsupervised fit, such as word vectors, that it needs from the corpus, if any."""
        return None

    def encoder(self) -> Encoder | None:
        """How its values become a model's input. None takes the default for their kind."""
        return None


class CorpusFit(Component):
    """Unsupervised state, such as word vectors, learned once from the non-test books.

    Modalities whose fits have the same name and options share one.
    """

    def resources(self) -> list[Resource]:
        """What fitting needs besides the books. A saved model no longer needs these."""
        return []

    def fit(self, books: Sequence[Book]) -> State:
        """Learn from the books. They are loaded lazily on each access, so memory stays small."""
        raise NotImplementedError(f"{type(self).__name__} does not define fit(books).")
