from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import booklens
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, say_table, working

if TYPE_CHECKING:
    from booklens import Model, Verdict


def predict(
    books: Annotated[list[Path], Argument(metavar="BOOK...", help="Files, folders or manifests.")],
    genre: shared.Genre = None,
    model: shared.ModelPath = None,
    out: Annotated[Path | None, Option(metavar="FILE.csv", help="Write a ranked table.")] = None,
    cover: shared.Cover = None,
    columns: shared.Columns = None,
    as_json: shared.AsJson = False,
) -> None:
    """Give the probability that readers will like new books."""
    with working():
        loaded = booklens.load_model(model)
        verdicts = booklens.predict(
            books, loaded, genre, cover=cover, columns=shared.pairs(columns), out=out
        )
    if as_json:
        about = {"model": loaded.name, "target": str(loaded.target)}
        say_json([asdict(verdict) | about for verdict in verdicts])
    else:
        _say_verdicts(loaded, verdicts)
        if out:
            say(f"\nWrote {out}.")
    if any(verdict.reason for verdict in verdicts):
        raise Exit(1)


def _say_verdicts(model: Model, verdicts: list[Verdict]) -> None:
    from booklens.api.predict import ranked

    say(f"Model: {model.name} ({model.method.name} over {', '.join(model.plugins)})")
    say("\n".join(filter(None, [model.about, f"Outcome: {model.target}\n"])))
    judged = [verdict for verdict in ranked(verdicts) if not verdict.reason]
    if rows := [_cells(model, verdict) for verdict in judged]:
        titles = [title for title in rows[0] if any(row[title] for row in rows)]
        say_table([titles, *([row[title] for title in titles] for row in rows)])
    if any(verdict.genre_inferred for verdict in judged):
        say("\nWhere no genre was given it is inferred, and the figures average over the doubt.")
    elif any(verdict.genre_probabilities for verdict in judged):
        say("\nWhere no genre was given, the figures are a mean over the model's genres.")
    for verdict in verdicts:
        if verdict.reason:
            say(f"Not judged: {verdict.path}. {verdict.reason}")
        elif verdict.flags:
            say(f"Take care: {verdict.path}. {' '.join(verdict.flags)}")


def _cells(model: Model, verdict: Verdict) -> dict[str, str]:
    predicted, genre = verdict.predicted, verdict.genre or ""
    rating = "" if verdict.rating is None else f"{verdict.rating:.2f}"
    if verdict.rating_interval:
        rating += " (95%: {:.2f} to {:.2f})".format(*verdict.rating_interval)
    if verdict.genre_inferred and verdict.genre_probabilities:
        genre += f" (inferred, {max(verdict.genre_probabilities.values()):.0%})"
    return {
        "book": verdict.path,
        "probability": f"{verdict.probability:.2f}",
        "predicted": model.target.class_names[predicted]
        if isinstance(predicted, int)
        else str(predicted),
        "rating": rating,
        "genre": genre,
        "base rate": "" if verdict.base_rate is None else f"{verdict.base_rate:.2f}",
    }
