from pathlib import Path
from typing import Annotated

from typer import Argument

import booklens
from booklens.cli.fuse import say_predict_command
from booklens.cli.options import AsJson, Force
from booklens.cli.output import say, say_json, say_table, working


def demo(
    folder: Annotated[Path, Argument(help="Where to write the corpus.")] = Path("booklens-demo"),
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Try booklens on a small made-up corpus. It needs no download."""
    from booklens.evaluation.by_genre import attention_by_genre

    with working():
        fusion = booklens.demo(folder, force=force)
    if as_json:
        say_json(fusion.to_dict())
        return
    say(f"The books in {folder} are made up: these scores say nothing of real ones.\n")
    say(str(fusion))
    if fusion.result and fusion.result.attention is not None:
        say()
        say_table(attention_by_genre(fusion.result))
    say(f"\nOpen {folder / 'explanation.html'} to see what the model learned,")
    say(f"and {folder / 'report.html'} for its report on one book.")
    say_predict_command(fusion, str(folder / "books" / "book-001.txt"), "mystery")
