"""What `evaluate` runs: which books, which folds, and the ablations and learning curve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from booklens.corpus.columns import Columns, categories_in
from booklens.corpus.groups import UNGROUPED
from booklens.corpus.record import Record, plain_name
from booklens.errors import UsageError, counted
from booklens.evaluation.cross_validation import Trial, cross_validate
from booklens.evaluation.recording import record_of
from booklens.evaluation.results import Results
from booklens.extraction.advice import ExtractAdvice
from booklens.extraction.cluster import Cluster, cluster_at
from booklens.extraction.run import fill_store
from booklens.extraction.stored import StoredFeatures
from booklens.extraction.workers import Workers
from booklens.fusion.dataset import Dataset
from booklens.fusion.metadata_names import LEVEL
from booklens.loading.dataset import note_fits_that_saw
from booklens.loading.experiment import Experiment, with_test_books
from booklens.loading.pool import Pool
from booklens.loading.values import pooled_values
from booklens.progress import notes
from booklens.splits.cross_validation import Folds, given_folds, given_split
from booklens.store.store import Store


@dataclass(frozen=True)
class Protocol:
    """The arguments of `evaluate` that `fuse` lacks."""

    pool: Pool
    folds: int | None
    repeats: int
    all_books: bool
    per_genre: bool
    ablate: bool
    learning_curve: Sequence[int]
    as_published: bool = False

    @classmethod
    def asked(cls, pool: Pool, **given: Any) -> "Protocol":
        """What is None comes from booklens.toml."""
        study = vars(pool.study)
        return cls(pool, **{name: study[name] if v is None else v for name, v in given.items()})

    def __post_init__(self) -> None:
        if any(sentences < 1 for sentences in self.learning_curve):
            raise UsageError("A learning curve's numbers of sentences must be at least 1.")
        if self.as_published and (self.pool.is_pooled or not self._is_ungrouped):
            raise UsageError("--as-published takes one corpus as it is, with no --group-by.")

    @property
    def _is_ungrouped(self) -> bool:
        return plain_name(str(self.pool.first.corpus.group_by or UNGROUPED)) == UNGROUPED

    def select(self, records: list[Record]) -> tuple[list[Record], list[Record]]:
        """What is chosen by a cross-validation must not have seen the books that will judge it."""
        has_folds = self._uses_fold_column(records)
        if self._uses_split_column(records):
            return with_test_books([record for record in records if record.split])
        if self.as_published:
            kept = [r for r in records if not has_folds or r.columns["fold"] or not r.split]
            return kept, kept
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
        has_column = any(record.columns.get("fold") for record in records)
        return has_column and self._is_undrawn and self._is_ungrouped and not self.pool.is_pooled

    def _uses_split_column(self, records: Sequence[Record]) -> bool:
        is_wanted = self.as_published and self._is_undrawn and not self._uses_fold_column(records)
        return is_wanted and any(record.split == "test" for record in records)

    @property
    def _is_undrawn(self) -> bool:
        return (self.folds, self.repeats) == (None, 1)

    def _folds(self, experiment: Experiment) -> Folds:
        data = experiment.data
        if self._uses_split_column(data.records):
            folds = given_split([record.is_test for record in data.records])
        elif self._uses_fold_column(data.records):
            notes.warning("Using the manifest's fold column. --folds draws folds anew.")
            folds = given_folds(data.ids, categories_in(data.records, "fold"))
        else:
            if any(record.columns.get("fold") for record in data.records):
                notes.warning("Folds are drawn as asked; the manifest's fold column is not used.")
            folds = data.folds(self.folds, self.repeats, experiment.seed)
        if self.as_published:
            notes.warning(
                "As published: duplicates stay, and an author or a text may be on both sides of a "
                "split, which can flatter the scores."
            )
        return replace(folds, keeps_overlaps=self.as_published)

    def run(self, experiment: Experiment, scheduler: str | None, device: str) -> Results:
        data, methods, first = experiment.data, experiment.methods, self.pool.first
        self._check(data)
        folds = self._folds(experiment)
        scored = data.take(folds.scored).records
        note_fits_that_saw(data, scored, first.store)
        whole = [Trial(method, data.inputs) for method in methods]
        judged = [trial._replace(is_judged=True) for trial in whole]
        dropped = [name for name in data.inputs if self.ablate and name != LEVEL]
        ablated = [
            Trial(method, [other for other in data.inputs if other != name])
            for method in methods
            for name in dropped
        ]
        components = [*methods, *(recipe.modality for recipe in data.recipes.values())]
        with cluster_at(scheduler, components, first.corpus.folder, device) as cluster:
            design, curves = (folds, self.per_genre, cluster), {}
            done = iter(cross_validate(experiment, [*judged, *ablated], *design))
            for sentences in sorted(set(self.learning_curve)):
                openings = replace(experiment, data=self._openings(data, sentences, cluster))
                curves[sentences] = cross_validate(openings, whole, *design)
        settings = {name: each for name, each in vars(self).items() if name != "pool"}
        settings |= {"design": str(folds), "device": device}
        record = record_of(experiment, settings)
        results = Results(replace(next(done), **record) for _ in methods)
        for at, result in enumerate(results):
            result.comparisons.extend(result.against(r) for r in results if r is not result)
            result.ablation.update({name: result.against(next(done)) for name in dropped})
            result.curve.update({sentences: each[at] for sentences, each in curves.items()})
        return results

    def _check(self, data: Dataset) -> None:
        role = Columns.of(data.records).role
        if self.per_genre and role(data.target.column) == "genre":
            raise UsageError("--per-genre cannot go with --target genre.")
        if self.ablate and len(set(data.inputs) - {LEVEL}) < 2:
            raise UsageError("--ablate leaves out one modality at a time. Give it two or more.")
        data.check_can_train()

    def _openings(self, data: Dataset, sentences: int, cluster: Cluster | None) -> Dataset:
        """The same books, read only so far. Their features go into a store of their own."""
        recipes = {n: replace(each, max_sentences=sentences) for n, each in data.recipes.items()}
        features: list[StoredFeatures] = []
        for member, records in self.pool.parts(data.records):
            store = Store(member.store.folder / "openings" / str(sentences))
            own = {n: each for n, each in recipes.items() if not (features and each.fit_key)}
            books = member.corpus.only(record.id for record in records)
            fill_store(books, store, list(own.values()), cluster or Workers()).check()
            advice = ExtractAdvice(member.corpus, store)
            features.append(StoredFeatures(store, records, own, advice, bool(cluster)))
        held = pooled_values(features, {name: features[0].recipe(name) for name in recipes})
        return replace(data, values={**data.values, **held.values})
