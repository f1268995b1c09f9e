"""Signs, in a run of paragraphs, that it is story or that it is not."""

import re
from statistics import median_low

import numpy as np

from booklens.text.layout import LINE, SPEECH, TITLE, Layout

_IMPRINT = re.compile(
    r"\xa9|\bcopyright(?:ed)?,? (?:\(c\)|\d{4}|by\b)|all rights reserved|\bISBN\b"
    r"|creative commons|\bis a work of fiction|library of congress"
    r"|^\W{0,3}(?:(?:first |originally )?(?:re)?(?:published|printed),? (?:in|by|at|for|\w* ?\d)"
    r"|author of\b|(?:translated|illustrated|edited|written) (?:by|from)"
    r"|with (?:\w+ )?illustrations|entered,? according to act"
    r"|(?:about |approx\w*\.? )?[\d,]+ words\W?$|word count\b|\S+@\S+\.\w+$)",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"(?:\w[^\n]{0,80} )?(?:by|By|BY)(?:$|:?(?: (?:[A-Z][\w.'-]*|de|van|von)){1,5}$)")
_DEDICATION = re.compile(
    r"\W{0,3}(?:(?:To|For) (?:my|our|[A-Z])|TO |FOR |Dedicated to|In (?:loving )?memory of)"
    r"|(?i:.{0,80} is dedicated\b|my dear [\w .]{1,40}[,:]$)"
)
_SOURCE = re.compile(r"(?:^|[.!?\"'] ?)--[A-Z][^\n]{2,80}$")  # of an epigraph
_ENTRY = re.compile(r"(?:[IVXL]+|\d+)\.|(?i:chapter) ")
_BOOK_TALK = re.compile(
    r"\b(?:books?|novel(?:s|ist)?|volumes?|editions?|authors?|readers?|publi(?:sh|cation)\w*"
    r"|translat\w+|chapters?|poe(?:ms?|ts?|try)|litera(?:ry|ture)|stories|copyright|licen[cs]e"
    r"|critics?|writers?|\d+mo|illustrated|series)\b",
    re.IGNORECASE,
)
_LONGEST_IMPRINT = 800
_LONGEST_LINE = 200
_SAMPLE = 5_000  # characters that show what a text talks of


def is_entry(layout: Layout, at: int) -> bool:
    """Whether a paragraph may be in a list of contents."""
    kind, size = layout.kinds[at], layout.sizes[at]
    if kind >= TITLE or (kind == LINE and size < _LONGEST_LINE):
        return True
    line = layout[at]
    is_quoted_title = kind == SPEECH and size < 80 and (line.isupper() or line.istitle())
    return is_quoted_title or line[-1].isdigit() or bool(size < 400 and _ENTRY.match(line))


def is_imprint(layout: Layout, at: int) -> bool:
    """Whether a paragraph is a byline, or says who published the book."""
    if layout.sizes[at] > _LONGEST_IMPRINT or layout.kinds[at] == SPEECH:
        return False
    line = layout[at]
    is_byline = layout.kinds[at] >= LINE and _BYLINE.match(line) and (line[:2].lower() == "by" or not at)
    return bool(is_byline or _IMPRINT.search(line))


def list_end(layout: Layout, first: int, stop: int) -> int:
    """The first sentence that is not of a title page, a dedication or an epigraph; or `stop`."""
    for at in range(first, stop):
        if is_entry(layout, at) or is_imprint(layout, at):
            continue
        line, following = layout[at], layout[at + 1] if at + 1 < len(layout) else ""
        is_epigraph = len(line) < _LONGEST_IMPRINT and (_SOURCE.search(line) or _SOURCE.match(following))
        if not (is_epigraph or is_dedication(line)):
            return at
    return stop


def has_dialogue(layout: Layout, first: int, stop: int) -> bool:
    """Quoted reviews and the titles in a bibliography open with a quotation mark too."""
    speeches = int((layout.kinds[first:stop] == SPEECH).sum())
    return speeches >= 3 and 6 * speeches > stop - first and book_talk(layout, first + 1, stop) < 2


def book_talk(layout: Layout, first: int, stop: int) -> float:
    """Words of the book trade in 1,000 characters. Stories have about 0.2.

    A long text must keep it up, since a story may follow a preface with no heading between.
    """
    start, end = int(layout.starts[first]), int(layout.starts[stop])
    places = np.linspace(start, max(start, end - _SAMPLE), min((end - start) // _SAMPLE + 1, 9))
    samples = [layout.text[at : min(at + _SAMPLE, end)] for at in places.astype(int).tolist()]
    rates = [len(_BOOK_TALK.findall(text)) * 1_000 / max(len(text), 1_000) for text in samples]
    return min(median_low(rates), 3 * rates[-1])


def is_dedication(line: str) -> bool:
    return len(line) < 120 and bool(_DEDICATION.match(line))
