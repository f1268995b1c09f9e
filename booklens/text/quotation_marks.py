"""What each quotation mark can do: open, close, or be an apostrophe.

The spaces and letters around a mark come first, since they are the same in any typography, and word
processors often curl a mark the wrong way. Its shape decides only what they leave open.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from booklens.text.ngrams import code_points
from booklens.text.search import paragraph_ends
from booklens.text.tokens import DIGIT, LOWER, UPPER, Flags, Offsets, Tokens
from booklens.text.word_lists import ELISIONS, PRONOUNS, SPEECH_VERBS, is_listed

Roles = NDArray[np.int64]

# EITHER closes a quotation that is open, and else opens one. MAY_OPEN and MAY_CLOSE are
# apostrophes unless the marks after them say otherwise.
OPENS, CLOSES, EITHER, MAY_OPEN, MAY_CLOSE, APOSTROPHE = range(6)

_DOUBLE, _SINGLE, _NEWLINE, _SPACE, _HYPHEN = b"\"'\n -"
_CURLY = [ord(mark) for mark in "\u201c\u201d\u2018\u2019"]
_LONGEST_NAME = 25  # characters, as in: the 'Nautilus' sailed
_LEAST_AGREEMENT = 0.8  # of a shape's uses, for it to have a direction in this book


@dataclass(frozen=True)
class Marks:
    """The marks of one kind, double or single, in order.

    Attributes:
        starts, ends: each one's span in the text.
        paragraph_starts, paragraph_ends, paragraphs: the span and the number of its paragraph.
    """

    starts: Offsets
    ends: Offsets
    roles: Roles
    paragraphs: Offsets
    paragraph_starts: Offsets
    paragraph_ends: Offsets
    are_single: bool


def marks_of(tokens: Tokens, as_typed: str) -> tuple[Marks, Marks]:
    """The double marks, and the single ones that are not inside a word."""
    codes = tokens.codes
    initials = codes[tokens.starts]
    at = np.flatnonzero((initials == _DOUBLE) | (initials == _SINGLE))
    starts, is_single = tokens.starts[at], initials[at] == _SINGLE
    shapes = code_points(as_typed)[starts]
    sides = _Sides(tokens, at)
    roles = sides.roles()
    is_first, is_second = _doubled(starts, shapes, is_single, roles)
    is_single &= ~(is_first | is_second)
    breaks = np.append(-2, paragraph_ends(codes))
    paragraphs = np.searchsorted(breaks, starts) - 1
    ends = starts + 1 + is_first

    def chosen(rows: Flags, roles: Roles, are_single: bool) -> Marks:
        own = paragraphs[rows]
        directed = _directed(roles[rows], shapes[rows], own, sides.space_after[rows])
        bounds = breaks[own] + 2, breaks[own + 1]
        return Marks(starts[rows], ends[rows], directed, own, *bounds, are_single)

    is_inches = (sides.class_before == DIGIT) & (roles == CLOSES)
    double = chosen(~is_single & ~is_second, np.where(is_inches, MAY_CLOSE, roles), False)
    return double, chosen(is_single, sides.with_apostrophes(roles), True)


def is_among(codes: NDArray[np.uint32], characters: str) -> Flags:
    return np.asarray(np.any([codes == ord(each) for each in characters], 0))


class _Sides:
    """What stands before and after each mark. Marks that touch each other count as one."""

    def __init__(self, tokens: Tokens, at: Offsets) -> None:
        starts = tokens.starts[at]
        self._tokens, self._starts = tokens, starts
        is_first = np.diff(starts, prepend=-2) > 1
        run = np.cumsum(is_first) - 1
        first, last = at[is_first][run], at[np.roll(is_first, -1)][run]
        self._previous, self._next = np.maximum(first - 1, 0), np.minimum(last + 1, len(tokens) - 1)
        before, after = tokens.starts[first] - 1, tokens.ends[last]
        self._before, self._after = self._code(before), self._code(after)
        self._is_ellipsis = self._code(after + 1) == ord(".")
        self.class_before = np.where(before < 0, 0, tokens.classes.take(before, mode="clip"))
        self._class_after = tokens.classes.take(after, mode="clip")
        self._touches_word = tokens.classes.take(starts - 1, mode="clip") >= DIGIT
        self._is_last = at == last
        self.space_after = is_among(self._after, " \n")

    def _code(self, places: Offsets) -> NDArray[np.uint32]:
        codes = self._tokens.codes
        is_inside = (places >= 0) & (places < len(codes))
        return np.where(is_inside, codes.take(places, mode="clip"), _NEWLINE)

    def roles(self) -> Roles:
        before, after = self._before, self._after
        leads = is_among(before, " ([")
        trails = self.space_after | is_among(after, ",.;:!?)]") & ~self._is_ellipsis
        is_after_dash, is_before_dash = before == _HYPHEN, after == _HYPHEN
        cases = [
            (before == _NEWLINE, OPENS),
            (after == _NEWLINE, CLOSES),
            (leads & ~trails & ~is_before_dash, OPENS),
            (~leads & (trails | is_before_dash & ~is_after_dash), CLOSES),
        ]
        return np.select([rows for rows, _ in cases], [role for _, role in cases], EITHER)

    def with_apostrophes(self, roles: Roles) -> Roles:
        """The roles of single marks, which also stand for letters: get 'em, the boys' boat."""
        tokens = self._tokens
        is_in_clause = tokens.is_word[self._previous] & (self._before == _SPACE)
        is_elision = is_listed(tokens.keys[self._next], ELISIONS) | (self._class_after == DIGIT)
        is_elision |= is_in_clause & (self._class_after == LOWER)
        may_open = (roles != CLOSES) & is_elision & (self._class_after >= DIGIT) & self._is_last
        may_close = (roles != OPENS) & self._touches_word & (self._after != _NEWLINE)
        starts_word = (roles == EITHER) & (self._class_after == UPPER)
        roles = np.select([may_open, may_close, starts_word], [MAY_OPEN, MAY_CLOSE, OPENS], roles)
        is_far = np.diff(self._starts, prepend=0) > _LONGEST_NAME
        is_not_last = np.append(roles[1:] == MAY_CLOSE, False)
        return np.where(
            may_close & self._looks_elided() & (is_far | is_not_last), APOSTROPHE, roles
        )

    def _looks_elided(self) -> Flags:
        """The boys' boat, goin' home, a cup o' tea: the clause goes on, and not with a tag."""
        is_tag = is_listed(self._tokens.keys[self._next], PRONOUNS + SPEECH_VERBS)
        goes_on = (self._after == _SPACE) & self._tokens.is_word[self._next] & ~is_tag
        return np.asarray(goes_on & is_among(self._before, "sno"))


