from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import booklens
from booklens.cli import completion
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, working

if TYPE_CHECKING:
    from booklens.model.training import Fusion


@shared.with_training_options
def fuse(
    arguments: dict[str, Any],
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="How to fuse.  [default: genre-kernel]",
            autocompletion=completion.methods,
        ),
    ] = None,
    final: Annotated[bool, Option("--final", help="Train on every labelled book.")] = False,
    out: Annotated[
        Path | None, Option(metavar="MODEL", help="The model's file.  [default: in the store]")
    ] = None,
    as_json: shared.AsJson = False,
) -> None:
    """Train a model, score it on the test books, and save it."""
    with working():
        fusion = booklens.fuse(method=method, final=final, out=out, **arguments)
    if as_json:
        say_json(fusion.to_dict())
        return
    say(str(fusion))
    if arguments["tune"] and fusion.model.method.search_space:
        chosen = fusion.model.method
        say(
            f"\nTuned: {' '.join(f'{name}={chosen.options[name]}' for name in chosen.search_space)}"
        )
    genres = fusion.model.genres
    say_predict_command(fusion, "BOOK", max(genres, key=genres.__getitem__))


def say_predict_command(fusion: Fusion, book: str, genre: str) -> None:
    words = ["booklens", "predict", book, "--model", str(fusion.path)]
    say("\nThe model is saved. To use it:")
    say(f"  {shlex.join([*words, '--genre', genre] if genre else words)}")
