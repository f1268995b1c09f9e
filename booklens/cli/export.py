from pathlib import Path
from typing import Annotated

from typer import Option

import booklens
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, working


def export(
    out: Annotated[
        Path, Option(metavar="FILE", help="A .csv or .parquet table, or a sparse .npz or .mtx.")
    ],
    corpus: shared.CorpusPath = Path(),
    plugins: shared.StoredPlugins = None,
    top: Annotated[
        int | None,
        Option(metavar="N", help="Of counts, the N commonest.  [default: 1000; if sparse, all]"),
    ] = None,
    metadata: Annotated[
        str | None,
        Option(metavar="A,B", help="Columns of the manifest to put beside the features, or all."),
    ] = None,
    store: shared.StorePath = None,
    columns: shared.ColumnHeaders = None,
    force: shared.Force = False,
    as_json: shared.AsJson = False,
) -> None:
    """Write stored features to a file, for pandas or R."""
    with working():
        books = booklens.Corpus(corpus, shared.pairs(columns))
        written = booklens.export(
            books, plugins, out=out, store=store, top=top, metadata=metadata, force=force
        )
    files = list(map(str, written))
    if as_json:
        say_json({"files": files, "books": len(books)})
    else:
        say(f"Wrote {', '.join(files)}.")
