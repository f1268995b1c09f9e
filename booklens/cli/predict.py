from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import booklens
from booklens.cli.options import AsJson
from booklens.cli.output import say, say_json, say_table, working


def predict(
    books: Annotated[list[Path], Argument(metavar="BOOK...", help="The books' files.")],
    model: Annotated[Path, Option("--model", metavar="MODEL", help="A file that 'fuse' saved.")],
    genre: Annotated[str | None, Option(metavar="G", help="One of the model's genres.")] = None,
    cover: Annotated[
        Path | None, Option(metavar="FILE", help="[default: a picture beside the book]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Give the probability that readers will like new books."""
    with working():
        loaded = booklens.load_model(model)
        verdicts = booklens.predict(books, loaded, genre, cover=cover)
    if as_json:
        say_json(
            [
                {**asdict(verdict), "model": str(model), "target": str(loaded.target)}
                for verdict in verdicts
            ]
        )
    else:
        say(f"Model: {model} ({loaded.method.name} over {', '.join(loaded.plugins)})")
        say(f"Outcome: {loaded.target}\n")
        names, rated = loaded.target.class_names, any(each.rating is not None for each in verdicts)
        rows = [["book", "probability", "rating", "predicted"]]
        for each in verdicts:
            numbers = ["-" if n is None else f"{n:.3f}" for n in (each.probability, each.rating)]
            if each.rating_interval:
                low, high = each.rating_interval
                numbers[1] = f"{each.rating:.2f} (95%: {low:.2f} to {high:.2f})"
            predicted = names[each.predicted] if isinstance(each.predicted, int) else each.predicted
            rows.append([each.path, *numbers, str(each.reason or predicted)])
        say_table([row if rated else row[:2] + row[3:] for row in rows])
    if any(verdict.reason for verdict in verdicts):
        raise Exit(1)
