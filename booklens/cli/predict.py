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
        say_json([{**asdict(verdict), "model": str(model)} for verdict in verdicts])
    else:
        say(f"Model: {model} ({loaded.method.name} over {', '.join(loaded.plugins)})\n")
        rows = [
            (each.path, "-", each.reason)
            if each.probability is None
            else (each.path, f"{each.probability:.3f}", "liked" if each.predicted else "not liked")
            for each in verdicts
        ]
        say_table([("book", "probability", "predicted"), *rows])
    if any(verdict.reason for verdict in verdicts):
        raise Exit(1)
