"""The characters of symbol fonts, which number their glyphs in their own way."""

import re

_PRIVATE = re.compile("[\uf020-\uf0ff]")  # where Windows puts a symbol font's 224 glyphs
_GREEK = dict(zip("abcdefghiklmnopqrstuwxyz", "αβχδεφγηικλμνοπθρστυωξψζ", strict=True))
_SYMBOL = {
    **{chr(code): chr(code) for code in range(0x20, 0x40)},
    **_GREEK,
    **{latin.upper(): greek.upper() for latin, greek in _GREEK.items()},
    **{sign: sign for sign in "[]_{|}~°±"},
    **dict(zip(b"\xa5\xa7\xa8\xa9\xaa\xac\xae".decode("latin-1"), "∞♣♦♥♠←→", strict=True)),
    "\xa2": "\u2032",
    "\xb2": "\u2033",
    "\xb4": "\xd7",
    "\xb7": "•",
    "\xbc": "…",
    "\xbe": "—",
    **dict(zip("ÒÓÔâãä", "®©™®©™", strict=True)),
}
_WINGDINGS = dict(zip(" JLßàçèûü", " ☺☹←→←→✗✓", strict=True))
_ORNAMENT = "❖"
_LONGEST_FONT_NAME = 100


def is_symbolic(font: str) -> bool:
    return font.lower() == "symbol" or _is_dingbats(font)


def _is_dingbats(font: str) -> bool:
    return any(name in font.lower() for name in ("wingdings", "webdings", "dingbats"))


def symbol(code: int, font: str) -> str:
    """What a font shows for a code. A dingbat that is no known sign is an ornament."""
    font = font[:_LONGEST_FONT_NAME]
    if 0xF000 <= code <= 0xF0FF:
        code -= 0xF000
    if not 0x20 <= code < 0xD800:
        return ""
    if code > 0xFF:
        return chr(code)
    if not is_symbolic(font):
        return bytes([code]).decode("cp1252", "ignore")
    return (_WINGDINGS if _is_dingbats(font) else _SYMBOL).get(chr(code), _ORNAMENT)


def with_symbols(text: str, font: str) -> str:
    return _PRIVATE.sub(lambda match: symbol(ord(match[0]), font), text)
