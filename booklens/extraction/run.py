"""Bringing a store up to date: corpus fits first, then each book's missing or stale values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from booklens.arrays import evenly_spaced
from booklens.corpus.corpus import Corpus
from booklens.corpus.survey import Survey
from booklens.errors import counted, some
from booklens.extraction import fits, renewal
from booklens.extraction.cluster import Cluster
from booklens.extraction.languages import note_other_languages
from booklens.extraction.members import enrol
from booklens.extraction.planning import batches, is_stale, scan_store
from booklens.extraction.recipe import Recipe
from booklens.extraction.reuse import reuse
from booklens.extraction.summary import Extraction, Tally, add_failures
from booklens.extraction.tasks import Failure, FitTask
from booklens.extraction.updates import Job
from booklens.extraction.workers import Workers
from booklens.plugin.resources import ensure_all
from booklens.progress import notes
from booklens.store.books import Inventory
from booklens.store.store import Store
from booklens.text import TEXT_VERSION

_MOST_BOOKS_FITTED = 5_000  # bounds a fit's vocabulary, memory and time


def fill_store(
    corpus: Corpus,
    store: Store,
    recipes: Sequence[Recipe],
    workers: Workers | Cluster,
    refit: bool = False,
    force: bool = False,
) -> Extraction:
    """With `force`, a foreign file that has a book's name is replaced."""
    result = Extraction(store, {recipe.name: Tally() for recipe in recipes})
    stored = scan_store(corpus, store, list(result.modalities), force)
    try:
        _Run(corpus, store, workers, refit, result).fill(recipes, stored)
    finally:
        store.sweep()
    return result


@dataclass(frozen=True)
class _Run:
    corpus: Corpus
    store: Store
    workers: Workers | Cluster
    refit: bool
    result: Extraction

    def fill(self, recipes: Sequence[Recipe], stored: dict[str, Inventory]) -> None:
        corpus, store = self.corpus, self.store
        recipes = list(filter(self._applies, recipes))
        ensure_all(resource for recipe in recipes for resource in recipe.modality.resources())
        enrol(corpus, store)
        if isinstance(self.workers, Cluster):
            self.workers.fetch_resources([recipe.modality for recipe in recipes])
        recipes = self._with_fits(recipes)
        if any(is_stale(record, recipe, stored) for record in corpus for recipe in recipes):
            own = {store.file(record.id) for record in corpus}
            for book_id in reuse(corpus, store, stored, recipes, discarded=own):
                stored[book_id] = store.file(book_id).inventory(self.result.modalities, verify=True)
        self._extract(recipes, list(self._jobs(recipes, stored)), stored)

    def _applies(self, recipe: Recipe) -> bool:
        without = sum(not recipe.applies_to(record.source) for record in self.corpus)
        self.result.modalities[recipe.name].not_applicable = without
        if without == len(self.corpus):
            parts = " or ".join(recipe.modality.reads)
            notes.warning(f"No book has a {parts}, so {recipe.name} is skipped.")
            self.store.note_skipped(recipe.name)
        return without < len(self.corpus)

    def _with_fits(self, recipes: Sequence[Recipe]) -> list[Recipe]:
        """The recipes, each tied to this corpus's fit. Those whose fit fails are dropped."""
        store, result = self.store, self.result
        users = {recipe.fit_key: recipe for recipe in recipes if recipe.fit_key}
        chosen = {key: fits.choose(store, r, self.corpus, self.refit) for key, r in users.items()}
        recipes = [
            replace(each, fit_suffix=chosen[each.fit_key][0].fit_suffix) if each.fit_key else each
            for each in recipes
        ]
        if due := [recipe for recipe, is_due in chosen.values() if is_due]:
            result.failures += self._fit(due)
        unfitted = {r.fit_key for r in recipes for f in result.failures if f.modality == r.name}
        for recipe in recipes:
            if recipe.fit_key in unfitted:
                result.modalities[recipe.name].failed = len(self.corpus)
        return [recipe.with_fit_in(store) for recipe in recipes if recipe.fit_key not in unfitted]

    def _fit(self, recipes: list[Recipe]) -> list[Failure]:
        store, training = self.store, [record for record in self.corpus if not record.is_test]
        sample = [training[at] for at in evenly_spaced(len(training), _MOST_BOOKS_FITTED)]
        sources = {record.id: record.source for record in sample}
        provenance = fits.Provenance(fits.contents(self.corpus), len(training))
        tasks = [
            FitTask(store, each, sources, provenance, fits.intact_digest(store, each.fit_key or ""))
            for each in recipes
        ]
        names = some(recipe.name for recipe in recipes)
        return self.workers.run(f"Fitting {names} on {counted(len(sources), 'book')}", tasks)

    def _jobs(self, recipes: Sequence[Recipe], stored: Mapping[str, Inventory]) -> Iterator[Job]:
        for record in self.corpus:
            names, renewals, held = [], [], stored[record.id].metadata
            for recipe in (recipe for recipe in recipes if recipe.applies_to(record.source)):
                if is_stale(record, recipe, stored) or (self.refit and recipe.fit_key):
                    names.append(recipe.name)
                elif renewal.is_due(held[recipe.name].stamp, recipe, record.source):
                    renewals.append(recipe.name)
                else:
                    self.result.modalities[recipe.name].up_to_date += 1
            for name in (*names, *renewals):
                self.result.modalities[name].extracted += 1
            survey = Survey.from_attributes(stored[record.id].about, record.source)
            lacks_survey = survey is None or survey.text_version != TEXT_VERSION
            yield Job(record.id, record.source, (*names, *renewals), lacks_survey, tuple(renewals))

    def _extract(
        self, recipes: Sequence[Recipe], jobs: list[Job], stored: Mapping[str, Inventory]
    ) -> None:
        store, workers, failures = self.store, self.workers, []
        for limit in dict.fromkeys(recipe.modality.max_workers for recipe in recipes):
            group = {each.name: each for each in recipes if each.modality.max_workers == limit}
            due = [job for job in jobs if not group.keys().isdisjoint(job.names)]
            tasks = list(batches(store, tuple(group.values()), due, workers.cores))
            failures += workers.run(f"Extracting {some(group)}", tasks, limit)
        # An older store has text features without surveys, and no task above read those books.
        textual = {recipe.name for recipe in recipes if recipe.reads_text}
        due = [job for job in jobs if job.lacks_survey and textual.isdisjoint(job.names)]
        due = [job for job in due if store.file(job.book_id).inventory().made_from]
        workers.run("Surveying the books", list(batches(store, (), due, workers.cores)))
        add_failures(self.result, failures)
        settled = {(failure.book_id, failure.modality) for failure in failures}
        settled |= note_other_languages(self.result, recipes, jobs, stored)
        for job in jobs:
            if renewed := [name for name in job.renewals if (job.book_id, name) not in settled]:
                self._count_unchanged(job.book_id, renewed, stored[job.book_id])

    def _count_unchanged(self, book_id: str, renewed: list[str], before: Inventory) -> None:
        """A value that was only stamped anew counts as up to date."""
        for name, new in self.store.file(book_id).inventory(renewed).metadata.items():
            old = before.metadata[name]
            if (new.text, new.checksum) == (old.text, old.checksum):
                self.result.modalities[name].extracted -= 1
                self.result.modalities[name].up_to_date += 1
