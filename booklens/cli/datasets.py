from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import booklens
from booklens.cli.options import AsJson
from booklens.cli.output import say, say_json

app = Typer(help="Get a known data set.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def get(
    name: Annotated[str, Argument(help="The data set: goodreads.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new folder for it.")],
    origin: Annotated[
        str | None,
        Option("--from", metavar="ARCHIVE", help="An archive, folder or URL to take it from."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Lay a data set out as a corpus."""
    corpus = booklens.get_dataset(name, folder, origin)
    tests = sum(record.is_test for record in corpus)
    if as_json:
        say_json({"corpus": str(folder), "books": len(corpus), "test_books": tests})
    else:
        say(f"{folder} holds {len(corpus)} books: {tests} of them are for testing.")
