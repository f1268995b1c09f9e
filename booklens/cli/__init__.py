"""The command line. A command parses, calls the API and prints; it imports the API only then."""

import errno
import gc
import io
import logging
import os
import sys
from typing import Annotated

import typer

import booklens
from booklens.caches import redirect_caches
from booklens.cli import (
    check,
    contrast,
    datasets,
    demo,
    evaluate,
    explain,
    export,
    extract,
    fuse,
    new_plugin,
    plugins,
    predict,
    report,
    reproduce,
    resources,
    study,
    text,
)
from booklens.cli.output import Notes, complain, say
from booklens.errors import BooklensError, describe

app = typer.Typer(
    help="Turn books into features, and predict whether readers will like them.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    predict.predict,
    report.report,
    demo.demo,
    plugins.plugins,
    text.text,
    check.check,
    extract.extract,
    fuse.fuse,
    evaluate.evaluate,
    contrast.contrast,
    study.study,
    reproduce.reproduce,
    explain.explain,
    export.export,
    new_plugin.new_plugin,
):
    app.command()(command)
app.add_typer(datasets.app, name="datasets")
app.add_typer(resources.app, name="resources")


def _say_version(is_asked: bool) -> None:
    if is_asked:
        say(f"booklens {booklens.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Show the version and exit.", callback=_say_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


def _error_message(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "Out of memory. Use fewer --jobs, or fewer modalities at once."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"{error.strerror}. What was finished is kept: free some space, and run it again."
    return describe(error) if isinstance(error, ModuleNotFoundError) else str(error)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    notes = logging.getLogger("booklens")
    notes.addHandler(Notes())
    notes.propagate = False
    redirect_caches()
    gc.set_threshold(10_000)  # the default of 700 spends much of the start-up collecting
    try:
        app(prog_name="booklens")
    except (BooklensError, OSError, MemoryError, ModuleNotFoundError) as error:
        if os.environ.get("BOOKLENS_TRACEBACK"):
            raise
        complain(f"Error: {_error_message(error)}")
        sys.exit(getattr(error, "exit_status", 1))
    finally:
        gc.freeze()  # skips the slow garbage collection of torch's objects at exit
