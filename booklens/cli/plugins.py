from dataclasses import asdict
from typing import Annotated

from typer import Argument, Exit

import booklens
from booklens.cli import completion
from booklens.cli.options import AsJson
from booklens.cli.output import complain, say, say_json, working


def plugins(
    name: Annotated[
        str | None,
        Argument(
            metavar="[NAME]",
            help="Show this one's features, options and source.",
            autocompletion=completion.components,
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the installed modalities, methods and readers."""
    with working():
        found = booklens.describe_plugin(name) if name else booklens.list_plugins()
    if as_json:
        say_json(asdict(found))
    else:
        say(str(found))
    if clashes := getattr(found, "clashes", []):
        complain("\n".join(f"Error: {clash}" for clash in clashes))
        raise Exit(1)
