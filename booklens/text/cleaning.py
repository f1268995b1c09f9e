"""Normalising raw text: Unicode forms, typography, paragraphs and boilerplate."""

import re
import unicodedata

from booklens.text.gutenberg import strip_boilerplate
from booklens.text.paragraphs import reflow

_INVISIBLE = re.compile("[_\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u2060\ufeff]")
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]{0,20}m")
_NUMBER_RANGE = re.compile("\u2013(?<=[0-9]\u2013)(?=[0-9])")
_PLAIN_FORMS = {
    "'": "\u2018\u2019\u201a\u201b\u02bc\u2039\u203a",
    '"': "\u201c\u201d\u201e\u201f\xab\xbb",
    "--": "\u2013\u2014\u2015\u2e3a\u2e3b",
    "-": "\u2010\u2012\u2212",
    "\n": "\x85\u2028",
    "\n\n": "\u2029",
}
_ASCII_FORMS = bytes.maketrans(b"`\t\v\f", b"' \n ")
_ASCII_INVISIBLE = bytes(code for code in range(128) if _INVISIBLE.match(chr(code)))


def clean(text: str) -> str:
    """The author's text in plain typography: a paragraph a line, with an empty line between."""
    text = _COLOUR_CODE.sub("", text)
    if not text.isascii():
        text = _plain_typography(text)
    data = text.encode(errors="ignore")
    return strip_boilerplate(reflow(data.translate(_ASCII_FORMS, _ASCII_INVISIBLE)))


def _plain_typography(text: str) -> str:
    # An acute accent typed as an apostrophe would decompose into a space and a mark.
    text = _INVISIBLE.sub("", text).replace("\xb4", "'")
    text = _NUMBER_RANGE.sub("-", unicodedata.normalize("NFKC", text))
    for plain, fancy_forms in _PLAIN_FORMS.items():
        for fancy in fancy_forms:
            text = text.replace(fancy, plain)
    return text
