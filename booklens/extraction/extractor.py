"""The one loop that runs modalities on books, for the store and for use in memory alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from booklens.devices import current_device
from booklens.errors import PluginError, describe
from booklens.extraction.lazy_books import limited
from booklens.plugin.encoder import State
from booklens.plugin.features import Feature
from booklens.plugin.modality import Modality
from booklens.text.book import Book

Extracted = Feature | BaseException | None
"""A book's value, the exception that it raised, or None if it has no value."""

BATCH_BOOKS = 8


class SetupError(PluginError):
    """A modality cannot start, through no fault of any book."""


class Extractor:
    """A modality that sets itself up when it first has work. `load_fit` gives its corpus fit.

    `extract_all` gives it only the first `max_sentences` of each book.
    """

    def __init__(
        self,
        modality: Modality,
        load_fit: Callable[[], State] | None = None,
        max_sentences: int | None = None,
    ) -> None:
        self.modality = modality.configured({})
        self._load_fit, self.max_sentences = load_fit, max_sentences
        self._is_ready = False
        self._setup_error: SetupError | None = None

    def __call__(self, books: Sequence[Book]) -> list[Extracted]:
        """A failure stays with its book."""
        if not books or self._set_up():
            return [self._setup_error] * len(books)
        try:
            rows = [row for row, book in enumerate(books) if self.modality.holds_for(book)]
            values = self.modality.extract_batch([books[row] for row in rows]) if rows else []
            by_row = dict(zip(rows, values, strict=True))
            return [_checked(by_row.get(row)) for row in range(len(books))]
        except (Exception, SystemExit) as error:
            return [error] if len(books) == 1 else [self([book])[0] for book in books]

    def _set_up(self) -> SetupError | None:
        if not (self._is_ready or self._setup_error):
            try:
                if self._load_fit:
                    self.modality.fitted = self._load_fit()
                if type(self.modality).setup is not Modality.setup:  # spares others torch's import
                    self.modality.setup(current_device())
                self._is_ready = True
            except (Exception, SystemExit) as error:
                self._setup_error = SetupError(
                    f"Setting {self.modality.name} up failed. {describe(error)}"
                )
                self._setup_error.__cause__ = error
        return self._setup_error


def extract_all(
    extractors: Mapping[str, Extractor],
    books: Sequence[Book],
    is_wanted: Callable[[int, str], bool] = lambda row, name: True,
) -> Iterator[tuple[int, str, Extracted]]:
    """Each wanted book's row, a modality's name, and what that made of it.

    All the modalities see a batch before the next is opened, so a book is read only once.
    """
    for start in range(0, len(books), BATCH_BOOKS):
        batch = books[start : start + BATCH_BOOKS]
        limits = {extract.max_sentences for extract in extractors.values()}
        openings = {limit: [limited(book, limit) for book in batch] for limit in limits}
        for name, extract in extractors.items():
            rows = [row for row in range(start, start + len(batch)) if is_wanted(row, name)]
            found = extract([openings[extract.max_sentences][row - start] for row in rows])
            yield from ((row, name, each) for row, each in zip(rows, found, strict=True))


def _checked(value: object) -> Feature | None:
    if value is None or isinstance(value, Feature):
        return value
    raise PluginError(
        f"extract gave a {type(value).__name__}. "
        "It must give a booklens.Vector, Counts or Sequence, or None."
    )
