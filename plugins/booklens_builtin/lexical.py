"""Word and character n-grams."""

from itertools import combinations
from typing import Any

import booklens


class CharacterNgrams(booklens.Modality):
    citation = booklens.PAPER_2017
    reads = ("text",)

    def __init__(self, length: int) -> None:
        self.name = f"char{length}"
        self.__doc__ = f"Runs of {length} characters, in lower case."
        self._length = length

    def extract(self, book: booklens.Book) -> booklens.Counts:
        return booklens.Counts.of_ngrams(book.running_text, range(self._length))


def count_ngrams(_: booklens.Book, tokens: Any, *patterns: tuple[int, ...]) -> booklens.Counts:
    """For `book.shared`, so that modalities with the same tokens count them once."""
    return booklens.Counts.of_ngrams(tokens, *patterns)


class WordNgrams(booklens.Modality, booklens.WordOptions):
    """Runs of tokens, in which up to `skips` tokens in all may be passed over."""

    citation = booklens.PAPER_2017
    reads = ("text",)

    def __init__(self, name: str, length: int, skips: int = 0) -> None:
        self.name = name
        unit = "Words and marks" if length == 1 else f"Runs of {length} words and marks"
        self.__doc__ = f"{unit}, skipping up to {skips}." if skips else f"{unit}, in lower case."
        self._patterns = [(0, *rest) for rest in combinations(range(1, length + skips), length - 1)]

    def extract(self, book: booklens.Book) -> booklens.Counts:
        return book.shared(count_ngrams, self.tokens_of(book), *self._patterns)


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [
        WordNgrams("unigram", 1),
        WordNgrams("bigram", 2),
        WordNgrams("trigram", 3),
        WordNgrams("skip-bigram", 2, skips=2),
        WordNgrams("skip-trigram", 3, skips=2),
        *map(CharacterNgrams, (3, 4, 5)),
    ]
