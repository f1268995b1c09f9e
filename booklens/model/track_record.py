"""How a model did on its test books."""

from __future__ import annotations

from dataclasses import asdict, dataclass

from booklens.plugin.encoder import State
from booklens.scoring.metrics import Estimate


@dataclass(frozen=True)
class TrackRecord:
    """`score` is by the outcome's plainest `metric`, beside that of the best `baseline`.

    Attributes:
        known_authors: how many test books are by an author of a training book.
        has_gain: whether it is clearly ahead of every baseline, as in `Result.gain`; None if
            the model did not save that.
        median_errors: in a regression, the model's and the least of the baselines'.
        controls: what the baselines knew beside genre, author and length.
    """

    books: int
    known_authors: int
    metric: str
    score: Estimate
    baseline: str
    baseline_score: float
    has_gain: bool | None
    median_errors: list[float]
    controls: list[str]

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
        later = state.get("has_gain"), state.get("median_errors", []), state.get("controls", [])
        return cls(*about, rival, *later)
