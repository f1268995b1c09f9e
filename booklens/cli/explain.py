from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import booklens
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, working


def explain(
    model: Annotated[Path, Argument(help="A file that 'fuse' saved.")],
    corpus: shared.CorpusPath = Path(),
    out: Annotated[Path, Option(metavar="FILE.html", help="The page.")] = Path("explanation.html"),
    store: shared.StorePath = None,
    columns: shared.ColumnHeaders = None,
    force: shared.Force = False,
    as_json: shared.AsJson = False,
) -> None:
    """Write a page on what a model attends to, and where it errs."""
    with working():
        books = booklens.Corpus(corpus, shared.pairs(columns))
        plots = booklens.explain(model, books, out=out, store=store, force=force)
    if as_json:
        say_json({"page": str(out), "plots": list(map(str, plots))})
    else:
        say(f"Wrote {out}, and its plots to {plots[0].parent}.")
