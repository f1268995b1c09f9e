"""How a model did on its test books."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from booklens.evaluation.results import Result
from booklens.plugin.encoder import State
from booklens.scoring.metrics import Estimate
from booklens.targets.wording import wording_for


@dataclass(frozen=True)
class TrackRecord:
    """`score` is by the outcome's plainest `metric`, beside that of the best `baseline`.

    Attributes:
        known_authors: how many test books are by an author of a training book.
        has_gain: whether it is clearly ahead of every baseline, as in `Result.verdict`; None if
            the model did not save that.
        median_errors: in a regression, the model's and the least of the baselines'.
    """

    books: int
    known_authors: int
    metric: str
    score: Estimate
    baseline: str
    baseline_score: float
    has_gain: bool | None
    median_errors: list[float]

    @classmethod
    def of(cls, result: Result) -> TrackRecord:
        books, target = result.books, result.books.target
        metric, known = target.plain_metric, books.authorship.known if books.authorship else 0
        baseline = result.gain(metric)[0]
        scores = result.scores[metric], baseline, result.baselines[baseline][metric].value
        has_gain = bool(result.gain(target.main_metric)[1].low > 0)
        said = [result.prediction, *books.baselines.values()]
        errors = wording_for(target).median_errors(books.ratings, said)
        return cls(len(books.ids), known, metric, *scores, has_gain, errors)

    def as_state(self) -> State:
        """Format 1 names the two scores after their metric."""
        state = asdict(self)
        names = {"score": self.metric, "baseline_score": f"baseline_{self.metric}"}
        return {names.get(name, name): value for name, value in state.items()}

    @classmethod
    def from_state(cls, state: State) -> TrackRecord:
        """A model of version 0.1.0 has only the keys of its accuracy."""
        metric = state.get("metric", "accuracy")
        score, rival = Estimate(**state[metric]), state[f"baseline_{metric}"]
        about = state["books"], state.get("known_authors", 0), metric, score, state["baseline"]
        return cls(*about, rival, state.get("has_gain"), state.get("median_errors", []))
