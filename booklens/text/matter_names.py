"""What a heading's words say of the text under it."""

import re
from enum import Enum
from functools import lru_cache

from booklens.text.numbering import undecorated

_NAME = r"[\w .,'\"&-]{1,70}"
_WHOSE = r"(?:the )?(?:author|editor|translator|publisher)(?:'s|s'?) "


class Kind(Enum):
    """Each with the headings of its kind."""

    CONTENTS = (
        r"(?:the )?(?:table of |list of )?contents(?: of [\w .]{1,30})?(?:\.? chapter)?(?: page)?"
        r"|(?:a )?list of chapters"
    )
    LIST = (
        r"(?:(?:a )?list of (?:the )?)?illustrations(?: page)?|list of (?:plates|figures|tables)"
        r"|photogravures|plates"
        r"|dramatis person(?:ae|æ)|(?:cast|list) of characters|(?:the )?characters|cast"
        r"|(?:the )?(?:persons|characters) (?:(?:of|in) the (?:play|drama)|represented)"
    )
    BRIEF = r"dedication|epigraph|title[- ]page|half[- ]?title|cover|front ?matter"
    PREFACE = (
        rf"(?:{_WHOSE}|the )?(?:preface|foreword|prefatory note)(?:(?: by| to the|:|--) ?{_NAME})?"
        rf"|{_WHOSE}introduction|introduction (?:by {_NAME}|to the \w+ edition)"
    )
    NOTES = r"(?:foot|end ?)?notes(?: (?:and|&) (?:references|sources))?|footnote"
    # At either end.
    APPARATUS = (
        rf"{_WHOSE}(?:afterword|notes?)|afterword (?:by|to the) {_NAME}"
        rf"|(?:acknowledge?ments?|(?:select(?:ed)? )?bibliography)(?: (?:and|&) {_NAME})?"
        r"|colophon|imprint|errata|glossary|index|references|works cited|back ?matter"
        r"|(?:suggested|further) reading|(?:reading group|discussion) (?:guide|questions)"
        r"|about (?:the|this) (?:author|translator|illustrator|editor|publisher|book|edition)s?"
        r"|author(?:'s)? bio(?:graphy)?|(?:biographical|bibliographical|historical) note"
        r"|(?:a )?notes? (?:from|about|on) the (?:author|text|type|translation)"
        r"|licen[cs](?:e|ing)(?: (?:agreement|terms|information|notes?))?|uncopyright"
        r"|(?:copyright|legal)(?: (?:page|notice|information|(?:and|&) licen[cs]e))?"
        r"|creative commons(?: [\w .-]{1,70})?|advertisements"
        rf"|(?:also|(?:other |more )?(?:books|novels)|other (?:works|titles)) by "
        rf"(?!the (?!author|same)){_NAME}"
        r"|(?:books )?by the same author"
    )
    # Stories have such headings too, so the text must show what it is.
    DOUBTFUL = (
        rf"introduct(?:ion|ory)(?: note| to {_NAME})?|(?:a )?note|appendi(?:x|ces)(?:[ :.]{_NAME})?"
        rf"|afterword(?:(?::|--) ?{_NAME})?"
        rf"|postscript|to the reader|thanks|credits|sources|(?:advance )?praise for {_NAME}"
    )
    END = r"the end|end|finis"
    STORY = (
        r"(?:the )?(?:prolog(?:ue)?|epilog(?:ue)?|prelude|interlude|coda|finale|l'envoi)"
        r"(?:(?:[:.]| ?--| (?=(?-i:[A-Z\d])))[^\n]{0,90})?"
    )


FRONT = (Kind.CONTENTS, Kind.LIST, Kind.BRIEF, Kind.PREFACE)
_ANY = "|".join(f"(?P<{kind.name}>{kind.value})" for kind in Kind)
_HEADING = re.compile(rf"(?:{_ANY})(?:\.? ?\[\d+)?", re.IGNORECASE)  # it may have a footnote


def may_be_title(heading: str) -> bool:
    """Whether a heading of back matter is a word that an author might well give a chapter."""
    return " " not in heading and not heading.lower().startswith(
        ("acknowl", "biblio", "gloss", "foot", "end")
    )


@lru_cache(maxsize=4_096)
def kind_of(heading: str) -> Kind | None:
    match = _HEADING.fullmatch(undecorated(heading))
    return Kind[str(match.lastgroup)] if match else None
