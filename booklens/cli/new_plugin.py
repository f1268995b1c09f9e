import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import booklens
from booklens.cli.output import say


def new_plugin(
    name: Annotated[str, Argument(metavar="NAME", help="The modality's name, such as 'dialogue'.")],
    into: Annotated[Path, Option(metavar="DIR", help="Where to put the package.")] = Path(),
) -> None:
    """Write a plugin package that installs, passes its tests and extracts as it stands."""
    module = booklens.new_plugin(name, into)
    folder, modality = str(module.parent.absolute()), module.parent.name.partition("-")[2]
    say(f"Wrote {module.parent}. Your feature goes into {module.name}. Then:")
    say(f"  pip install -e {shlex.quote(f'{folder}[test]')}")
    say(f"  pytest {shlex.quote(folder)}")
    say(f"  booklens extract CORPUS --plugins {modality}")
