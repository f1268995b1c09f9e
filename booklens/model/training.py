"""Training one model, and scoring it on the test books."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from booklens.display import Displayed, TextTable
from booklens.errors import TrainingError
from booklens.evaluation.exports import as_json
from booklens.evaluation.held_out import as_one_repeat, held_out
from booklens.evaluation.recording import record_of
from booklens.evaluation.results import Result, result_of
from booklens.evaluation.stacking import with_metadata
from booklens.files import json_digest
from booklens.fusion.fitting import Fitter
from booklens.fusion.pipeline import Pipeline
from booklens.fusion.tuning import tuned
from booklens.loading.dataset import note_fits_that_saw
from booklens.loading.experiment import Experiment
from booklens.model.model import Model
from booklens.model.summarising import training_statistics
from booklens.model.training_books import TrainingBooks
from booklens.splits.cross_validation import without_overlap, without_test_authors


class Training:
    """Of an experiment's first method. With `final`, on every book."""

    def __init__(self, experiment: Experiment, final: bool) -> None:
        self._method, self._tune = experiment.methods[0], experiment.tune
        self._record = record_of(experiment, {"final": final})
        data, self._store = experiment.data, experiment.pool.first.store
        train, test = (np.arange(len(data)), np.arange(0)) if final else data.test_split()
        data.take(train).check_can_train()
        if not (final or len(test)):
            raise TrainingError(
                "No labelled book is a test book. Mark some as 'test' in the split column, "
                "cross-validate with 'booklens evaluate', or train without a score with --final."
            )
        train = train if final else without_overlap(data.ids, data.links, train, test)
        keys = data.links.group_keys(data.grouping)
        train = without_test_authors(data.ids, keys, data.corpora, train, test)
        sides = data.take(train), data.take(test)
        self._fitter = Fitter(*sides, experiment.encoder_options, experiment.seed)
        note_fits_that_saw(data, self._fitter.held_out.records, self._store)

    def file_name(self) -> str:
        """Another experiment gets another name, so a command printed earlier keeps its model."""
        method, fitter = self._method, self._fitter
        books = [fitter.train.fingerprint(), fitter.held_out.fingerprint()]
        setup = [
            method.version,
            method.code,
            method.options,
            fitter.options,
            self._tune,
            fitter.seed,
        ]
        return f"{method.name}-{json_digest([books, setup])[:10]}.booklens"

    def run(self, name: str) -> tuple[Model, Result | None]:
        fitter, train, test = self._fitter, self._fitter.train, self._fitter.held_out
        fitted = fitter.fit(tuned(self._method, fitter) if self._tune else self._method)
        result = self._scored(fitted) if test else None
        fits = {n: each.read_fit(self._store) for n, each in fitted.recipes.items() if each.fit_key}
        encoded, profile = fitter.encoded(fitted), None
        if fitted.recipes:
            profile = training_statistics(fitted, fits, train, encoded, result)
        kept: dict[str, Any] = {"corpus_fits": fits, "profile": profile, "name": name}
        kept["provenance"] = self._record["provenance"]
        return Model(
            **vars(fitted), **kept, training_books=TrainingBooks.of(train.digests, train.links)
        ), result

    def _scored(self, model: Pipeline) -> Result:
        fitter, said = self._fitter, self._fitter.predict(model)
        result = result_of(model, held_out(fitter.train, fitter.held_out), said)
        result = replace(result, **self._record)
        both = with_metadata(fitter, model, said)
        return result.stacked(as_one_repeat(both)) if both else result


@dataclass(frozen=True, repr=False)
class Fusion(Displayed):
    """What `fuse` made.

    Attributes:
        model, path: the model, and the file that holds it.
        result: its scores on the test books; None if it was trained on every book.
        notes: what was said on the way, such as books left out.
    """

    model: Model
    path: Path
    result: Result | None
    notes: Sequence[str] = ()

    def shown(self) -> list[TextTable | str]:
        model = self.model
        inputs, books = ", ".join(model.plugins), len(model.trained_on)
        trained = f"{model.method.name} over {inputs}: {books} training books"
        if self.result is None:
            return [f"{trained}, and none held out for a score.", f"Outcome: {model.target}"]
        tested = f"{trained}, {len(self.result.books.ids)} test books."
        return [tested, f"Outcome: {model.target}", *self.result.shown()]

    def to_dict(self) -> dict[str, Any]:
        """What `fuse --json` prints."""
        target = self.model.target
        unscored: dict[str, Any] = {
            "method": self.model.method.name,
            "plugins": self.model.plugins,
            "target": str(target),
            "n_train": len(self.model.trained_on),
            "n_test": 0,
            **dict.fromkeys(target.metrics),
            "baselines": {},
            "authors": None,
            "notes": list(self.notes),
            "provenance": dict(self.model.provenance),
        }
        return {**(as_json(self.result) if self.result else unscored), "model": str(self.path)}
