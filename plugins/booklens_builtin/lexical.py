"""Word and character n-grams."""

import booklens


class CharacterNgrams(booklens.Modality):
    reads = ("text",)

    def __init__(self, length: int) -> None:
        self.name = f"char{length}"
        self.__doc__ = f"Runs of {length} characters, in lower case."
        self._length = length

    def extract(self, book: booklens.Book) -> booklens.Counts:
        return booklens.Counts.of_ngrams(book.running_text, range(self._length))


class WordNgrams(booklens.Modality):
    reads = ("text",)

    def __init__(self, name: str, length: int) -> None:
        self.name = name
        unit = "Words and marks" if length == 1 else f"Runs of {length} words and marks"
        self.__doc__ = f"{unit}, in lower case."
        self._length = length

    def extract(self, book: booklens.Book) -> booklens.Counts:
        return booklens.Counts.of_ngrams(book.tokens, range(self._length))


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [WordNgrams("unigram", 1), WordNgrams("bigram", 2), CharacterNgrams(5)]
