"""How a model did on its test books."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from booklens.evaluation.results import Result
from booklens.plugin.encoder import State
from booklens.scoring.metrics import Estimate


@dataclass(frozen=True)
class TrackRecord:
    """`score` is by the outcome's plainest `metric`, beside that of the best `baseline`.

    `known_authors` counts the test books whose author also wrote a training book.
    """

    books: int
    known_authors: int
    metric: str
    score: Estimate
    baseline: str
    baseline_score: float

    @classmethod
    def of(cls, result: Result) -> TrackRecord:
        books, metric = result.books, result.books.target.plain_metric
        baseline, known = result.gain(metric)[0], books.authorship.known if books.authorship else 0
        rival = baseline, result.baselines[baseline][metric].value
        return cls(len(books.ids), known, metric, result.scores[metric], *rival)

    def as_state(self) -> State:
        scores = {self.metric: asdict(self.score), f"baseline_{self.metric}": self.baseline_score}
        return {
            n: getattr(self, n) for n in ("books", "known_authors", "metric", "baseline")
        } | scores

    @classmethod
    def from_state(cls, state: State) -> TrackRecord:
        metric = state.get("metric", "accuracy")
        about = state["books"], state.get("known_authors", 0), metric, Estimate(**state[metric])
        return cls(*about, state["baseline"], state[f"baseline_{metric}"])
