"""Text that a model cannot judge: too short, not English, or neither prose nor verse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from booklens.errors import counted
from booklens.text.book import Book
from booklens.text.language import is_not_english
from booklens.text.ngrams import count_keys, ngram_keys
from booklens.text.tokens import DIGIT, LOWER, SPACE

_FEWEST_WORDS = 500
_ARTICLES = ("the", "a", "an")
_NEVER_AFTER_ARTICLES = (
    *_ARTICLES,
    "of",
    "and",
    "to",
    "was",
    "is",
    "that",
    "it",
    "he",
    "you",
    "with",
)
_SYMBOLS = tuple("{}<>=/\\|#$%@^~+")  # square brackets hold a play's stage directions

# Each limit lies outside what any of the benchmark's training books has.
_LEAST_LETTERS = 0.7
_MOST_NUMBERS = 0.15
_MOST_SYMBOLS = 0.09
_MOST_BROKEN_ARTICLES = 0.1


def _is_data(book: Book) -> bool:
    tokens = book.tokens
    letters = np.count_nonzero(tokens.classes >= LOWER) / np.count_nonzero(tokens.classes != SPACE)
    numbers = (tokens.classes[tokens.starts] == DIGIT).mean()
    symbols = tokens.among(_SYMBOLS).mean()
    return bool(letters < _LEAST_LETTERS or numbers > _MOST_NUMBERS or symbols > _MOST_SYMBOLS)


def _is_jumbled(book: Book) -> bool:
    following = book.tokens.among(_NEVER_AFTER_ARTICLES)[1:][book.tokens.among(_ARTICLES)[:-1]]
    return len(following) >= 20 and bool(following.mean() > _MOST_BROKEN_ARTICLES)


_FAULTS: dict[str, tuple[Callable[[Book], bool], str]] = {
    "data": (_is_data, "It is not prose or verse: it is largely numbers, symbols or code."),
    "foreign": (
        is_not_english,
        "It is not English prose or verse: it lacks the common English words.",
    ),
    "jumbled": (_is_jumbled, "It is not prose or verse: its words do not form sentences."),
}


def _unrepeated_words(book: Book) -> int:
    """The length in words, with a passage that is pasted again counted once."""
    keys = book.tokens.keys[book.tokens.is_word]
    return len(count_keys(ngram_keys(keys, range(6)))[0]) + min(len(keys), 5)


@dataclass(frozen=True)
class InputChecks:
    """The checks that a text must pass: only those that the training books passed."""

    fewest_words: int
    checks: Sequence[str]

    @classmethod
    def learned(cls, examples: Sequence[Book]) -> "InputChecks":
        """From a few of the training books, the shortest among them."""
        fewest = min(_FEWEST_WORDS, *(_unrepeated_words(book) * 4 // 5 for book in examples))
        rare = len(examples) / 4
        checks = [name for name, (test, _) in _FAULTS.items() if sum(map(test, examples)) < rare]
        return cls(fewest, checks)

    def fault(self, book: Book) -> str | None:
        words = int(book.tokens.is_word.sum())
        for test, reason in (_FAULTS[name] for name in self.checks):
            if len(book.tokens) >= self.fewest_words / 5 and test(book):
                return reason
        if words < self.fewest_words:
            return f"It is too short: {counted(words, 'word')}, and {self.fewest_words} are needed."
        if _unrepeated_words(book) < self.fewest_words:
            return "It is not prose or verse: it repeats the same few lines over and over."
        return None
