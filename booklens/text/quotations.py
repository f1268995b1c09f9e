"""Pairing quotation marks, and telling speech from a word or a title in quotation marks."""

import numpy as np

from booklens.compiled import compiled
from booklens.text import quotation_marks
from booklens.text.quotation_marks import Marks, Roles, is_among, marks_of
from booklens.text.speech_tags import SPEECH_VERBS
from booklens.text.ngrams import keys_of
from booklens.text.tokens import LOWER, Flags, Offsets, Tokens

from booklens.text.quotation_marks import CLOSES, EITHER, MAY_CLOSE, MAY_OPEN, OPENS

_NO_MARK = -1
_MOST_PARAGRAPHS = 20  # between two marks, as when a speaker recites verse
_LONGEST_MENTION = 8  # tokens
_VERBS = keys_of(SPEECH_VERBS)


def quoted_speech(tokens: Tokens, as_typed: str) -> Offsets:
    """The start and end of each outermost quotation that is speech, inside its marks."""
    double, single = marks_of(tokens, as_typed)
    is_single_usual = _openings(single) > _openings(double)
    found = [_spans(tokens, double, not is_single_usual), _spans(tokens, single, is_single_usual)]
    spans = _outermost(np.concatenate(found))
    first, last = np.searchsorted(tokens.starts, spans[:, 0]), np.searchsorted(tokens.starts, spans[:, 1]) - 1
    is_whole = first <= last
    first, last, spans = first[is_whole], last[is_whole], spans[is_whole]
    is_speech = ~_is_mention(tokens, first, last, spans[:, 2])
    return np.stack([tokens.starts[first], tokens.ends[last]], 1)[is_speech]


def _openings(marks: Marks) -> tuple[int, int]:
    opens = marks.roles == OPENS
    return int((opens & (marks.starts == marks.paragraph_starts)).sum()), int(opens.sum())


def _spans(tokens: Tokens, marks: Marks, is_usual: bool) -> Offsets:
    """Rows of start, end, and the start with its mark. Only the usual kind may lack a mark."""
    opening, closing = _pairs(marks.roles, marks.paragraphs).T
    is_open, is_unopened = closing == _NO_MARK, opening == _NO_MARK
    starts = np.where(is_unopened, marks.paragraph_starts[closing], marks.ends[opening])
    ends = np.where(is_open, marks.paragraph_ends[opening], marks.starts[closing])
    outer = np.where(is_unopened, starts, marks.starts[opening])
    is_punctuated = is_among(tokens.codes[ends - 1], ",.!?-")
    if is_usual:  # a chapter that begins with a large initial often lacks its opening mark
        is_kept = ~is_unopened | is_punctuated
    else:
        is_paired = ~is_open & ~is_unopened & (marks.paragraphs[opening] == marks.paragraphs[closing])
        is_kept = is_paired & is_punctuated & (marks.roles[opening] != MAY_OPEN)
    return np.stack([starts, ends, outer], 1)[is_kept]


@compiled
def _pairs(roles: Roles, paragraphs: Offsets) -> Offsets:
    """Rows of an opening and a closing mark. A paragraph's end closes what is still open."""
    upcoming, surplus = _looking_ahead(roles, paragraphs)
    pairs = np.empty((len(roles), 2), np.int64)
    count, opening, depth = 0, _NO_MARK, 0
    for mark in range(len(roles)):
        role = roles[mark]
        is_first = mark == 0 or paragraphs[mark] != paragraphs[mark - 1]
        if role == EITHER:
            role = CLOSES if depth else OPENS
        elif role == MAY_OPEN:
            role = OPENS if not depth and upcoming[mark] == CLOSES else role
        elif role == MAY_CLOSE and depth and upcoming[mark] != CLOSES:
            role = CLOSES
        if role == OPENS and depth and surplus[mark] > depth:
            depth += 1
        elif role == OPENS and (not depth or surplus[mark] < 1 or True):
            if not depth:
                opening, depth = mark, 1
        elif role == CLOSES and (depth == 1 or (not depth and is_first)):
            pairs[count] = opening, mark
            count, opening, depth = count + 1, _NO_MARK, 0
        elif role == CLOSES and depth:
            depth -= 1
        gap = paragraphs[mark + 1] - paragraphs[mark] if mark + 1 < len(roles) else _NO_MARK
        if depth and gap and not (0 < gap <= _MOST_PARAGRAPHS and roles[mark + 1] == CLOSES):
            pairs[count] = opening, _NO_MARK
            count, opening, depth = count + 1, _NO_MARK, 0
    return pairs[:count]


@compiled
def _looking_ahead(roles: Roles, paragraphs: Offsets) -> tuple[Roles, Offsets]:
    """In the rest of each mark's paragraph: the next sure role, and how many more marks close."""
    upcoming, surplus = np.full(len(roles), _NO_MARK), np.zeros(len(roles), np.int64)
    for mark in range(len(roles) - 2, -1, -1):
        if paragraphs[mark] == paragraphs[mark + 1]:
            role = roles[mark + 1]
            upcoming[mark] = role if role in (OPENS, CLOSES) else upcoming[mark + 1]
            surplus[mark] = max(surplus[mark + 1] + (role == CLOSES) - (role == OPENS), 0)
    return upcoming, surplus


def _outermost(spans: Offsets) -> Offsets:
    spans = spans[np.argsort(spans[:, 2], kind="stable")]
    return spans[_is_clear(spans)]


@compiled
def _is_clear(spans: Offsets) -> Flags:
    is_clear, end = np.zeros(len(spans), np.bool_), 0
    for row in range(len(spans)):
        if spans[row, 2] >= end:
            is_clear[row], end = True, spans[row, 1]
    return is_clear


def _is_mention(tokens: Tokens, first: Offsets, last: Offsets, outer: Offsets) -> Flags:
    """Whether it is part of the narrator's own clause: the "Nautilus", a so-called "friend"."""
    before = np.searchsorted(tokens.starts, outer) - 1
    is_in_paragraph = (before >= 0) & (tokens.codes.take(outer - 1) != ord("\n"))
    follows_word = is_in_paragraph & tokens.is_word[before] & ~np.isin(tokens.keys[before], _VERBS)
    is_lower = tokens.classes[tokens.starts[first]] == LOWER
    is_exclaimed = is_among(tokens.codes[tokens.starts[last]], "!?")
    is_short = last - first < _LONGEST_MENTION
    return follows_word & (is_lower | is_short & ~is_exclaimed)
