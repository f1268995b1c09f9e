from pathlib import Path
from typing import Annotated

from typer import Option

import booklens
from booklens.cli import options as shared
from booklens.cli.output import complain, say, say_json, working


def reproduce(
    corpus: shared.CorpusPath = Path(),
    only: Annotated[
        str,
        Option(
            metavar="TEXT", help="Only rows or tables with this in their name.", show_default=False
        ),
    ] = "",
    out: Annotated[
        Path | None,
        Option(metavar="FILE.md", help="The CSV goes beside it.  [default: in the store]"),
    ] = None,
    seed: shared.Seed = None,
    store: shared.StorePath = None,
    columns: shared.ColumnHeaders = None,
    force: shared.Force = False,
    as_json: shared.AsJson = False,
) -> None:
    """Run the papers' experiments, and set ours beside theirs."""
    from booklens.evaluation.paper_tables import as_markdown, as_row

    with working():
        books = booklens.Corpus(corpus, shared.pairs(columns))
        done = booklens.reproduce(books, store=store, only=only, out=out, seed=seed, force=force)
    if as_json:
        say_json(list(map(as_row, done.answers)))
    else:
        say(as_markdown(done.answers))
    complain(f"Wrote {done.markdown} and {done.csv}.")
