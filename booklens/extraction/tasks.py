"""The work that is sent to a worker: extract some books, or fit on the corpus."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from booklens.corpus.survey import Survey
from booklens.errors import ReadError, describe
from booklens.extraction.extractor import Extractor, SetupError, extract_all
from booklens.extraction.fits import Provenance, content_of, intact_digest
from booklens.extraction.lazy_books import LazyBooks, limited
from booklens.extraction.recipe import Recipe
from booklens.files import digest
from booklens.reading.source import Source
from booklens.store.datasets import Entry
from booklens.store.store import Store
from booklens.text.book import Book


@dataclass(frozen=True)
class Job:
    """One book, and the names of the modalities that it lacks. It may lack its survey too."""

    book_id: str
    source: Source
    names: tuple[str, ...]
    lacks_survey: bool = False


@dataclass(frozen=True)
class Failure:
    """A modality that failed on a book.

    Attributes:
        book_id: "" if it failed for every book.
        modality, reason: its name, and the error's message.
    """

    book_id: str
    modality: str
    reason: str

    def __str__(self) -> str:
        return f"{self.book_id or 'every book'} ({self.modality}): {self.reason}"


class SetupFailure(Failure):
    """The same for every book that the modality had yet to do."""


# What this process has set up, by recipe, so that a network is loaded once and not once a task.
_extractors: dict[str, Extractor] = {}


def forget_extractors() -> None:
    _extractors.clear()


@dataclass(frozen=True)
class ExtractTask:
    store: Store
    recipes: tuple[Recipe, ...]
    attributes: dict[str, dict[str, Any]]
    jobs: tuple[Job, ...]

    @classmethod
    def attributes_of(cls, recipe: Recipe) -> dict[str, Any]:
        return {"version": recipe.modality.version, "recipe": json.dumps(recipe.described())}

    def __call__(self) -> list[Failure]:
        # Digests come first, so that a file which changes under us is left out of date.
        digests = [job.source.digests["text"] for job in self.jobs]
        books, recipes = [job.source.open() for job in self.jobs], {r.name: r for r in self.recipes}
        extractors = {name: self._extractor(recipe) for name, recipe in recipes.items()}
        entries: list[dict[str, Entry]] = [{} for _ in self.jobs]
        failures = []
        for at, name, value in extract_all(
            extractors, books, lambda at, n: n in self.jobs[at].names
        ):
            job, recipe = self.jobs[at], recipes[name]
            if isinstance(value, BaseException):
                kind = SetupFailure if isinstance(value, SetupError) else Failure
                failures.append(kind(job.book_id, name, describe(value)))
                continue
            read = limited(books[at], recipe.max_sentences)
            text = read.shared(_text_digest) if recipe.reads_text else ""
            attributes = {
                **self.attributes[name],
                "fingerprint": recipe.fingerprint(job.source),
                "text": text and f"{digests[at]}:{text}",
                "length": len(read.text) if text else 0,
            }
            entries[at][name] = Entry(value, attributes)
        for job, book, found in zip(self.jobs, books, entries, strict=True):
            self._keep(job, book, found)
        return failures

    def _keep(self, job: Job, whole: Book, found: dict[str, Entry]) -> None:
        has_read = not job.names or any(entry.attributes["text"] for entry in found.values())
        about = Survey.of(whole).attributes(job.source) if job.lacks_survey and has_read else {}
        if found:
            self.store.write(job.book_id, found, about)
        elif about:
            with suppress(OSError):  # it only saves time, and a finished store may be read-only
                self.store.write(job.book_id, {}, about)

    def _extractor(self, recipe: Recipe) -> Extractor:
        if recipe.digest not in _extractors:
            _extractors[recipe.digest] = recipe.extractor(partial(recipe.read_fit, self.store))
        return _extractors[recipe.digest]

    def __len__(self) -> int:
        return len(self.jobs)

    def pieces(self) -> list["ExtractTask"]:
        """Smaller tasks that add up to this one: a book each, then a modality each."""
        jobs = self.jobs
        if len(jobs) == 1:
            jobs = tuple(replace(jobs[0], names=(name,)) for name in jobs[0].names)
        return [replace(self, jobs=(job,)) for job in jobs]

    def failed(self, reason: str) -> list[Failure]:
        return [Failure(job.book_id, name, reason) for job in self.jobs for name in job.names]


def _text_digest(book: Book) -> str:
    """Tells when two files hold one text, however they were saved."""
    try:
        return digest(book.text.encode())
    except ReadError:
        return ""


@dataclass(frozen=True)
class FitTask:
    """`replaced` is the digest of the outdated fit, if there is one."""

    store: Store
    recipe: Recipe
    sources: dict[str, Source]
    provenance: Provenance
    replaced: str | None

    def __call__(self) -> list[Failure]:
        key, fit = self.recipe.fit_key, self.recipe.modality.corpus_fit()
        assert key is not None
        assert fit is not None
        with self.store.fitting(key):
            if intact_digest(self.store, key) not in (None, self.replaced):
                return []  # another extraction has just made it
            readable = {id_: s for id_, s in self.sources.items() if _text_digest(s.open())}
            if not readable:
                return self.failed("there is no readable book outside the test split")
            books = LazyBooks.of_sources(readable, self.recipe.max_sentences)
            try:
                state = fit.fit(books)
            except (Exception, SystemExit) as error:
                return self.failed(describe(error))
            self.store.write_fit(key, state, sorted(books.visited))
            seen = frozenset(content_of(readable[book_id]) for book_id in books.visited)
            replace(self.provenance, seen=seen).keep(self.store, key)
        return []

    def __len__(self) -> int:
        return 1

    def pieces(self) -> list["FitTask"]:
        return [self]

    def failed(self, reason: str) -> list[Failure]:
        return [Failure("", self.recipe.name, f"Fitting on the corpus failed: {reason}")]
