"""Telling names by how a book capitalises each word where nothing else calls for a capital."""

import numpy as np
from numpy.typing import NDArray

from booklens.text.language import FUNCTION_WORDS
from booklens.text.tokens import UPPER, Flags, Tokens
from booklens.text.word_lists import FIRST_PERSON, INTERJECTIONS, TITLES, is_listed

MASK = "<name>"

_NEVER = (
    *sorted(FUNCTION_WORDS - {"will", "may", "don"}),
    *FIRST_PERSON,
    *INTERJECTIONS,
    *TITLES,
)
_LINE_OPENERS = ("and", "but", "with", "that", "to", "in", "of", "for", "as", "when")
_BEFORE_NAMES = ("mr", "mrs", "ms", "dr", "st", "mme", "mlle", "messrs", "capt", "col", "prof")
_ENDINGS = ("'s", "'d", "'ll")
_VERSE = 0.03  # the share of `_LINE_OPENERS` that have a capital inside a sentence
_FEWEST_IN_VERSE = 2
_FEWEST_BESIDE_A_WORD = 5
_FEWEST_UNSEEN = 10


def masked(tokens: Tokens) -> Tokens:
    """With `MASK` for each name. An ending such as 's stays."""
    words, places = tokens.distinct
    stems = [word.rpartition("'")[0] if word.endswith(_ENDINGS) else word for word in words]
    numbers = {stem: at for at, stem in enumerate(stems)}
    stem_of = np.array([numbers[stem] for stem in stems], np.int64)
    is_name = _names(tokens, stem_of[places], len(words))
    is_name &= ~np.isin(stem_of, [numbers[each] for each in _NEVER if each in numbers])[places]
    endings, mask_of = ["", *_ENDINGS], np.zeros(len(words), np.int32)
    for at in np.unique(places[is_name]).tolist():
        mask_of[at] = len(words) + endings.index(words[at][len(stems[at]) :])
    masks = [MASK + ending for ending in endings]
    return tokens.replaced([*words, *masks], np.where(is_name, mask_of[places], places))


def _names(tokens: Tokens, stems: NDArray[np.int64], size: int) -> Flags:
    def count(flags: Flags) -> NDArray[np.int64]:
        return np.bincount(stems[flags], minlength=size)

    is_capital, is_inside = _capitals(tokens), _inside_sentences(tokens)
    is_inside &= ~tokens.is_upper & ~_in_headings(tokens, is_capital)
    openers = is_capital[is_inside & is_listed(tokens.keys, _LINE_OPENERS)]
    is_verse = np.count_nonzero(openers) > _VERSE * len(openers) + 2
    if is_verse:  # whose lines run on in a paragraph, and mostly end in a mark
        is_inside[1:] &= tokens.is_word[:-1]
    capital, lower = count(is_capital & is_inside), count(~is_capital)
    always = (capital > lower) & (capital >= (_FEWEST_IN_VERSE if is_verse else 1))
    # A speaker in a play may never be named inside a sentence.
    always |= (lower == 0) & (count(is_capital) >= _FEWEST_UNSEEN)
    # Will and Rose, in a book that has "will" and "rose" too.
    sometimes = (capital >= _FEWEST_BESIDE_A_WORD) & (not is_verse)
    is_name = is_capital & (always[stems] | (sometimes[stems] & is_inside))
    if not is_verse:  # the New of New York
        is_name[:-1] |= is_name[1:] & (is_capital & is_inside)[:-1]
    return np.asarray(is_name)


def _capitals(tokens: Tokens) -> Flags:
    """Words that start with a capital, as d'Artagnan does too. One letter is none."""
    starts, sizes = tokens.starts, tokens.ends - tokens.starts
    is_elided = (sizes > 3) & (tokens.codes.take(starts + 1, mode="clip") == ord("'"))
    is_elided &= tokens.classes.take(starts + 2, mode="clip") == UPPER
    return np.asarray(((tokens.classes[starts] == UPPER) & (sizes > 1)) | is_elided)


def _starts_paragraph(tokens: Tokens) -> Flags:
    return np.asarray(tokens.codes.take(tokens.starts - 1, mode="clip") == ord("\n"))


def _inside_sentences(tokens: Tokens) -> Flags:
    """Tokens after a word, a comma, or a title's full stop."""
    last = tokens.codes[tokens.ends - 1]
    goes_on = tokens.is_word | (last == ord(","))
    stops = np.flatnonzero(last[1:] == ord(".")) + 1
    goes_on[stops] = is_listed(tokens.keys[stops - 1], _BEFORE_NAMES)
    is_inside = np.zeros(len(tokens), bool)
    is_inside[1:] = goes_on[:-1]
    return is_inside & ~_starts_paragraph(tokens)


def _in_headings(tokens: Tokens, is_capital: Flags) -> Flags:
    """Tokens of paragraphs that end in no mark, and in which most words have a capital."""
    paragraph = np.cumsum(_starts_paragraph(tokens))
    ends = np.flatnonzero(np.diff(paragraph, append=-1))
    capitals = np.bincount(paragraph[is_capital], minlength=len(ends))
    words = np.bincount(paragraph[tokens.is_word], minlength=len(ends))
    return np.asarray((tokens.is_word[ends] & (2 * capitals >= words))[paragraph])
