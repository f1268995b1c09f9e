from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import booklens
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, working


def report(
    book: Annotated[Path, Argument(metavar="BOOK", help="Its file, or its folder of chapters.")],
    out: Annotated[
        Path | None, Option(metavar="FILE.html", help="The page.  [default: BOOK-report.html]")
    ] = None,
    against: Annotated[
        Path | None, Option(metavar="OLD", help="An earlier draft, to show what changed.")
    ] = None,
    genre: shared.Genre = None,
    model: shared.ModelPath = None,
    cover: shared.Cover = None,
    metadata: shared.Metadata = None,
    force: shared.Force = False,
    as_json: shared.AsJson = False,
) -> None:
    """Write a page about one book, for an editor or its author."""
    with working():
        written = booklens.report(
            book,
            model,
            genre,
            out=out,
            against=against,
            cover=cover,
            metadata=shared.pairs(metadata),
            force=force,
        )
    if as_json:
        say_json({"page": str(written.path), **asdict(written.assessment.verdict)})
    else:
        say(f"Wrote {written.path}. Open it in a browser.")
