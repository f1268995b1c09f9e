"""The work that is sent to a worker: extract some books, or fit on the corpus."""

import json
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from booklens.errors import ReadError, describe
from booklens.extraction import renewal
from booklens.extraction.extractor import Extractor, SetupError, extract_all
from booklens.extraction.fits import Provenance, content_of, intact_digest
from booklens.extraction.lazy_books import LazyBooks
from booklens.extraction.recipe import Recipe
from booklens.extraction.updates import BookUpdate, Job, text_digest
from booklens.reading.source import Source
from booklens.store.store import Store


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
        made_by = {"version": recipe.modality.version, "recipe": json.dumps(recipe.described())}
        return made_by | renewal.stamp_of(recipe)._asdict()

    def __call__(self) -> list[Failure]:
        updates = [BookUpdate(self.store, job, self.recipes, self.attributes) for job in self.jobs]
        extractors = {recipe.name: self._extractor(recipe) for recipe in self.recipes}
        books, failures = [update.book for update in updates], []
        for at, name, value in extract_all(extractors, books, lambda at, n: updates[at].lacks(n)):
            if isinstance(value, ReadError) and updates[at].has_no_text_for(name):
                updates[at].add(name, None)
            elif isinstance(value, BaseException):
                kind = SetupFailure if isinstance(value, SetupError) else Failure
                failures.append(kind(self.jobs[at].book_id, name, describe(value)))
            else:
                updates[at].add(name, value)
        for update in updates:
            update.write()
        return failures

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
            readable = {id_: s for id_, s in self.sources.items() if text_digest(s.open())}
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
