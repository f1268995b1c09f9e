"""Deciding what the store lacks, and having it made."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from booklens.arrays import evenly_spaced
from booklens.corpus.corpus import Corpus
from booklens.corpus.record import Record
from booklens.corpus.survey import Survey
from booklens.display import Displayed, TextTable
from booklens.errors import BooklensError, counted, some
from booklens.extraction import fits
from booklens.extraction.cluster import Cluster
from booklens.extraction.members import enrol
from booklens.extraction.recipe import Recipe
from booklens.extraction.reuse import reuse
from booklens.extraction.tasks import ExtractTask, Failure, FitTask, Job, SetupFailure
from booklens.extraction.workers import Workers
from booklens.plugin.resources import ensure_all
from booklens.progress import bar, notes
from booklens.store.books import Inventory, refuse_foreign
from booklens.store.store import Store

_MOST_BOOKS_FITTED = 5_000  # so that a fit's vocabulary, memory and time stop growing
_BATCH_BOOKS = 8
_BATCH_BYTES = 2_000_000


@dataclass
class Tally:
    """What happened to one modality, in books."""

    extracted: int = 0
    up_to_date: int = 0
    not_applicable: int = 0
    failed: int = 0


@dataclass(repr=False)
class Extraction(Displayed):
    """What an extraction did. A failure without a book's id is a whole modality's.

    Attributes:
        orphans, pruned: the store's files that no book of a corpus has, and those removed.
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
        """Raise if anything failed, for a caller that cannot go on without it."""
        if self.failures:
            raise BooklensError(f"Extraction failed: {some(map(str, self.failures))}")


def fill_store(
    corpus: Corpus,
    store: Store,
    recipes: Sequence[Recipe],
    workers: Workers | Cluster,
    refit: bool = False,
    force: bool = False,
) -> Extraction:
    """With `force`, a foreign file that has a book's name is replaced."""
    held = _taken_stock(corpus, store, [recipe.name for recipe in recipes], force)
    try:
        return _fill(corpus, store, held, recipes, workers, refit)
    finally:
        store.sweep()


def _taken_stock(
    corpus: Corpus, store: Store, names: list[str], force: bool
) -> dict[str, Inventory]:
    held = {}
    with bar("Looking through the store", len(corpus)) as advance:
        for record in corpus:
            held[record.id] = store.file(record.id).inventory(names, verify=True)
            advance(1)
    foreign = [store.file(book_id) for book_id, found in held.items() if found.is_foreign]
    if foreign and (not force or any(file.path.is_dir() for file in foreign)):
        raise refuse_foreign([file.path for file in foreign])
    for file in foreign:
        store.remove(file)
    for book_id, found in held.items():
        if found.fault and not found.is_foreign:
            part = f"{some(found.damaged)} in " if found.damaged else ""
            notes.warning(f"{part}{store.path(book_id)} is damaged, so it is made again.")
    return held


def _fill(
    corpus: Corpus,
    store: Store,
    held: dict[str, Inventory],
    recipes: Sequence[Recipe],
    workers: Workers | Cluster,
    refit: bool,
) -> Extraction:
    result = Extraction(store, {recipe.name: Tally() for recipe in recipes})
    recipes = [recipe for recipe in recipes if _has_work(corpus, recipe, result)]
    ensure_all(resource for recipe in recipes for resource in recipe.modality.resources())
    enrol(corpus, store)

    if isinstance(workers, Cluster):
        workers.fetch_resources([recipe.modality for recipe in recipes])
    recipes = _fitted(corpus, store, recipes, workers, refit, result)
    if any(_lacks(record, recipe, held) for record in corpus for recipe in recipes):
        own = {store.file(record.id) for record in corpus}
        for book_id in reuse(corpus, store, held, recipes, leaving=own):
            held[book_id] = store.file(book_id).inventory(result.modalities, verify=True)

    lacking = list(_lacking(corpus, held, recipes, refit, result))
    failures = []
    for limit in dict.fromkeys(recipe.modality.max_workers for recipe in recipes):
        group = tuple(recipe for recipe in recipes if recipe.modality.max_workers == limit)
        tasks = list(_batches(store, group, lacking, workers.cores))
        failures += workers.run(f"Extracting {some(r.name for r in group)}", tasks, limit)
    workers.run("Surveying the books", list(_surveying(store, recipes, lacking, workers.cores)))
    _count(failures, result)
    return result


def _count(failures: list[Failure], result: Extraction) -> None:
    listed: dict[tuple[str, str], Failure] = {}
    for failure in failures:
        result.modalities[failure.modality].extracted -= 1
        result.modalities[failure.modality].failed += 1
        book_id = "" if isinstance(failure, SetupFailure) else failure.book_id
        listed[book_id, failure.modality] = Failure(book_id, failure.modality, failure.reason)
    result.failures += listed.values()
    result.failures.sort(key=lambda failure: (failure.book_id, failure.modality))


