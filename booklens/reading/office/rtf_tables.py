"""An RTF file's header: its code page, its fonts and its style sheet."""

from dataclasses import dataclass
from functools import cached_property

from booklens.reading.office import rtf_words as words
from booklens.reading.office.rtf_tokens import codec_of_charset, codec_of_page
from booklens.reading.office.styles import Format, Style, Styles
from booklens.reading.office.symbols import is_symbolic, symbol

_LONGEST_NAME = 200


@dataclass
class _Font:
    name: str = ""
    codec: str = ""


class Tables:
    def __init__(self) -> None:
        self._codec, self._default_font = "cp1252", 0
        self._fonts: dict[int, _Font] = {}
        self._sheet: dict[str, Style] = {}
        self._font, self._style = _Font(), Style()  # the entries being read

    def read(self, destination: str, word: str, number: int | None) -> bool:
        """Take in a control word, if it belongs to the header."""
        if destination == "fonttbl":
            self._read_font(word, number or 0)
        elif destination == "stylesheet":
            self._read_style(word, number)
        elif word == "ansicpg" or word in words.CODE_PAGES:
            self._codec = codec_of_page(words.CODE_PAGES.get(word, number or 0)) or self._codec
        elif word == "deff":
            self._default_font = number or 0
        else:
            return False
        return True

    def _read_font(self, word: str, number: int) -> None:
        if word == "f":
            self._font = self._fonts[number] = _Font()
        elif word == "fcharset" and (number or self._codec != "utf-8"):
            self._font.codec = codec_of_charset(number)
        elif word == "cpg":
            self._font.codec = codec_of_page(number) or self._font.codec

    def _read_style(self, word: str, number: int | None) -> None:
        if word == "s":
            self._sheet[str(number)] = self._style
        elif word == "sbasedon":
            self._style.parent = str(number)
        else:
            self._style.own |= words.paragraph_format(word, number)

    def write(self, destination: str, text: str) -> None:
        """Take in an entry's name, which a semicolon ends."""
        name, end, _ = text.partition(";")
        entry = self._font if destination == "fonttbl" else self._style
        entry.name = (entry.name + name)[:_LONGEST_NAME]
        if end:
            self._font, self._style = _Font(), Style()

    @cached_property
    def _styles(self) -> Styles:
        return Styles(self._sheet)

    def style(self, number: int) -> Format:
        return self._styles[str(number)]

    def _font_at(self, number: int | None) -> _Font:
        return self._fonts.get(self._default_font if number is None else number) or _Font()

    def font_name(self, number: int | None) -> str:
        return self._font_at(number).name.strip()

    def decode(self, data: bytes, font: int | None) -> str:
        if font is not None and is_symbolic(name := self.font_name(font)):
            return "".join(symbol(byte, name) for byte in data)
        # A Western font says nothing of text that does not choose it: the file's code page does.
        codec = self._font_at(font).codec
        if not codec or (font is None and codec == "cp1252"):
            codec = self._codec
        return data.decode(codec, "replace")
