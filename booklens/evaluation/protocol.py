"""What `evaluate` runs: which books, which folds, and the ablations and learning curve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from booklens.corpus.columns import Columns, categories_in
from booklens.corpus.corpus import Corpus
from booklens.corpus.groups import UNGROUPED
from booklens.corpus.record import Record, plain_name
from booklens.errors import UsageError, counted
from booklens.evaluation.cross_validation import Trial, cross_validate
from booklens.evaluation.results import Results
from booklens.extraction.advice import ExtractAdvice
from booklens.extraction.cluster import Cluster, cluster_at
from booklens.extraction.run import fill_store
from booklens.extraction.stored import StoredFeatures
from booklens.extraction.workers import Workers
from booklens.fusion.dataset import Dataset
from booklens.loading.dataset import note_fits_that_saw
from booklens.loading.experiment import Experiment
from booklens.progress import notes
from booklens.splits.cross_validation import given_folds
from booklens.store.store import Store


@dataclass(frozen=True)
class Protocol:
    """The arguments of `evaluate` that `fuse` lacks."""

    corpus: Corpus
    store: Store
    folds: int | None
    repeats: int
    all_books: bool
    per_genre: bool
    controls: Sequence[str]
    ablate: bool
    learning_curve: Sequence[int]

    def __post_init__(self) -> None:
        if any(sentences < 1 for sentences in self.learning_curve):
            raise UsageError("A learning curve's numbers of sentences must be at least 1.")

    def select(self, records: list[Record]) -> tuple[list[Record], list[Record]]:
        """What is chosen by a cross-validation must not have seen the books that will judge it."""
        has_folds = self._uses_fold_column(records)
        kept = [record for record in records if self.all_books or not record.is_test]
        if has_folds and not self.all_books:
            # Published folds are whole, so only the manifest can take a book out of them.
            folded = [r for r in records if not r.is_test or (r.columns["fold"] and not r.split)]
            if len(folded) > len(kept):
                notes.warning(
                    "The folds hold the books that fuse would test on. To choose features here and "
                    "then score them there, mark test books in a split column."
                )
            kept = folded
        if tests := len(records) - len(kept):
            notes.warning(f"Leaving out {counted(tests, 'test book')}. --all-books takes them in.")
        return kept, kept

    def _uses_fold_column(self, records: Sequence[Record]) -> bool:
        is_ungrouped = plain_name(str(self.corpus.group_by or UNGROUPED)) == UNGROUPED
        has_column = any(record.columns.get("fold") for record in records)
        return has_column and (self.folds, self.repeats) == (None, 1) and is_ungrouped

    def run(self, experiment: Experiment, scheduler: str | None, device: str) -> Results:
        data, methods = experiment.data, experiment.methods
        self._check(data)
        if self._uses_fold_column(data.records):
            notes.warning("Using the manifest's fold column. --folds draws folds anew.")
            folds = given_folds(data.ids, categories_in(data.records, "fold"))
        else:
            if any(record.columns.get("fold") for record in data.records):
                notes.warning("Folds are drawn as asked; the manifest's fold column is not used.")
            folds = data.folds(self.folds, self.repeats, experiment.seed)
        note_fits_that_saw(data, data.records, self.store)
        whole: list[Trial] = [(method, data.inputs) for method in methods]
        dropped = data.inputs if self.ablate else []
        ablated = [(m, [n for n in data.inputs if n != name]) for m in methods for name in dropped]
        components = [*methods, *(recipe.modality for recipe in data.recipes.values())]
        with cluster_at(scheduler, components, self.corpus.folder, device) as cluster:
            design, curves = (folds, self.controls, self.per_genre, cluster), {}
            done = iter(cross_validate(experiment, [*whole, *ablated], *design))
            for sentences in sorted(set(self.learning_curve)):
                openings = replace(experiment, data=self._openings(data, sentences, cluster))
                curves[sentences] = cross_validate(openings, whole, *design)
        results = Results(next(done) for _ in methods)
        for at, result in enumerate(results):
            result.comparisons.extend(result.against(r) for r in results if r is not result)
            result.ablation.update({name: result.against(next(done)) for name in dropped})
            result.curve.update({sentences: each[at] for sentences, each in curves.items()})
        return results

    def _check(self, data: Dataset) -> None:
        role = Columns.of(data.records).role
        if self.per_genre and role(data.target.column) == "genre":
            raise UsageError("--per-genre cannot go with --target genre.")
        if self.ablate and len(data.inputs) < 2:
            raise UsageError("--ablate leaves out one modality at a time. Give it two or more.")
        data.check_can_train()
        for name in self.controls:
            categories_in(data.records, name)  # refuses an unknown one
            if role(name) == role(data.target.column):
                raise UsageError(f"--control {name} is the outcome itself.")

    def _openings(self, data: Dataset, sentences: int, cluster: Cluster | None) -> Dataset:
        """The same books, read only so far. Their features go into a store of their own."""
        store = Store(self.store.folder / "openings" / str(sentences))
        recipes = [replace(recipe, max_sentences=sentences) for recipe in data.recipes.values()]
        fill_store(self.corpus.only(data.ids), store, recipes, cluster or Workers()).check()
        advice = ExtractAdvice(self.corpus, store)
        held = StoredFeatures(store, data.records, data.recipes, advice, bool(cluster))
        return replace(data, values={r.name: held.values(held.recipe(r.name)) for r in recipes})
