"""What `fuse`, `evaluate` and `reproduce` all start from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from booklens.corpus.corpus import Corpus
from booklens.corpus.record import Record, plain_name
from booklens.errors import UsageError
from booklens.extraction.surveys import surveys
from booklens.fusion.dataset import Dataset
from booklens.fusion.fitting import EncoderOptions, check_serves
from booklens.loading.dataset import grouping_of, load_dataset
from booklens.loading.names import Names
from booklens.loading.options import OptionRouter, Options
from booklens.loading.stored_inputs import stored_inputs
from booklens.plugin.method import Method
from booklens.store.store import Store
from booklens.targets.choice import labelled, target_for

Selection = Callable[[list[Record]], tuple[Sequence[Record], Sequence[Record]]]
"""From the labelled books to those to load, and those of them that may be learned from."""


@dataclass(frozen=True)
class Experiment:
    """A dataset, and the methods to train on it, with all their options set."""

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
    corpus: Corpus,
    store: Store,
    select: Selection,
    methods: Sequence[Method] = (),
    plugins: Names | None = None,
    options: Options | None = None,
    concat_genre: bool | None = None,
    target: str | None = None,
    threshold: str | float | None = None,
    seed: int | None = None,
    tune: bool = False,
    lazy: bool = False,
) -> Experiment:
    """What is None comes from booklens.toml, whose threshold goes with its own target alone."""
    study, router = corpus.study, OptionRouter(options, corpus, methods)
    column, seed = plain_name(target or study.target), study.seed if seed is None else seed
    if not 0 <= seed < 2**32:
        raise UsageError(f"The seed must be from 0 to {2**32 - 1}, not {seed}.")
    if threshold is None and column == plain_name(study.target):
        threshold = study.threshold
    if (grouping := grouping_of(corpus, column)).column == column:
        raise UsageError(f"--group-by {column} would hide from training what --target asks for.")
    corpus = corpus.divided(grouping, partial(surveys, store))
    methods = router.methods(concat_genre)
    records, train = select(labelled(corpus.records, column))
    outcome = target_for(column, threshold, records, train)
    records, observed = outcome.scorable(records), outcome.read(train)
    for method in methods:
        check_serves(method, outcome, observed)
    stored = stored_inputs(corpus, store, records, plugins, router, lazy)
    data = load_dataset(corpus, stored, outcome)
    return Experiment(data, methods, stored.encoder_options, seed, tune)
