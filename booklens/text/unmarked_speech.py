"""Signs of speech that no mark encloses: a play's speakers, and tags without quotation marks."""

import re
from collections import Counter

import numpy as np

from booklens.text.quotation_marks import is_among
from booklens.text.tokens import UPPER, Flags, Offsets, Tokens
from booklens.text.word_lists import ABBREVIATIONS, PRONOUNS, is_listed

# A name in capitals, or one before a point, a colon, a stage direction or the paragraph's end.
_SPEAKER = re.compile(
    r"\n([A-Z][A-Z'-]+\b(?: [A-Z][A-Z'-]+\b){0,2}[.:]?|[A-Z][a-z]+(?: \w+)?(?=[.:]| [(\[]|\n))"
)
_NO_SPEAKERS = {*ABBREVIATIONS, "chapter", "part", "book"}
_LEAST_SHARE = 0.2  # of a play's paragraphs begin with a speaker
_OTHER_MARKS = ">\u300d\u300f"  # that close a speech in conventions which we do not read
_COMMON = "said says saith asked asks replied answered cried shouted whispered".split()


def speaker_labels(text: str) -> int:
    """How many paragraphs begin with a speaker's name, if enough do for a play."""
    names = Counter(_SPEAKER.findall("\n" + text))
    count = sum(
        times
        for name, times in names.items()
        if (times > 1 or name.endswith((".", ":"))) and name.lower().split()[0] not in _NO_SPEAKERS
    )
    return count if count > max(_LEAST_SHARE * text.count("\n\n"), 1) else 0


def bare_tags(tokens: Tokens, is_spoken: Flags) -> int:
    """How often the narrator has `It is far, he said.` or `He said, It is far.`"""
    at = np.flatnonzero(tokens.among(_COMMON) & ~is_spoken)

    def near(step: int) -> Offsets:
        return np.clip(at + step, 0, len(tokens) - 1)

    def is_mark(step: int, marks: str) -> Flags:
        return is_among(tokens.codes[tokens.starts[near(step)]], marks)

    def is_capital(step: int) -> Flags:
        return np.asarray(tokens.classes[tokens.starts[near(step)]] == UPPER)

    def is_person(step: int) -> Flags:
        return is_capital(step) | is_listed(tokens.keys[near(step)], PRONOUNS)

    def follows_clause(step: int) -> Flags:
        return is_mark(step, ",?!" + _OTHER_MARKS) & ~is_spoken[near(step)]

    after = follows_clause(-2) & is_person(-1) | follows_clause(-1) & is_person(1)
    before = is_mark(1, ",:") & is_capital(2) & ~is_spoken[near(2)]
    return int((after | before).sum())
