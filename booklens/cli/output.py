"""Printing. Users' text stays text: no markup is read and no control character gets through."""

import json
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from booklens.display import TextTable, as_text

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def _escaped(text: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str = "") -> None:
    print(_escaped(text))


def complain(text: str) -> None:
    print(_escaped(text), file=sys.stderr)


def say_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def say_table(rows: TextTable) -> None:
    say(as_text([rows]))


@contextmanager
def working() -> Iterator[None]:
    """Keep standard output for results, whatever a plugin or a library prints."""
    with redirect_stdout(sys.stderr):
        yield


class Notes(logging.Handler):
    """Prints each of the library's notes once."""

    def __init__(self) -> None:
        super().__init__()
        self._printed: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (note := record.getMessage()) not in self._printed:
            self._printed.add(note)
            complain(note)
