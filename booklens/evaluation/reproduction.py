"""Running published experiments, each at most once, and setting ours beside theirs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import numpy as np

from booklens.corpus.corpus import Corpus
from booklens.errors import DamagedFileError, UsageError
from booklens.evaluation.authorship import Authorship
from booklens.evaluation.held_out import held_out
from booklens.evaluation.results import result_of
from booklens.extraction.run import fill_store
from booklens.extraction.stored import held_recipes
from booklens.extraction.workers import Workers
from booklens.files import json_digest
from booklens.fusion.dataset import Dataset
from booklens.fusion.fitting import Fitter
from booklens.loading.experiment import load_experiment, with_test_books
from booklens.loading.pool import Pool
from booklens.plugin.encoder import State
from booklens.plugin.registry import registry
from booklens.plugin.tables import Cell, Table
from booklens.progress import bar
from booklens.scoring.metrics import Estimate
from booklens.store.states import read_state, write_state
from booklens.store.store import Store
from booklens.text.overlap import sharing_text


@dataclass(frozen=True)
class CellResult:
    """Our figure for a cell. It is comparable only if we had every input that the paper had.

    Attributes:
        table, cell: the published table, and its figure.
        ours: None if the experiment could not be run.
        baselines: by name, the same metric of those that read no text.
        comparable, remark: whether we had every input, and what was lacking.
        without_overlap: the same model's figure on the test books that share no text with a
            training book, if any do.
        overlapping: how many do.
        authorship: how many test books are by authors that training knew.
    """

    table: Table
    cell: Cell
    ours: Estimate | None
    baselines: dict[str, Estimate]
    comparable: bool
    remark: str = ""
    without_overlap: float | None = None
    overlapping: int = 0
    authorship: Authorship | None = None


class _CellRunner:
    """Runs cells on a dataset's split, and caches their scores in `folder` for a later run."""

    def __init__(self, data: Dataset, folder: Path, seed: int) -> None:
        # The papers kept neither authors nor overlapping texts together.
        train, test = map(replace(data, groups=None).take, data.test_split())
        if not len(test):
            raise UsageError("No labelled book is a test book. Mark some as 'test'.")
        self._data, self._folder = data, folder
        self._fitter, self._books = Fitter(train, test, {}, seed), held_out(train, test)
        self._overlapping = list(sharing_text(test.links.sketches, train.links.sketches))
        self._digest = json_digest([replace(data, inputs=[], recipes={}).fingerprint(), seed])
        folder.mkdir(parents=True, exist_ok=True)

    def run(self, table: Table, cell: Cell) -> CellResult:
        baselines = {
            name: each[cell.metric].estimate
            for name, each in self._books.measured_baselines.items()
            if cell.metric in each
        }
        inputs = [joined for joined in cell.plugins if joined in self._data.inputs]
        if not inputs:
            return CellResult(table, cell, None, baselines, False, "not run")
        lacking = ", ".join(joined for joined in cell.plugins if joined not in inputs)
        try:
            scores = self._scores(cell, inputs)
        except UsageError:
            if not lacking:
                raise
            return CellResult(
                table, cell, None, baselines, False, f"refuses to run without {lacking}"
            )
        ours, remark = Estimate(*scores["all"][cell.metric]), lacking and f"without {lacking}"
        overlap = scores["without_overlap"].get(cell.metric), len(self._overlapping)
        about = not lacking, remark, *overlap, self._books.authorship
        return CellResult(table, cell, ours, baselines, *about)

    def _scores(self, cell: Cell, inputs: Sequence[str]) -> State:
        method = registry().methods[cell.method].configured(cell.options)
        recipes = [
            self._data.recipes[name].digest for joined in inputs for name in joined.split("+")
        ]
        key = json_digest(
            [self._digest, method.name, method.version, method.options, inputs, recipes]
        )
        path = self._folder / f"{key}.h5"
        with suppress(DamagedFileError, FileNotFoundError):
            return read_state(path, "experiment", "")
        model = self._fitter.fit(method, inputs)
        result = result_of(model, self._books, self._fitter.predict(model))
        clean = np.delete(np.arange(len(self._books.ids)), self._overlapping)
        apart = result.among(clean).scores if self._overlapping and len(clean) else {}
        scores = {
            "all": {name: astuple(each) for name, each in result.scores.items()},
            "without_overlap": {name: each.value for name, each in apart.items()},
        }
        write_state(path, "experiment", scores)
        return scores


def cells_matching(only: str) -> list[tuple[Table, Cell]]:
    cells = [
        (table, cell)
        for table in registry().tables
        for cell in table.cells
        if only.casefold() in f"{table.title}: {cell.row}".casefold()
    ]
    if not any(cell.plugins for _, cell in cells):
        titles = "; ".join(table.title for table in registry().tables)
        raise UsageError(f"No row that can be run matches {only!r}. The tables are: {titles}.")
    for name in {cell.method for _, cell in cells if cell.plugins}:
        registry().methods.runnable(name)
    return cells


def run_cells(
    cells: Sequence[tuple[Table, Cell]], corpus: Corpus, store: Store, seed: int | None
) -> list[CellResult]:
    """What the store lacks is extracted first. Options that the user chose for it stay."""
    names = dict.fromkeys(n for _, cell in cells for each in cell.plugins for n in each.split("+"))
    held = held_recipes(store, corpus.records, names)
    fill_store(corpus, store, list(held.values()), Workers()).check()
    found = {}
    with bar("Reproducing", len(cells)) as advance:
        for column in dict.fromkeys(cell.target for _, cell in cells):
            own = {at: pair for at, pair in enumerate(cells) if pair[1].target == column}
            inputs = [joined for _, cell in own.values() for joined in cell.plugins]
            loaded = load_experiment(
                Pool.of((corpus, store)), with_test_books, plugins=inputs, target=column, seed=seed
            )
            runner = _CellRunner(loaded.data, store.folder / "experiments", loaded.seed)
            for at, pair in own.items():
                found[at] = runner.run(*pair)
                advance(1)
    return [found[at] for at in sorted(found)]
