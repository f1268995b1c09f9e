"""English function words, and the test for a text that lacks them."""

from booklens.text.book import Book
from booklens.text.identification import ENGLISH_WORDS, has_english_words

_OTHER_FUNCTION_WORDS = """
    a an i me mine your yours its our ours us them theirs hers who whom whose ye thine myself
    yourself himself herself itself ourselves themselves these those some any all each every
    both no none nor or so if than then as because while though although until unless since in
    on into onto upon up down out off over under about after before between through against
    without within among around am was been being has having do does did done will shall should
    can could may might must where why how here now too also only such other own same more most
    much many one don didn doesn isn wasn weren aren hadn hasn haven won wouldn couldn shouldn
    ain
""".split()
FUNCTION_WORDS = frozenset(ENGLISH_WORDS + _OTHER_FUNCTION_WORDS)
_FEWEST_WORDS = 50


def is_not_english(book: Book) -> bool:
    """Whether the text lacks the common English words. False if it is too short to tell."""
    return bool(book.tokens.is_word.sum() >= _FEWEST_WORDS) and not has_english_words(book.tokens)
