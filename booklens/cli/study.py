from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import booklens
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, working


def study(
    folder: Annotated[
        Path,
        Argument(metavar="[FOLDER]", help="A corpus with a booklens.toml.", show_default=False),
    ] = Path(),
    jobs: Annotated[int | None, Option(metavar="N", help="Cores to use.  [default: all]")] = None,
    device: shared.Device = "cpu",
    force: shared.Force = False,
    as_json: shared.AsJson = False,
) -> None:
    """Run all of a booklens.toml, and write the files that it names."""
    from booklens.contrasts import result
    from booklens.evaluation import exports

    with working():
        done = booklens.study(folder, jobs=jobs, device=device, force=force)
    if as_json:
        say_json(
            {
                "results": list(map(exports.as_json, done.results)),
                "contrast": done.contrast and result.as_json(done.contrast),
                "citations": done.citations,
                "files": list(map(str, done.files)),
            }
        )
    else:
        say(str(done))
