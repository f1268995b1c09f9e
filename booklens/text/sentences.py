"""Rule-based sentence segmentation."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from booklens.compiled import compiled, jit
from booklens.text import word_lists
from booklens.text.ngrams import Vocabulary, keys_of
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
# Not plain integers, for each of which numba would compile `_is` again.
_ABBREVIATION, _CONNECTIVE, _BEFORE_NUMBER, _AFTER_TIME, _VERB, _I, _OPENER, _DANGLER, _NEGATIVE = (
    np.int64(1 << bit) for bit in range(len(_LISTS))
)
_NEWLINE, _DOT, _EXCLAMATION, _QUESTION, _HYPHEN = b"\n.!?-"
_DOUBLE, _SINGLE, _PARENTHESIS, _BRACKET = b"\"')]"
_A, _E, _G, _LETTER_I, _M, _P = b"aegimp"
_LONGEST_SUBJECT = 6  # tokens, as in: Mr. H. Wells

_inlined = jit(forceinline=True)  # a call would count references to each of the text's arrays


class _Text(NamedTuple):
    """The tokens. At each one's place, `kinds` has a bit for each list that the word is in."""

    codes: NDArray[np.uint32]
    classes: NDArray[np.uint8]
    starts: Offsets
    ends: Offsets
    places: NDArray[np.int32]
    kinds: NDArray[np.int64]


@cache
def _lexicon() -> tuple[Vocabulary, NDArray[np.int64]]:
    words = sorted({word for each in _LISTS for word in each})
    kinds = [sum((word in each) << bit for bit, each in enumerate(_LISTS)) for word in words]
    order = np.argsort(keys := keys_of(words))
    return Vocabulary(keys[order]), np.append(np.array(kinds)[order], 0)  # for place -1


def sentence_bounds(tokens: Tokens) -> Offsets:
    """Sentence i is the tokens from bounds[i] up to bounds[i + 1]. No sentence spans paragraphs."""
    if not len(tokens):
        return np.zeros(1, np.int64)
    listed, kinds = _lexicon()
    arrays = tokens.codes, tokens.classes, tokens.starts, tokens.ends
    text = _Text(*arrays, listed.positions(tokens.keys), kinds)
    stops, nexts = _candidates(tokens.codes, tokens.starts, tokens.ends, tokens.is_word)
    return _bounds(text, stops, nexts, tokens.is_word)


@compiled
def _candidates(
    codes: NDArray[np.uint32], starts: Offsets, ends: Offsets, is_word: Flags
) -> tuple[Offsets, Offsets]:
    """Each stop that may end a sentence, or -1 for a paragraph's end, and the token after that."""
    stops, nexts = np.empty(len(starts), np.int64), np.empty(len(starts), np.int64)
    count, stop = 0, -1
    is_open = np.zeros(_SINGLE + 1, np.bool_)  # by quotation mark
    for token in range(len(starts) - 1):
        following = codes[starts[token + 1]]
        is_spaced = starts[token + 1] > ends[token]
        if is_word[token]:
            stop = -1
        else:
            code = codes[starts[token]]
            is_dash = code == _HYPHEN and following in (_DOUBLE, _SINGLE)
            if is_dash or code in (_DOT, _EXCLAMATION, _QUESTION):
                stop = token
            elif code in (_DOUBLE, _SINGLE):
                if not token or starts[token] > ends[token - 1]:
                    is_open[code] = not (is_spaced and is_open[code])
                elif not is_word[token - 1] or code == _DOUBLE:  # else: the boys' boat
                    is_open[code] = not is_spaced and is_word[token + 1]
            elif code not in (_PARENTHESIS, _BRACKET):
                stop = -1
        if codes[ends[token]] == _NEWLINE:
            stop, is_open[_DOUBLE], is_open[_SINGLE] = -1, False, False
        elif stop < 0 or not is_spaced:
            continue
        elif following in (_DOUBLE, _SINGLE) and is_open[following]:
            stands_apart = token + 2 == len(starts) or starts[token + 2] > ends[token + 1]
            if stands_apart:  # so it closes this sentence: "If only ... " She stopped.
                continue
        stops[count], nexts[count] = stop, token + 1
        count, stop = count + 1, -1
    return stops[:count], nexts[:count]


@compiled
def _has_capitals(text: _Text, stops: Offsets, nexts: Offsets, is_word: Flags) -> bool:
    """False for a book in lower case, even if it keeps the capitals of "I" and of names."""
    lower, upper = 0, 0
    for at in range(-1, len(nexts)):
        if at < 0 or stops[at] < 0 or text.codes[text.starts[stops[at]]] == _DOT:
            word = _word_at(is_word, nexts[at] if at >= 0 else 0)
            initial = text.classes[text.starts[word]]
            lower += initial == LOWER
            upper += initial == UPPER and (at < 0 or not _is(text, word, _I))
    return lower <= 2 * upper


@compiled
def _bounds(text: _Text, stops: Offsets, nexts: Offsets, is_word: Flags) -> Offsets:
    has_capitals = _has_capitals(text, stops, nexts, is_word)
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


@_inlined
def _word_at(is_word: Flags, token: int) -> int:
    """The word here, or after a few opening marks."""
    last = min(token + 3, len(is_word) - 1)
    while token < last and not is_word[token]:
        token += 1
    return token


@_inlined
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


@_inlined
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


@_inlined
def _is(text: _Text, token: int, kind: np.int64) -> bool:
    return bool(text.kinds[text.places[token]] & kind)


@_inlined
def _letter(text: _Text, token: int) -> int:
    """The token in lower case if it is a single letter, or else 0."""
    start = text.starts[token]
    is_letter = text.ends[token] == start + 1 and text.classes[start] >= LOWER
    return int(text.codes[start] | 32) if is_letter else 0
