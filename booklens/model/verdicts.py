"""What a model says of books, one by one and as a ranked table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from booklens.display import Displayed, TextTable
from booklens.fusion.model import Model

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Verdict:
    """What a model says of one file. For a book that it cannot judge there is only a `reason`.

    A model of the genre predicts a genre's name, and gives that genre's probability.

    Attributes:
        rating_interval: where 95 in 100 such books' ratings fall.
        genre: the one given or, if `genre_inferred`, the likeliest.
        genre_probabilities: if no genre was given, the weights with which the genres are averaged.
        base_rate: the share of the genre's training books that had the outcome.
        flags: reasons to trust the numbers less.
    """

    path: str
    probability: float | None = None
    predicted: int | str | None = None
    rating: float | None = None
    rating_interval: list[float] | None = None
    genre: str | None = None
    genre_inferred: bool = False
    genre_probabilities: dict[str, float] | None = None
    base_rate: float | None = None
    flags: list[str] = field(default_factory=list)
    reason: str | None = None


class Verdicts(Displayed, list[Verdict]):
    """A list of verdicts in the order of their books, which shows itself ranked."""

    def __init__(self, verdicts: Iterable[Verdict], model: Model) -> None:
        super().__init__(verdicts)
        self.model = model

    def _ranked(self) -> list[Verdict]:
        return sorted(self, key=lambda each: 1 if each.probability is None else -each.probability)

    def rows(self) -> Iterator[dict[str, Any]]:
        """Flat records, the likeliest book first."""
        for rank, verdict in enumerate(self._ranked(), 1):
            ends = zip(
                ("rating_low", "rating_high"), verdict.rating_interval or (None, None), strict=True
            )
            yield {
                "rank": None if verdict.reason else rank,
                **{
                    name: getattr(verdict, name)
                    for name in ("path", "probability", "predicted", "rating")
                },
                **dict(ends),
                **{
                    name: getattr(verdict, name)
                    for name in ("genre", "genre_inferred", "base_rate")
                },
                "flags": " ".join(verdict.flags),
                "reason": verdict.reason,
                "model": self.model.name,
            }

    def to_frame(self) -> "pd.DataFrame":
        """The table that `--out` writes."""
        import pandas as pd

        return pd.DataFrame(self.rows())

    def shown(self) -> list[TextTable | str]:
        model, judged = self.model, [each for each in self._ranked() if not each.reason]
        parts: list[TextTable | str] = [
            f"Model: {model.name} ({model.method.name} over {', '.join(model.plugins)})",
            *filter(None, [model.about]),
            f"Outcome: {model.target}",
        ]
        if rows := list(map(self._cells, judged)):
            titles = [title for title in rows[0] if any(row[title] for row in rows)]
            parts.append([titles, *([row[title] for title in titles] for row in rows)])
        if any(each.genre_inferred for each in judged):
            parts.append(
                "Where no genre was given it is inferred, and the figures average over the doubt."
            )
        elif any(each.genre_probabilities for each in judged):
            parts.append(
                "Where no genre was given, the figures are a mean over the model's genres."
            )
        parts += [f"Take care: {each.path}. {' '.join(each.flags)}" for each in self if each.flags]
        return parts + [f"Not judged: {each.path}. {each.reason}" for each in self if each.reason]

    def _cells(self, verdict: Verdict) -> dict[str, str]:
        said, genre = verdict.predicted, verdict.genre or ""
        rating = "" if verdict.rating is None else f"{verdict.rating:.2f}"
        if verdict.rating_interval:
            rating += " (95%: {:.2f} to {:.2f})".format(*verdict.rating_interval)
        if verdict.genre_inferred and verdict.genre_probabilities:
            genre += f" (inferred, {max(verdict.genre_probabilities.values()):.0%})"
        return {
            "book": verdict.path,
            "probability": f"{verdict.probability:.2f}",
            "predicted": self.model.target.class_names[said]
            if isinstance(said, int)
            else str(said),
            "rating": rating,
            "genre": genre,
            "base rate": "" if verdict.base_rate is None else f"{verdict.base_rate:.2f}",
        }
