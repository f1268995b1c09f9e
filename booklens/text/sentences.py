"""Rule-based sentence segmentation."""

import numpy as np
from numpy.typing import NDArray

from booklens.compiled import compiled
from booklens.text.tokens import LOWER, UPPER, Flags, Offsets, Tokens

_ABBREVIATIONS = """
    mr mrs ms messrs dr st mt prof rev capt col gen lieut lt sgt maj gov hon mme mlle mons vs
    viz cf vol pp ch chap fig
""".split()
_SPEECH_VERBS = """
    said says asked cried replied answered exclaimed shouted whispered demanded inquired called
    muttered murmured
""".split()
_NEWLINE, _DOT, _EXCLAMATION, _QUESTION = b"\n.!?"
_DOUBLE, _SINGLE, _PARENTHESIS, _BRACKET = b"\"')]"


def sentence_bounds(tokens: Tokens) -> Offsets:
    """Sentence i is the tokens from bounds[i] up to bounds[i + 1]. No sentence spans paragraphs."""
    if not len(tokens):
        return np.zeros(1, np.int64)
    initial_class = tokens.classes[tokens.starts]
    is_letter = (tokens.ends - tokens.starts == 1) & (initial_class == UPPER)
    # "So do I." ends a sentence far more often than I. is somebody's initial.
    is_initial = is_letter & (tokens.codes[tokens.starts] != ord("I"))
    return _bounds(
        tokens.codes,
        tokens.starts,
        tokens.ends,
        tokens.is_word,
        initial_class == LOWER,
        is_initial | tokens.among(_ABBREVIATIONS),
        tokens.among(_SPEECH_VERBS),
    )


@compiled
def _bounds(
    codes: NDArray[np.uint32],
    starts: Offsets,
    ends: Offsets,
    is_word: Flags,
    is_lower: Flags,
    is_abbreviation: Flags,
    is_speech_verb: Flags,
) -> Offsets:
    size = len(starts)
    bounds = np.zeros(size + 1, np.int64)
    count = 1
    stopped = quoted = has_word = False
    for token in range(size - 1):
        code, following = codes[starts[token]], token + 1
        has_word = has_word or bool(is_word[token])
        if code == _DOT:
            stopped, quoted = not (token > 0 and is_abbreviation[token - 1]), False
        elif code in (_EXCLAMATION, _QUESTION):
            stopped, quoted = True, False
        elif code in (_DOUBLE, _SINGLE, _PARENTHESIS, _BRACKET):
            quoted = codes[starts[token - 1]] != _DOT
        else:
            stopped = False
        if starts[following] == ends[token]:
            continue
        ends_here = codes[ends[token]] == _NEWLINE
        if stopped and has_word and not ends_here:
            word = following
            while word < min(following + 3, size - 1) and not is_word[word]:
                word += 1
            # "Stop!" Mr. Wells cried. goes on, though a capital follows the quotation.
            verb = min(word + (3 if is_abbreviation[word] else 1), size - 1)
            names_speaker = quoted and word == following and is_speech_verb[verb]
            opens_quotation = codes[starts[following]] == _DOUBLE
            ends_here = opens_quotation or not (is_lower[word] or names_speaker)
        if ends_here:
            bounds[count] = following
            count += 1
            has_word = False
        stopped = False
    bounds[count] = size
    return bounds[: count + 1].copy()
