"""Telling English from other languages."""

from booklens.text.book import Book

# Common in English of any century, and not in its neighbours' languages.
_ENGLISH = [
    "the",
    "and",
    "of",
    "to",
    "that",
    "it",
    "with",
    "his",
    "he",
    "she",
    "her",
    "you",
    "for",
    "not",
    "but",
    "they",
    "this",
    "have",
    "had",
    "from",
    "by",
    "my",
    "which",
    "were",
    "would",
    "their",
    "there",
    "what",
    "when",
    "thy",
    "thou",
    "thee",
    "is",
    "at",
    "be",
    "we",
    "him",
    "are",
]
_LEAST_SHARE = 0.1  # the benchmark's books have 0.17 to 0.40
_FEWEST_WORDS = 50


def english_share(book: Book) -> float:
    return float(book.tokens.among(_ENGLISH).sum() / max(book.tokens.is_word.sum(), 1))


def is_foreign(book: Book) -> bool:
    """True only where there is text enough to tell."""
    is_long_enough = book.tokens.is_word.sum() >= _FEWEST_WORDS
    return bool(is_long_enough and english_share(book) < _LEAST_SHARE)