def _has_work(corpus: Corpus, recipe: Recipe, result: Extraction) -> bool:
    without = sum(not recipe.applies_to(record.source) for record in corpus)
    result.modalities[recipe.name].not_applicable = without
    if without == len(corpus):
        parts = " or ".join(recipe.modality.reads)
        notes.warning(f"No book has a {parts}, so {recipe.name} is skipped.")
        result.store.note_skipped(recipe.name)
    return without < len(corpus)


def _fitted(
    corpus: Corpus,
    store: Store,
    recipes: Sequence[Recipe],
    workers: Workers | Cluster,
    refit: bool,
    result: Extraction,
) -> list[Recipe]:
    """The recipes with corpus fits that stand for this corpus, but for those whose fit fails."""
    users = {recipe.fit_key: recipe for recipe in recipes if recipe.fit_key}
    chosen = {key: fits.choose(store, recipe, corpus, refit) for key, recipe in users.items()}
    recipes = [
        replace(each, fit_suffix=chosen[each.fit_key][0].fit_suffix) if each.fit_key else each
        for each in recipes
    ]
    if due := [recipe for recipe, is_due in chosen.values() if is_due]:
        result.failures += _fit(corpus, store, due, workers)
    unfitted = {r.fit_key for r in recipes for f in result.failures if f.modality == r.name}
    for recipe in recipes:
        if recipe.fit_key in unfitted:
            result.modalities[recipe.name].failed = len(corpus)
    return [recipe.with_fit_in(store) for recipe in recipes if recipe.fit_key not in unfitted]


def _fit(
    corpus: Corpus, store: Store, recipes: list[Recipe], workers: Workers | Cluster
) -> list[Failure]:
    training = [record for record in corpus if not record.is_test]
    sample = [training[at] for at in evenly_spaced(len(training), _MOST_BOOKS_FITTED)]
    sources = {record.id: record.source for record in sample}
    provenance = fits.Provenance(fits.contents(corpus), len(training))
    tasks = [
        FitTask(store, recipe, sources, provenance, fits.sound_digest(store, recipe.fit_key or ""))
        for recipe in recipes
    ]
    names = some(recipe.name for recipe in recipes)
    return workers.run(f"Fitting {names} on {counted(len(sources), 'book')}", tasks)


def _lacks(record: Record, recipe: Recipe, held: Mapping[str, Inventory]) -> bool:
    if not recipe.applies_to(record.source):
        return False
    label = held[record.id].labels.get(recipe.name)
    return label is None or label.fingerprint != recipe.fingerprint(record.source)


def _lacking(
    corpus: Corpus,
    held: Mapping[str, Inventory],
    recipes: Sequence[Recipe],
    refit: bool,
    result: Extraction,
) -> Iterator[Job]:
    for record in corpus:
        names = []
        for recipe in (recipe for recipe in recipes if recipe.applies_to(record.source)):
            if _lacks(record, recipe, held) or (refit and recipe.fit_key):
                result.modalities[recipe.name].extracted += 1
                names.append(recipe.name)
            else:
                result.modalities[recipe.name].up_to_date += 1
        is_surveyed = Survey.from_attributes(held[record.id].about, record.source) is not None
        yield Job(record.id, record.source, tuple(names), lacks_survey=not is_surveyed)


def _surveying(
    store: Store, recipes: Sequence[Recipe], lacking: list[Job], cores: int
) -> Iterator[ExtractTask]:
    """For books whose text features are there, from before surveys were kept."""
    textual = {recipe.name for recipe in recipes if recipe.reads_text}
    jobs = [
        replace(job, names=())
        for job in lacking
        if job.lacks_survey and textual.isdisjoint(job.names)
        if store.file(job.book_id).inventory().made_from
    ]
    return _batched(store, (), jobs, cores)


def _batches(
    store: Store, recipes: tuple[Recipe, ...], lacking: list[Job], cores: int
) -> Iterator[ExtractTask]:
    group = {recipe.name for recipe in recipes}
    jobs = [
        replace(job, names=names)
        for job in lacking
        if (names := tuple(name for name in job.names if name in group))
    ]
    return _batched(store, recipes, jobs, cores)


def _batched(
    store: Store, recipes: tuple[Recipe, ...], jobs: list[Job], cores: int
) -> Iterator[ExtractTask]:
    attributes = {recipe.name: ExtractTask.attributes_of(recipe) for recipe in recipes}
    sizes = {job.book_id: job.source.path.stat().st_size for job in jobs}
    most_books = min(_BATCH_BOOKS, -(-len(jobs) // cores))
    batch: list[Job] = []
    # The longest go first, so that no worker is left alone with one at the end.
    for job in sorted(jobs, key=lambda job: -sizes[job.book_id]):
        batch.append(job)
        if len(batch) == most_books or sum(sizes[j.book_id] for j in batch) > _BATCH_BYTES:
            yield ExtractTask(store, recipes, attributes, tuple(batch))
            batch = []
    if batch:
        yield ExtractTask(store, recipes, attributes, tuple(batch))