def _doubled(
    starts: Offsets, shapes: NDArray[np.uint32], is_single: Flags, roles: Roles
) -> tuple[Flags, Flags]:
    """The first and second halves of double marks that are typed as two single ones, as in TeX."""
    is_first = np.zeros(len(starts), bool)
    is_first[:-1] = is_single[:-1] & (np.diff(starts) == 1) & (shapes[:-1] == shapes[1:])
    is_first[1:] &= ~is_first[:-1]
    is_second = np.roll(is_first, 1)
    opens = is_single & (roles == OPENS) & ~is_second
    is_usual = (opens & is_first).sum() * 4 > opens.sum()  # else: ''Tis so,' she said
    return is_first & is_usual, is_second & is_usual


def _directed(
    roles: Roles, shapes: NDArray[np.uint32], paragraphs: Offsets, space_after: Flags
) -> Roles:
    """Settle EITHER by the way that this book uses each shape: languages differ in that."""
    is_unsettled = roles == EITHER
    is_even = (np.arange(len(roles)) - np.searchsorted(paragraphs, paragraphs)) % 2 == 0
    opens, votes = np.where(is_unsettled, is_even, roles == OPENS), roles <= EITHER
    directed = roles.copy()
    for shape in np.unique(shapes[is_unsettled]).tolist():
        own = shapes == shape
        if shape in (_DOUBLE, _SINGLE):
            continue
        share = opens[own & votes].mean()
        if share >= _LEAST_AGREEMENT:
            # After a space, a word processor curls even a closing mark open: "If only . . . "
            directed[own & is_unsettled & ~(space_after & (shape in _CURLY))] = OPENS
        elif share <= 1 - _LEAST_AGREEMENT:
            directed[own & is_unsettled & (space_after | (shape not in _CURLY))] = CLOSES
    return directed
