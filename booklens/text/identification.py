"""Language identification: English by its commonest words, and the others by a classifier."""

from functools import cache
from typing import Any

from booklens.arrays import evenly_spaced
from booklens.text.tokens import Tokens

# Common in English of any century, and rare in related languages.
ENGLISH_WORDS = """
    the and of to that it with his he she her you for not but they this have had from by my
    which were would their there what when thy thou thee is at be we him are
""".split()
_LEAST_SHARE = 0.1  # the benchmark's books have 0.17 to 0.40
_FEWEST_TO_IDENTIFY = 8  # words, if the text is all ASCII
_PIECES, _PIECE_LENGTH = 15, 200  # the sample that is identified, in characters
_LEAST_PROBABILITY = 1e-3  # of English; word lists and heavy dialect have more


def has_english_words(tokens: Tokens) -> bool:
    return bool(tokens.among(ENGLISH_WORDS).sum() >= _LEAST_SHARE * tokens.is_word.sum())


def language_of(text: str, tokens: Tokens) -> str:
    """An ISO 639-1 code, and "en" unless the text is clearly in another language.

    English prose and verse are known by their function words, so they never load the identifier.
    """
    is_tiny = text.isascii() and tokens.is_word.sum() < _FEWEST_TO_IDENTIFY
    if is_tiny or has_english_words(tokens):
        return "en"
    starts = evenly_spaced(-(-len(text) // _PIECE_LENGTH), _PIECES) * _PIECE_LENGTH
    sample = "".join(text[start : start + _PIECE_LENGTH] for start in starts)
    ranking: list[tuple[str, float]] = _identifier().rank(sample)
    return "en" if dict(ranking)["en"] >= _LEAST_PROBABILITY else ranking[0][0]


@cache
def _identifier() -> Any:
    """langid.py's naive Bayes classifier (Lui and Baldwin, 2012)."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Its longer codes are mostly regional varieties, which would take Chinese for Wu.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
