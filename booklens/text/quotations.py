"""Pairing quotation marks, and telling speech from a word or a title in quotation marks."""

import numpy as np

from booklens.compiled import compiled
from booklens.text.quotation_marks import (
    CLOSES,
    EITHER,
    MAY_CLOSE,
    MAY_OPEN,
    OPENS,
    Marks,
    Roles,
    is_among,
    marks_of,
)
from booklens.text.tokens import LOWER, Flags, Offsets, Tokens
from booklens.text.word_lists import PRONOUNS, SPEECH_VERBS, is_listed

_NO_MARK = -1
_MOST_PARAGRAPHS = 20  # between two marks, as when a speaker recites verse
_LONGEST_MENTION = 8  # tokens
_INTRODUCING = (*(verb for verb in SPEECH_VERBS if not verb.startswith("call")), "say", "saying")


def quoted_speech(tokens: Tokens, as_typed: str) -> Offsets:
    """The start and end of each outermost quotation that is speech, inside its marks."""
    double, single = marks_of(tokens, as_typed)
    is_single_usual = _openings(single) > _openings(double)
    found = [_spans(tokens, double, not is_single_usual), _spans(tokens, single, is_single_usual)]
    spans = _outermost(np.concatenate(found))
    first, after, outer = np.searchsorted(tokens.starts, spans).T
    first, last, outer = (each[first < after] for each in (first, after - 1, outer))
    is_speech = ~_is_mention(tokens, first, last, outer)
    return np.stack([tokens.starts[first], tokens.ends[last]], 1)[is_speech]


def _openings(marks: Marks) -> tuple[int, int]:
    opens = marks.roles == OPENS
    return int((opens & (marks.starts == marks.paragraph_starts)).sum()), int(opens.sum())


def _spans(tokens: Tokens, marks: Marks, is_usual: bool) -> Offsets:
    """Rows of start, end, and the start with its mark. Only the usual kind may lack a mark."""
    opening, closing, is_closed = _pairs(marks.roles, marks.paragraphs, marks.are_single).T
    is_unopened = opening == _NO_MARK
    starts = np.where(is_unopened, marks.paragraph_starts[closing], marks.ends[opening])
    ends = np.where(closing == _NO_MARK, marks.paragraph_ends[opening], marks.starts[closing])
    outer = np.where(is_unopened, starts, marks.starts[opening])
    is_punctuated = is_among(tokens.codes[ends - 1], ",.!?-")
    if is_usual:  # a chapter that begins with a large initial often lacks its opening mark
        is_kept = ~is_unopened | is_punctuated
    else:
        is_paired = (
            (is_closed == 1)
            & ~is_unopened
            & (marks.paragraphs[opening] == marks.paragraphs[closing])
        )
        is_kept = is_paired & is_punctuated & (marks.roles[opening] != MAY_OPEN)
    return np.stack([starts, ends, outer], 1).compress(is_kept, 0)


@compiled
def _pairs(roles: Roles, paragraphs: Offsets, are_single: bool) -> Offsets:
    """Rows of an opening mark, the mark at which it ends, and whether that one closes it."""
    upcoming, surplus = _looking_ahead(roles, paragraphs)
    pairs = np.empty((2 * len(roles), 3), np.int64)  # filled by cell, which compiles faster
    count, opening, depth = 0, _NO_MARK, 0
    for mark in range(len(roles)):
        role = _settled(roles[mark], depth > 0, upcoming[mark], surplus[mark], are_single)
        is_first = mark == 0 or paragraphs[mark] != paragraphs[mark - 1]
        if role == OPENS and (not depth or surplus[mark] > depth):
            opening, depth = opening if depth else mark, depth + 1
        elif role == OPENS and not are_single:  # the last one was never closed
            pairs[count, 0], pairs[count, 1], pairs[count, 2] = opening, mark, 0
            count, opening = count + 1, mark
        elif role == CLOSES and depth > 1:
            depth -= 1
        elif role == CLOSES and (depth or is_first):
            pairs[count, 0], pairs[count, 1], pairs[count, 2] = opening, mark, 1
            count, opening, depth = count + 1, _NO_MARK, 0
        gap = paragraphs[mark + 1] - paragraphs[mark] if mark + 1 < len(roles) else _NO_MARK
        if depth and gap and not (0 < gap <= _MOST_PARAGRAPHS and roles[mark + 1] == CLOSES):
            pairs[count, 0], pairs[count, 1], pairs[count, 2] = opening, _NO_MARK, 0
            count, opening, depth = count + 1, _NO_MARK, 0
    return pairs[:count]


@compiled
def _settled(role: int, is_open: bool, upcoming: int, surplus: int, is_single: bool) -> int:
    if role == EITHER:
        return CLOSES if is_open else OPENS
    if role == MAY_OPEN and not is_open and upcoming == CLOSES:
        return OPENS
    if role == MAY_CLOSE and is_open and upcoming != CLOSES:
        return CLOSES
    # A space on the wrong side of a mark: He said," Go. "It was late.
    if role == CLOSES and not is_open and upcoming == CLOSES and not is_single:
        return OPENS
    if role == OPENS and is_open and not surplus and not is_single:
        return CLOSES
    return role


@compiled
def _looking_ahead(roles: Roles, paragraphs: Offsets) -> tuple[Roles, Offsets]:
    """In the rest of each mark's paragraph: the next mark's role, and how many more marks close."""
    upcoming, surplus = np.full(len(roles), _NO_MARK), np.zeros(len(roles), np.int64)
    for mark in range(len(roles) - 2, -1, -1):
        if paragraphs[mark] == paragraphs[mark + 1]:
            role = roles[mark + 1]
            if role == EITHER:
                role = OPENS if upcoming[mark + 1] == CLOSES else CLOSES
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
    keys, before = tokens.keys, np.maximum(outer - 1, 0)
    after = np.minimum(last + 2, len(tokens) - 1)
    opens_paragraph = (outer == 0) | (tokens.codes[tokens.starts[outer] - 1] == ord("\n"))
    is_introduced = is_listed(keys[before], _INTRODUCING) | is_listed(
        keys[before - 1], _INTRODUCING
    )
    is_introduced &= tokens.classes[tokens.starts[first]] != LOWER
    follows_word = tokens.is_word[before] & ~opens_paragraph & ~is_introduced
    is_tagged = is_listed(keys[after], PRONOUNS + SPEECH_VERBS)
    runs_on = tokens.is_word[last] & (tokens.classes[tokens.starts[after]] == LOWER) & ~is_tagged
    runs_on &= (after == last + 2) & (tokens.starts[after] == tokens.ends[last] + 2)
    is_exclaimed = is_among(tokens.codes[tokens.starts[last]], "!?")
    return np.asarray(
        (follows_word | runs_on & ~is_introduced)
        & (last - first < _LONGEST_MENTION)
        & ~is_exclaimed
    )
