from pathlib import Path
from typing import Annotated

from typer import Option

import booklens
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, working


def contrast(
    corpus: shared.CorpusPaths = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A .csv table of every test, or an .html page.")
    ] = None,
    plugins: shared.StoredPlugins = None,
    target: Annotated[
        str | None, Option(metavar="COLUMN", help="The groups: yes/no, words or numbers.")
    ] = None,
    threshold: Annotated[
        str | None,
        Option(metavar="CUT", help="Cut a number into yes/no: VALUE, median, top:20% or none."),
    ] = None,
    unit: Annotated[
        str | None,
        Option(
            metavar="authors|books",
            help="What counts as one case.  [default: authors]",
            autocompletion=lambda: ["authors", "books"],
        ),
    ] = None,
    controls: shared.Controls = None,
    all_books: Annotated[
        bool | None, Option("--all-books", help="Take the manifest's test books in too.")
    ] = None,
    top: Annotated[
        int, Option(metavar="N", help="Of counts, test the N that most books have.")
    ] = 30_000,
    examples: Annotated[
        int, Option(metavar="N", help="Quote the N strongest words in each direction.")
    ] = 10,
    options: shared.Settings = None,
    store: shared.StorePath = None,
    columns: shared.ColumnHeaders = None,
    force: shared.Force = False,
    as_json: shared.AsJson = False,
) -> None:
    """Find the words and features that separate the groups."""
    from booklens.contrasts import result

    with working():
        found = booklens.contrast(
            shared.corpora(corpus, columns),
            plugins,
            out=out,
            target=target,
            threshold=threshold,
            unit=unit,
            controls=controls,
            all_books=all_books,
            top=top,
            examples=examples,
            options=shared.pairs(options),
            store=store,
            force=force,
        )
    if as_json:
        say_json(result.as_json(found) | {"out": out and str(out)})
    else:
        say(f"{found}\n\nWrote {out}." if out else str(found))
