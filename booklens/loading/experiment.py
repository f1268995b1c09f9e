"""What `fuse`, `evaluate` and `reproduce` all start from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from booklens.corpus.record import Record, plain_name
from booklens.errors import TrainingError, UsageError, counted, some
from booklens.fusion.dataset import Dataset
from booklens.fusion.fitting import EncoderOptions, check_serves
from booklens.loading.dataset import grouping_of, load_dataset
from booklens.loading.names import Names, listed
from booklens.loading.options import OptionRouter, Options
from booklens.loading.pool import CORPUS_COLUMN, Pool
from booklens.loading.stored_inputs import pooled_inputs
from booklens.plugin.method import Method
from booklens.progress import notes
from booklens.targets.choice import labelled, target_for
from booklens.text.overlap import sharing_text

Selection = Callable[[list[Record]], tuple[Sequence[Record], Sequence[Record]]]
"""From the labelled books to those to load, and those of them that may be learned from."""


@dataclass(frozen=True)
class Experiment:
    """A dataset, and the methods to train on it, with all their options set."""

    pool: Pool
    data: Dataset
    methods: Sequence[Method]
    encoder_options: EncoderOptions
    seed: int
    tune: bool = False


def every_book(records: list[Record]) -> tuple[list[Record], list[Record]]:
    return records, records


def with_test_books(records: list[Record]) -> tuple[list[Record], list[Record]]:
    return records, [record for record in records if not record.is_test]


def load_experiment(
    pool: Pool,
    select: Selection,
    methods: Sequence[Method] = (),
    *,
    plugins: Names | None = None,
    options: Options | None = None,
    concat_genre: bool | None = None,
    target: str | None = None,
    threshold: str | float | None = None,
    controls: Names | None = None,
    seed: int | None = None,
    tune: bool | None = None,
    as_published: bool = False,
    lazy: bool = False,
) -> Experiment:
    """What is None comes from booklens.toml, whose threshold goes with its own target alone."""
    study, router = pool.study, OptionRouter(options, pool.first.corpus, methods)
    column, seed = plain_name(target or study.target), seed_asked(pool, seed)
    if threshold is None and column == plain_name(study.target):
        threshold = study.threshold
    if (grouping := grouping_of(pool, column)).column == column:
        raise UsageError(f"--group-by {column} would hide from training what --target asks for.")
    pool, methods = pool.divided(grouping), router.methods(concat_genre)
    known = labelled(pool.records, column)
    records, train = select(known)
    if pool.is_pooled:
        records = without_test_texts(pool, records, known)
    outcome = target_for(column, threshold, records, train)
    records, observed = outcome.scorable(records), outcome.read(train)
    taking_part = [member for member, _ in pool.parts(records)]
    if idle := [member.name for member in pool.members if member not in taking_part]:
        raise TrainingError(f"{idle[0]} has no book with a {column} to add to the other corpora.")
    for method in methods:
        check_serves(method, outcome, observed)
    stored, held = pooled_inputs(pool, records, plugins, router, lazy)
    controls = controls_asked(pool, controls)
    data = load_dataset(
        pool, records, outcome, stored.inputs, stored.recipes, held, controls, as_published
    )
    return Experiment(
        pool, data, methods, stored.encoder_options, seed, study.tune if tune is None else tune
    )


def seed_asked(pool: Pool, seed: int | None) -> int:
    if not 0 <= (seed := pool.study.seed if seed is None else seed) < 2**32:
        raise UsageError(f"The seed must be from 0 to {2**32 - 1}, not {seed}.")
    return seed


def controls_asked(pool: Pool, controls: Names | None) -> Sequence[str]:
    controls = pool.study.controls if controls is None else controls
    return listed(controls) if controls else []


def without_test_texts(
    pool: Pool, records: Sequence[Record], known: Sequence[Record]
) -> list[Record]:
    """A test book that is left out must not come back in as another corpus's book."""
    ids = {record.id for record in records}
    if not (tests := [record for record in known if record.id not in ids]):
        return list(records)
    own, others = ([each.sketch for each in pool.surveys(books)] for books in (records, tests))
    leaks = {
        at
        for at, test in sharing_text(own, others).items()
        if records[at].columns[CORPUS_COLUMN] != tests[test].columns[CORPUS_COLUMN]
    }
    if leaks:
        notes.warning(
            f"Leaving out {counted(len(leaks), 'book')} whose text overlaps a test book of another "
            f"corpus: {some(records[at].id for at in sorted(leaks))}."
        )
    return [record for at, record in enumerate(records) if at not in leaks]
