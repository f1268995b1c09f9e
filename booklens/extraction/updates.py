"""What a worker is asked for one book, and what it writes to that book's file."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from booklens.corpus.survey import Survey
from booklens.errors import ReadError, StoreError
from booklens.extraction import renewal
from booklens.extraction.lazy_books import limited
from booklens.extraction.recipe import Recipe
from booklens.files import digest
from booklens.plugin.features import Feature
from booklens.reading.source import Source
from booklens.store.datasets import Entry
from booklens.store.store import Store
from booklens.text.book import Book

OTHER_LANGUAGE = "other_language"  # an entry's attribute: the language that left it without a value


@dataclass(frozen=True)
class Job:
    """One book, and the names of the modalities that it lacks. It may lack its survey too.

    Of those in `renewals` it has a value from an earlier reading or revision, which may still hold.
    """

    book_id: str
    source: Source
    names: tuple[str, ...]
    lacks_survey: bool = False
    renewals: tuple[str, ...] = ()


class BookUpdate:
    """`made_by` has, for each recipe, the attributes that are the same for every book."""

    def __init__(
        self,
        store: Store,
        job: Job,
        recipes: Sequence[Recipe],
        made_by: Mapping[str, dict[str, Any]],
    ) -> None:
        self._store, self._job, self._made_by = store, job, made_by
        self._recipes = {recipe.name: recipe for recipe in recipes}
        # The digest comes first, so that a file which changes under us is left out of date.
        self._file_digest = job.source.digests["text"]
        self.book = job.source.open()
        self._earlier: dict[str, Entry] = {}
        self._entries: dict[str, Entry] = {}
        if renewals := set(job.renewals).intersection(job.names):
            with suppress(StoreError):  # damaged meanwhile, so all is made again
                self._earlier = store.read(job.book_id, renewals)
        for name, entry in self._earlier.items():
            today = self._attributes(name)
            if renewal.still_holds(entry, today, self._recipes[name], self.book, job.source):
                self._entries[name] = Entry(entry.feature, today)

    def lacks(self, name: str) -> bool:
        return name in self._job.names and name not in self._entries

    def has_no_text_for(self, name: str) -> bool:
        """A modality that may read any part is tried on a book that has only a cover."""
        return self._recipes[name].reads_text and not self._job.source.has(["text"])

    def add(self, name: str, value: Feature | None) -> None:
        self._entries[name] = Entry(value, self._attributes(name))

    def _attributes(self, name: str) -> dict[str, Any]:
        recipe = self._recipes[name]
        read = limited(self.book, recipe.max_sentences)
        text = read.shared(text_digest) if recipe.reads_text else ""
        is_other_language = bool(text) and not recipe.modality.holds_for(read)
        return {
            **self._made_by[name],
            **({OTHER_LANGUAGE: read.language} if is_other_language else {}),
            "fingerprint": recipe.fingerprint(self._job.source),
            "text": text and f"{self._file_digest}:{text}",
            "length": len(read.text) if text else 0,
        }

    def write(self) -> None:
        job, entries, earlier = self._job, self._entries, self._earlier
        has_read = not job.names or any(entry.attributes["text"] for entry in entries.values())
        about = Survey.of(self.book).attributes(job.source) if job.lacks_survey and has_read else {}
        if not all(n in earlier and renewal.is_unchanged(earlier[n], entries[n]) for n in entries):
            self._store.write(job.book_id, entries, about)
        elif entries or about:
            with suppress(OSError):  # it only saves time, and a finished store may be read-only
                self._store.write(job.book_id, entries, about)


def text_digest(book: Book) -> str:
    """Tells when two files hold one text, however they were saved."""
    try:
        return digest(book.text.encode())
    except ReadError:
        return ""
