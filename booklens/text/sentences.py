"""Rule-based sentence segmentation."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from booklens.compiled import compiled
from booklens.text import word_lists
from booklens.text.ngrams import Keys, keys_of
from booklens.text.tokens import DIGIT, LOWER, UPPER, Flags, Offsets, Tokens

_LISTS = (
    word_lists.ABBREVIATIONS,
    word_lists.CONNECTIVES,
    word_lists.BEFORE_NUMBERS,
    word_lists.AFTER_TIMES,
    word_lists.SPEECH_VERBS,
    word_lists.FIRST_PERSON,
    word_lists.OPENERS,
    word_lists.DANGLERS,
    ("nothing", "nobody", "no"),
)
_ABBREVIATION, _CONNECTIVE, _BEFORE_NUMBER, _AFTER_TIME, _VERB, _I, _OPENER, _DANGLER, _NEGATIVE = (
    1 << bit for bit in range(len(_LISTS))
)
_NEWLINE, _DOT, _EXCLAMATION, _QUESTION, _HYPHEN = b"\n.!?-"
_DOUBLE, _SINGLE, _PARENTHESIS, _BRACKET = b"\"')]"
_A, _E, _G, _LETTER_I, _M, _P = b"aegimp"
_LONGEST_SUBJECT = 6  # tokens, as in: Mr. H. Wells


class _Text(NamedTuple):
    """The tokens, and the `listed` words with a bit in `kinds` for each list that has them."""

    codes: NDArray[np.uint32]
    classes: NDArray[np.uint8]
    starts: Offsets
    ends: Offsets
    keys: Keys
    listed: Keys
    kinds: NDArray[np.int64]


@cache
def _lexicon() -> tuple[Keys, NDArray[np.int64]]:
    words = sorted({word for each in _LISTS for word in each})
    kinds = [sum((word in each) << bit for bit, each in enumerate(_LISTS)) for word in words]
    order = np.argsort(keys := keys_of(words))
    return keys[order], np.array(kinds, np.int64)[order]


def sentence_bounds(tokens: Tokens) -> Offsets:
    """Sentence i is the tokens from bounds[i] up to bounds[i + 1]. No sentence spans paragraphs."""
    if not len(tokens):
        return np.zeros(1, np.int64)
    arrays = tokens.codes, tokens.classes, tokens.starts, tokens.ends, tokens.keys
    stops, nexts = _candidates(tokens.codes, tokens.starts, tokens.ends, tokens.is_word)
    return _bounds(_Text(*arrays, *_lexicon()), stops, nexts, tokens.is_word)


@compiled
def _candidates(
    codes: NDArray[np.uint32], starts: Offsets, ends: Offsets, is_word: Flags
) -> tuple[Offsets, Offsets]:
    """Each stop that may end a sentence, or -1 for a paragraph's end, and the token after that."""
    stops, nexts = np.empty(len(starts), np.int64), np.empty(len(starts), np.int64)
    count, stop = 0, -1
    for token in range(len(starts) - 1):
        if is_word[token]:
            stop = -1
        else:
            code = codes[starts[token]]
            is_dash = code == _HYPHEN and codes[starts[token + 1]] in (_DOUBLE, _SINGLE)
            if is_dash or code in (_DOT, _EXCLAMATION, _QUESTION):
                stop = token
            elif code not in (_DOUBLE, _SINGLE, _PARENTHESIS, _BRACKET):
                stop = -1
        is_last = codes[ends[token]] == _NEWLINE
        if is_last or (stop >= 0 and starts[token + 1] > ends[token]):
            stops[count], nexts[count] = -1 if is_last else stop, token + 1
            count, stop = count + 1, -1
    return stops[:count], nexts[:count]


@compiled
def _bounds(text: _Text, stops: Offsets, nexts: Offsets, is_word: Flags) -> Offsets:
    initials = np.array([text.classes[text.starts[_word_at(is_word, at)]] for at in nexts])
    first = text.classes[text.starts[_word_at(is_word, 0)]]
    lower = (initials == LOWER).sum() + (first == LOWER)
    has_capitals = lower <= 4 * ((initials == UPPER).sum() + (first == UPPER))
    bounds = np.zeros(len(nexts) + 2, np.int64)
    count, seen, has_word = 1, 0, False
    for at in range(len(nexts)):
        stop, following = stops[at], nexts[at]
        while not has_word and seen < following:
            has_word, seen = is_word[seen], seen + 1
        word = _word_at(is_word, following)
        if stop < 0 or (has_word and _ends(text, stop, following, word, has_capitals)):
            bounds[count] = following
            count, seen, has_word = count + 1, following, False
    bounds[count] = len(is_word)
    return bounds[: count + 1].copy()


