from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import booklens
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, working


def predict(
    books: Annotated[list[Path], Argument(metavar="BOOK", help="Files, folders or manifests.")],
    genre: shared.Genre = None,
    model: shared.ModelPath = None,
    out: Annotated[Path | None, Option(metavar="FILE.csv", help="Write a ranked table.")] = None,
    one_book: Annotated[
        bool, Option("--one-book", help="Read a folder as the chapters of one book.")
    ] = False,
    cover: shared.Cover = None,
    metadata: shared.Metadata = None,
    device: shared.Device = "cpu",
    columns: shared.ColumnHeaders = None,
    force: shared.Force = False,
    as_json: shared.AsJson = False,
) -> None:
    """Predict for new books: by default, whether readers will like them."""
    with working():
        loaded = booklens.load_model(model)
        verdicts = booklens.predict(
            books,
            loaded,
            genre,
            one_book=one_book,
            cover=cover,
            columns=shared.pairs(columns),
            metadata=shared.pairs(metadata),
            out=out,
            device=device,
            force=force,
        )
    if as_json:
        about = {"model": loaded.name, "target": str(loaded.target)}
        say_json([asdict(verdict) | about for verdict in verdicts])
    else:
        say(str(verdicts) + (f"\n\nWrote {out}." if out else ""))
    if any(verdict.reason for verdict in verdicts):
        raise Exit(1)
