"""The result of an extraction: counts by modality, and failures."""

from dataclasses import dataclass, field

from booklens.display import Displayed, TextTable
from booklens.errors import BooklensError, some
from booklens.extraction.tasks import Failure, SetupFailure
from booklens.store.store import Store


@dataclass
class Tally:
    """One modality's numbers of books.

    Attributes:
        extracted: books whose value was stored in this run.
        up_to_date: books whose stored value was current already.
        not_applicable: books without the part that it reads, such as a cover, or in a language
            that it does not hold for.
        failed: books for which it raised an error or crashed.
    """

    extracted: int = 0
    up_to_date: int = 0
    not_applicable: int = 0
    failed: int = 0


@dataclass(repr=False)
class Extraction(Displayed):
    """What an extraction did.

    Attributes:
        store: the store that it filled.
        modalities: a `Tally` for each modality, by name.
        failures: what failed, and why. One without a `book_id` concerns a whole modality.
        orphans, pruned: the store's files that belong to no book, and those that were removed.
    """

    store: Store
    modalities: dict[str, Tally]
    failures: list[Failure] = field(default_factory=list)
    orphans: list[str] = field(default_factory=list)
    pruned: list[str] = field(default_factory=list)

    def shown(self) -> list[TextTable | str]:
        header = ["", *(name.replace("_", " ") for name in vars(Tally()))]
        rows = [[name, *vars(tally).values()] for name, tally in self.modalities.items()]
        return [[header, *rows], *map(str, self.failures[:10])]

    def check(self) -> None:
        """Raise `BooklensError` if anything failed."""
        if self.failures:
            raise BooklensError(f"Extraction failed: {some(map(str, self.failures))}")


def add_failures(result: Extraction, failures: list[Failure]) -> None:
    """Count these books as failed, not as extracted. A failed `setup` is listed only once."""
    listed: dict[tuple[str, str], Failure] = {}
    for failure in failures:
        result.modalities[failure.modality].extracted -= 1
        result.modalities[failure.modality].failed += 1
        book_id = "" if isinstance(failure, SetupFailure) else failure.book_id
        listed[book_id, failure.modality] = Failure(book_id, failure.modality, failure.reason)
    result.failures += listed.values()
    result.failures.sort(key=lambda failure: (failure.book_id, failure.modality))
