"""The rates of the commonest words, as in stylometry."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import booklens
from booklens_builtin.lexical import count_ngrams


class WordRates(booklens.Encoder):
    """Each book's rates of the words that are commonest in the training books."""

    name = "word-rates"
    words = booklens.Option(1000, "How many of the commonest words", least=1)
    min_books = booklens.Option(3, "Pass over words that fewer training books have", least=1)
    root = booklens.Option(True, "Take each rate's square root")
    standardise = booklens.Option(True, "Give each word a mean of 0 and the same spread")

    def fit_transform(
        self, values: Sequence[booklens.Counts], outcomes: booklens.Outcomes | None, seed: int
    ) -> NDArray[Any]:
        self.state = {"keys": self._commonest(values)}
        rates = self._rates(values)
        if not self.standardise:
            return rates
        scaler = booklens.Standardise()
        rows = scaler.fit_transform(list(map(booklens.Vector, rates)), None, seed)
        self.state["scaling"] = scaler.state
        return rows

    def transform(self, values: Sequence[booklens.Counts]) -> NDArray[Any]:
        rates = self._rates(values)
        if not self.standardise:
            return rates
        scaler = booklens.Standardise()
        scaler.state = self.state["scaling"]
        return scaler.transform(list(map(booklens.Vector, rates)))

    def _commonest(self, values: Sequence[booklens.Counts]) -> NDArray[np.uint64]:
        """Their keys, ascending. Among very few books, `min_books` yields to what there is."""
        having = booklens.Counts.of_occurrences(np.concatenate([v.keys for v in values]), str)
        keys = having.keys[having.counts >= min(self.min_books, int(having.counts.max()))]
        vocabulary, totals = booklens.Vocabulary(keys), np.zeros(len(keys) + 1)
        for value in values:
            totals[vocabulary.positions(value.keys)] += value.counts
        return np.sort(keys[np.argsort(-totals[:-1], kind="stable")[: self.words]])

    def _rates(self, values: Sequence[booklens.Counts]) -> NDArray[np.float32]:
        vocabulary = booklens.Vocabulary(self.state["keys"])
        rates = np.zeros((len(values), len(vocabulary.keys) + 1), np.float32)
        for row, value in zip(rates, values, strict=True):
            row[vocabulary.positions(value.keys)] = value.counts / value.counts.sum()
        # The last column took every other word.
        return np.sqrt(rates[:, :-1]) if self.root else rates[:, :-1].copy()


class FrequentWords(booklens.Modality, booklens.WordOptions):
    """How often it uses the commonest words, as in stylometry."""

    name = "frequent-words"
    reads = ("text",)
    citation = (
        "Burrows (Literary and Linguistic Computing, 2002), "
        "'Delta': a Measure of Stylistic Difference and a Guide to Likely Authorship."
    )
    marks = booklens.Option(False, "Count punctuation marks as words")

    def encoder(self) -> booklens.Encoder:
        return WordRates()

    def extract(self, book: booklens.Book) -> booklens.Counts | None:
        tokens = self.tokens_of(book)
        if not tokens.is_word.any():
            return None
        counts = book.shared(count_ngrams, tokens, (0,))
        if self.marks:
            return counts
        is_word = np.ones(len(counts.keys), bool)
        marks = booklens.ngram_keys(tokens.keys[~tokens.is_word], (0,))
        is_word[booklens.Vocabulary(counts.keys).positions(marks)] = False
        return counts.where(is_word)


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [FrequentWords()]
