"""What a model says of several books, as a ranked table."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from booklens.display import Displayed, TextTable
from booklens.files import write_csv
from booklens.model.model import Model
from booklens.model.verdict import Verdict

if TYPE_CHECKING:
    import pandas as pd


class Verdicts(Displayed, list[Verdict]):
    """A list of verdicts in the order of their books, which shows itself ranked.

    Attributes:
        model: the one that gave them.
    """

    def __init__(self, verdicts: Iterable[Verdict], model: Model) -> None:
        super().__init__(verdicts)
        self.model = model

    def _ranked(self) -> list[Verdict]:
        key, judged = self.model.target.rank_key, [each for each in self if not each.reason]
        return sorted(judged, key=lambda each: -key(vars(each)))

    def rows(self) -> Iterator[dict[str, Any]]:
        """Flat records, the likeliest or highest book first."""
        refused = [(None, each) for each in self if each.reason]
        for rank, verdict in [*enumerate(self._ranked(), 1), *refused]:
            yield {
                "rank": rank,
                "path": verdict.path,
                **self.model.target.columns(vars(verdict)),
                **{name: vars(verdict)[name] for name in ("genre", "genre_inferred", "base_rate")},
                "flags": " ".join(verdict.flags),
                "reason": verdict.reason,
                "model": self.model.name,
            }

    def to_frame(self) -> "pd.DataFrame":
        """The table that `--out` writes."""
        import pandas as pd

        return pd.DataFrame(self.rows())

    def shown(self) -> list[TextTable | str]:
        model, judged = self.model, self._ranked()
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
        refused = [(each.path, each.reason) for each in self if each.reason]
        return parts + [
            f"Not judged: {why}" if why.startswith(f"{path} ") else f"Not judged: {path}. {why}"
            for path, why in refused
        ]

    def _cells(self, verdict: Verdict) -> dict[str, str]:
        genre = verdict.genre or ""
        if verdict.genre_inferred and verdict.genre_probabilities:
            genre += f" (inferred, {max(verdict.genre_probabilities.values()):.0%})"
        return {"book": verdict.path, **self.model.target.cells(vars(verdict)), "genre": genre}


def write_ranking(path: Path, verdicts: Verdicts) -> None:
    rows = list(verdicts.rows())
    write_csv(path, list(rows[0]), (list(map(_rounded, row.values())) for row in rows))


def _rounded(cell: object) -> object:
    if not isinstance(cell, float):
        return cell
    return round(cell, 4) if abs(cell) >= 0.01 else float(f"{cell:.3g}")
