"""Word's fields, which DOCX and RTF share: an instruction, and the result that is shown."""

import re

from booklens.reading.office.styles import Format
from booklens.reading.office.symbols import symbol

_LONGEST_INSTRUCTION = 500
_GENERATED = {"TOC": "contents", "INDEX": "index", "BIBLIOGRAPHY": "bibliography"}
_SYMBOL = re.compile(r'SYMBOL (\d{1,5})(?:.*\\f "([^"]*))?')
_RUBY = re.compile(r"EQ .*\\s\\(?:up|do) ?\d+\([^()]*\)[,;]([^()]*)\)")


class Field:
    def __init__(self) -> None:
        self._instruction = ""

    def write(self, text: str) -> None:
        """Add to the instruction."""
        self._instruction = (self._instruction + text).lstrip()[:_LONGEST_INSTRUCTION]

    @property
    def _kind(self) -> str:
        return re.split(r"\W", self._instruction, maxsplit=1)[0].upper()

    @property
    def format(self) -> Format:
        """What the field makes of its result."""
        return {"role": role} if (role := _GENERATED.get(self._kind)) else {}

    @property
    def hides_result(self) -> bool:
        """Whether the result is a note's number, or is better told by `text`."""
        return self._kind == "NOTEREF" or bool(self.text)

    @property
    def text(self) -> str:
        """What Word draws from the instruction alone: a symbol, or the base of ruby."""
        if match := _SYMBOL.match(self._instruction):
            return symbol(int(match[1]), match[2] or "")
        return match[1] if (match := _RUBY.match(self._instruction)) else ""
