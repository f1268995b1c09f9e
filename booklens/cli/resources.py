from typing import Annotated

from typer import Option, Typer

import booklens
from booklens.cli.output import say, working

app = Typer(help="Fetch weights and lexicons.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def get(
    plugins: Annotated[str, Option(metavar="A,B", help="For these modalities.")] = "all",
) -> None:
    """Fetch now what modalities would fetch on first use."""
    with working():
        names = booklens.get_resources(plugins)
    for name in names:
        say(f"Ready: {name}")
    if not names:
        say("These modalities need no download.")
