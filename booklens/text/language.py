"""English function words, and language detection by their frequency."""

from booklens.text.book import Book

# Common in English of any century, and rare in related languages.
_ENGLISH = """
    the and of to that it with his he she her you for not but they this have had from by my
    which were would their there what when thy thou thee is at be we him are
""".split()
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
FUNCTION_WORDS = frozenset(_ENGLISH + _OTHER_FUNCTION_WORDS)
_LEAST_SHARE = 0.1  # the benchmark's books have 0.17 to 0.40
_FEWEST_WORDS = 50


def is_not_english(book: Book) -> bool:
    """Whether the text is not English. False if it is too short to tell."""
    words = book.tokens.is_word.sum()
    return bool(words >= _FEWEST_WORDS and book.tokens.among(_ENGLISH).sum() / words < _LEAST_SHARE)
