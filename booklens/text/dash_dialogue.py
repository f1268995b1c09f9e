"""Speech that opens with a dash at the start of a paragraph, and has no closing mark."""

import re
from collections.abc import Iterator

from booklens.text.word_lists import PRONOUNS, SPEECH_VERBS

# A line that ends in no mark is a list's item, or names an epigraph's author.
_PARAGRAPH = re.compile(r"\n(?:--|- ?)(?=[^\n-]*\w)([^\n]*[.!?,:;\"')-])$", re.MULTILINE)
_VERB = f"(?:{'|'.join(SPEECH_VERBS)}|told (?:him|her|me|us|them))"
_WORD = r"[\w']{0,30}(?:-\w{1,30})?"
_DETERMINER = "(?:[Tt]he|[Hh]is|[Hh]er|[Mm]y|an?)"
_NAME = rf"(?:[A-Z]{_WORD}\.? ){{0,2}}[A-Z]{_WORD}|{_DETERMINER}(?: {_WORD}){{1,3}}?"
_PRONOUN = f"(?i:{'|'.join(PRONOUNS)})"
_TAG = re.compile(
    rf"(?:(?<=[,!?]) |(?<=\.\.\.) |--)(?:(?:{_PRONOUN}|{_NAME}) {_VERB}\b"
    r"(?! (?:that|so|it|you|I|he|she|we|they|nothing|no|yes|me|if|for)\b)"
    rf"|{_VERB} (?:{_PRONOUN}|{_NAME})\b)"
    r"|(?<=[.!?])--(?=\w)"
)
# A tag goes on past a comma if the narrator does: he said, rising. He said, and went out.
_TAG_END = re.compile(
    r"(?<!\bMr)(?<!\bMrs)(?<!\bDr)[.:;!?] |--[,.;:]? ?"
    r"|, (?!(?:\w+ing|\w+ly|with|without|as|then|h(?:is|er)|and (?!I\b|you\b|we\b|it\b)\w+)\b)"
)
_CLOSING_DASH = re.compile(r"--[,.;:]? ?")


def dash_paragraphs(text: str) -> list[tuple[int, int]]:
    """The start and end of each paragraph that opens with a dash, less the dash."""
    found = list(_PARAGRAPH.finditer("\n" + text))
    is_list = not any(each[0][2] == "-" or "?" in each[1] or _TAG.search(each[1]) for each in found)
    return [] if is_list else [(each.start(1) - 1, each.end(1) - 1) for each in found]


def without_tags(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The stretches of one such paragraph that are spoken."""
    while tag := _TAG.search(text, start, end):
        if tag.start() > start:
            yield start, tag.start()
        # A tag that a dash opens lasts until the next dash.
        ending = _CLOSING_DASH if tag[0].startswith("--") else _TAG_END
        start = resumed.end() if (resumed := ending.search(text, tag.end(), end)) else end
    if start < end:
        yield start, end
