"""A method's scores on held-out books, beside the baselines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from booklens.scoring.metrics import Array, Estimate, score


@dataclass(frozen=True)
class Result:
    """Held-out predictions and their scores.

    Attributes:
        probabilities: repeats by books. A test on one split is one repeat.
        attention: books by `plugins`, for a method that weighs its inputs.
        folds: repeats by books, after a cross-validation.
    """

    method: str
    plugins: Sequence[str]
    n_train: int
    ids: Sequence[str]
    genres: Sequence[str]
    labels: Array
    probabilities: Array
    baseline_probabilities: Mapping[str, Array]
    attention: Array | None = None
    folds: Array | None = None

    @cached_property
    def scores(self) -> dict[str, Estimate]:
        return score(self.labels, self.probabilities)

    @cached_property
    def baselines(self) -> dict[str, dict[str, Estimate]]:
        return {name: score(self.labels, p) for name, p in self.baseline_probabilities.items()}

    def mean_attention(self, genre: str | None = None) -> dict[str, float]:
        if self.attention is None:
            return {}
        rows = [genre in (None, each) for each in self.genres]
        return dict(zip(self.plugins, self.attention[rows].mean(0).tolist(), strict=True))

    def to_dict(self) -> dict[str, Any]:
        """As `--json` prints it."""
        return {
            "method": self.method,
            "plugins": list(self.plugins),
            "n_train": self.n_train,
            "n_test": len(self.ids),
            **_flat(self.scores),
            "baselines": {name: _flat(scores) for name, scores in self.baselines.items()},
            "attention": self.mean_attention() or None,
        }


def _flat(scores: Mapping[str, Estimate]) -> dict[str, Any]:
    def number(value: float) -> float | None:
        return value if np.isfinite(value) else None

    intervals = {name: [number(each.low), number(each.high)] for name, each in scores.items()}
    return {**{name: number(each.value) for name, each in scores.items()}, "intervals": intervals}
