"""Progress bars and warnings. Both go to standard error, and bars only to a terminal."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from rich import progress
from rich.console import Console

notes = logging.getLogger("booklens")


@cache
def _display() -> progress.Progress:
    console = Console(stderr=True)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (console.is_terminal or console.is_jupyter),
    )


@contextmanager
def bar(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a bar while the block runs, and give the function that advances it. Bars may nest."""
    display = _display()
    task = display.add_task(description, total=total)
    display.start()
    try:
        yield lambda steps: display.advance(task, steps)
    finally:
        display.remove_task(task)
        if not display.tasks:
            display.stop()


@contextmanager
def captured_notes() -> Iterator[list[str]]:
    """Collect the distinct warnings that are logged while the block runs."""
    taken: list[str] = []

    def take(record: logging.LogRecord) -> bool:
        if (note := record.getMessage()) not in taken:
            taken.append(note)
        return True

    notes.addFilter(take)
    try:
        yield taken
    finally:
        notes.removeFilter(take)