@compiled
def _word_at(is_word: Flags, token: int) -> int:
    """The word here, or after a few opening marks."""
    last = min(token + 3, len(is_word) - 1)
    while token < last and not is_word[token]:
        token += 1
    return token


@compiled
def _ends(text: _Text, stop: int, following: int, word: int, has_capitals: bool) -> bool:
    """Whether a sentence ends at `stop`. `word` is the first word from `following` on."""
    mark, length = text.codes[text.starts[stop]], text.ends[stop] - text.starts[stop]
    is_lower, is_closed = text.classes[text.starts[word]] == LOWER, following > stop + 1
    is_full_stop = mark == _DOT and length == 1
    if is_full_stop and not is_closed and stop and _abbreviates(text, stop, word, has_capitals):
        return False
    if text.codes[text.starts[following]] == _DOUBLE:
        return True
    if is_lower and has_capitals:
        return False
    if is_full_stop:
        return True
    if is_closed:
        return word > following or not _is_tag(text, word, has_capitals)
    if mark == _DOT and length < 4 and stop:  # "I" and names have their capital mid-sentence too
        is_dangling = _is(text, stop - 1, _DANGLER) and not _is(text, word, _OPENER)
        return not (is_lower or is_dangling or _is(text, word, _I))
    return True


@compiled
def _abbreviates(text: _Text, stop: int, word: int, has_capitals: bool) -> bool:
    """Whether the point at `stop` ends only an abbreviation, and not its sentence too."""
    letter, earlier = _letter(text, stop - 1), 0
    if letter and stop >= 3 and text.codes[text.starts[stop - 1] - 1] == _DOT:
        earlier = _letter(text, stop - 3)
    initial = text.classes[text.starts[word]]
    if letter == _M and earlier in (_A, _P):
        return _is(text, word, _AFTER_TIME) or (initial == LOWER and not _is(text, word, _OPENER))
    if (earlier, letter) in ((_E, _G), (_LETTER_I, _E)) or _is(text, stop - 1, _CONNECTIVE):
        return True
    if initial == DIGIT and _is(text, stop - 1, _BEFORE_NUMBER):
        return True
    is_capital = text.classes[text.starts[stop - 1]] == UPPER or not has_capitals
    # "So do I." ends a sentence far more often than I. is somebody's initial.
    is_initial = letter != 0 and (earlier != 0 or (is_capital and letter != _LETTER_I))
    if not (is_initial or _is(text, stop - 1, _ABBREVIATION)):
        return False
    return not _is(text, word, _OPENER)


@compiled
def _is_tag(text: _Text, word: int, has_capitals: bool) -> bool:
    """Whether a speaker and a verb begin here, as after "Stop!" in: "Stop!" Mr. Wells cried."""
    if has_capitals and _is(text, word, _OPENER):  # "Stop!" She said no more.
        return False
    for token in range(word, min(word + _LONGEST_SUBJECT + 1, len(text.starts))):
        if _is(text, token, _VERB):
            is_last = token + 1 == len(text.starts)
            return not _is(text, word, _NEGATIVE) and (
                is_last or not _is(text, token + 1, _NEGATIVE)
            )
        initial = text.classes[text.starts[token]]
        is_point = text.codes[text.starts[token]] == _DOT and (
            _is(text, token - 1, _ABBREVIATION) or _letter(text, token - 1) not in (0, _LETTER_I)
        )
        is_subject = initial == UPPER or (
            initial == LOWER and not has_capitals and token < word + 3
        )
        if not (is_subject or is_point):
            break
    return False


@compiled
def _is(text: _Text, token: int, kind: int) -> bool:
    at = min(np.searchsorted(text.listed, text.keys[token]), len(text.listed) - 1)
    return bool(text.listed[at] == text.keys[token] and text.kinds[at] & kind)


@compiled
def _letter(text: _Text, token: int) -> int:
    """The token in lower case if it is a single letter, or else 0."""
    start = text.starts[token]
    is_letter = text.ends[token] == start + 1 and text.classes[start] >= LOWER
    return int(text.codes[start] | 32) if is_letter else 0
