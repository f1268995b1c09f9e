"""Signs, in a run of paragraphs, that it is story or that it is not."""

import re
from functools import cache
from statistics import median_low

import numpy as np

from booklens.text.layout import LINE, SPEECH, TITLE, Layout
from booklens.text.ngrams import Vocabulary, keys_of
from booklens.text.tokens import Tokens

_RIGHTS = re.compile(
    r"\xa9|copyright(?:ed)?,? (?:\(c\)|\d{4}|by\b)|all rights reserved|isbn\b"
    r"|creative commons|is a work of fiction|library of congress|copyright on this publication"
)
_CREDIT = re.compile(
    r"\W{0,3}(?:(?:first |originally )?(?:re)?(?:published|printed),? "
    r"(?:(?:in|by|at|for) (?:the )?(?-i:[A-Z\d])|\w* ?\d)"
    r"|(?:translated|illustrated|edited|written) (?:by|from) (?:the )?(?-i:[A-Z])"
    r"|author of\b|with (?:\w+ )?illustrations|entered,? according to act"
    r"|(?:about |approx\w*\.? )?[\d,]+ words\W?$|word count\b|[^\s@]{1,64}@\S+\.\w+$)",
    re.IGNORECASE,
)
_NARRATION = re.compile(r"\b(?:said|asked|[Ss]?[Hh]e|him|her|I [a-z]+)\b")
_PEOPLE = re.compile(r"\b(?:[Ss]?[Hh]e|[Hh]i[sm]|[Hh]er|said|I)\b")
_NAME = r"(?:[A-Z][\w.'-]*|de|van|von|of)"
_BYLINE = re.compile(rf"(?P<title>\w.{{0,80}} )?(?:by|By|BY)(?::?(?: {_NAME}){{1,5}})?")
_DEDICATION = re.compile(
    rf"\W{{0,3}}(?:(?:To|For) (?:my |our |{_NAME}(?:,? (?:and )?{_NAME}){{0,6}}"
    r"(?:\W*$|,? (?:who|with|in|as|my|always)\b))|TO |FOR |Dedicated to|In (?:loving )?memory of)"
    r"|(?i:.{0,80} is dedicated\b|(?:my )?(?:dear [\w .]{1,40}|lady|lord|sir|madam)[,:]-*$)"
)
# An epigraph's. One name and a full stop may be speech after a dash.
_SOURCE = re.compile(rf"--(?![A-Z]\w*\.$){_NAME}(?:,? {_NAME}){{0,8}}(?:, [\"(\d][^?!]{{0,60}})?$")
_SMALL_WORD = re.compile(r" (?!(?:an?|the|of|in|on|at|to|and|for|that|upon|with|from) )[a-z]")
_ENTRY = re.compile(r"(?:[IVXL]+|\d+)\.|(?i:chapter) ")
_BOOK_TALK = """
    book books novel novels novelist volume volumes edition editions author authors reader readers
    publish published publisher publishers publishing publication publications translate translated
    translation translations translator chapter chapters poem poems poet poets poetry literary
    literature stories copyright licence license critic critics writer writers illustrated series
    8vo 12mo 16mo author's poet's book's
""".split()
_LONGEST_IMPRINT = 800
_LONGEST_LINE = 200
_MOST_VERSES = 8
_MOST_LINES = 2_000
_SAMPLE = 5_000  # characters that show what a text talks of


def is_entry(layout: Layout, at: int) -> bool:
    """Whether a paragraph may be in a list of contents."""
    kind, size = layout.kinds[at], layout.sizes[at]
    if kind >= TITLE or (kind == LINE and size < _LONGEST_LINE):
        return True
    line = layout[at]
    return bool(
        (kind == SPEECH and is_quoted_title(line))
        or line[-1].isdigit()
        or (size < 400 and _ENTRY.match(line))
    )


def is_quoted_title(line: str) -> bool:
    """Its longer words all have a capital, as those of speech do not."""
    return len(line) < 80 and line[-1] in "\"'" and not _SMALL_WORD.search(line)


def is_imprint(layout: Layout, at: int) -> bool:
    """Whether a paragraph is a byline, or says who published the book."""
    kind = layout.kinds[at]
    if layout.sizes[at] > _LONGEST_IMPRINT or kind == SPEECH:
        return False
    line = layout[at]
    if kind >= LINE and (byline := _BYLINE.fullmatch(line)):
        return not (byline["title"] and at)
    is_credit = _CREDIT.match(line) or _RIGHTS.search(line.lower())
    return bool(is_credit and (kind >= LINE or not _NARRATION.search(line)))


def is_dedication(line: str) -> bool:
    return len(line) < 120 and bool(_DEDICATION.match(line))


def _is_epigraph(layout: Layout, at: int) -> bool:
    if layout.sizes[at] > _LONGEST_IMPRINT:
        return False
    quotation, dash, source = layout[at].rpartition("--")
    if quotation.endswith(tuple(".!?\"'")) and is_source(dash + source):
        return True
    return at + 1 < len(layout) and is_source(layout[at + 1])


def preliminaries_end(layout: Layout, first: int, stop: int, is_list: bool = False) -> int:
    """The first paragraph that is of no list, title page, dedication or epigraph; or `stop`."""
    verses = []
    for at in range(first, stop):
        if at - first > _MOST_LINES:
            return first
        if not is_list and layout.kinds[at] == LINE and not layout[at][-1].isdigit():
            verses.append(at)
            if len(verses) > _MOST_VERSES:  # a poem may have no full stop either
                return verses[0]
        is_preliminary = is_entry(layout, at) or is_dedication(layout[at])
        if not (is_preliminary or is_imprint(layout, at) or _is_epigraph(layout, at)):
            return at
    return stop


def has_dialogue(layout: Layout, first: int, stop: int) -> bool:
    """Quoted reviews and the titles in a bibliography open with a quotation mark too."""
    speeches = np.count_nonzero(layout.kinds[first:stop] == SPEECH)
    is_spoken = speeches >= 3 and 6 * speeches > stop - first
    return bool(is_spoken and book_talk(layout, first + 1, stop) < 2)


def is_narration(layout: Layout, first: int, stop: int) -> bool:
    """Whether it tells of people as often as stories do, and in a page or so."""
    sample = layout.between(first, stop)[:_SAMPLE]
    return len(sample) > 500 and len(_PEOPLE.findall(sample)) * 250 > len(sample)


def is_source(line: str) -> bool:
    """Whether it names an epigraph's author."""
    return bool(_SOURCE.match(line))


@cache
def _book_words() -> Vocabulary:
    return Vocabulary(np.unique(keys_of(_BOOK_TALK)))


def book_talk(layout: Layout, first: int, stop: int) -> float:
    """Words of the book trade in 1,000 characters. Prefaces have 1 or more, and few stories do.

    A long text must keep it up, since a story may follow a preface with no heading between.
    """
    start, end = int(layout.starts[first]), int(layout.starts[stop])
    steps = min((end - start) // _SAMPLE, 8)
    rates = []
    for step in range(steps + 1):
        at = start + step * (end - _SAMPLE - start) // max(steps, 1)
        sample = layout.text[at : min(at + _SAMPLE, end)]
        count = np.count_nonzero(_book_words().positions(Tokens(sample).keys) >= 0)
        rates.append(float(count) * 1_000 / max(len(sample), 1_000))
    return min(median_low(rates), 3 * rates[-1])
