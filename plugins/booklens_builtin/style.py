"""Writing density and readability: formulas over counts of words, sentences and syllables."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import booklens

_CACHE_SLOTS = 2**20
_VOWELS = re.compile("[aeiouy]+")
_SILENT = re.compile(
    "(?:[^aeiouyl]|[aeiouylr]l)e(?:ly|ful|less|ments?|ness)?$"  # make, lately; not table
    "|(?:[^aeiouylcsxzgh]|[aeiouylr]l|th)es$"  # makes; not tables, horses
    "|(?:[^aeiouyltdr]|[aeiouylr]l|[aeiouyr]r)ed$"  # walked; not wanted, hundred
    "|[gq]ues?$|^(?:some|there|where|fore|home|life|fire|house)(?=[^aeiouysd].)|^ev(?=ery|ening)"
)
_EXTRA_SYLLABLE = re.compile(
    "[aeiouy]ing|[^ctsgln]i[aou]|ni[au]|[ctsl]iat|[^gq]u[ao]|iet|ienc|[^aeiou]ie(?:r|st)$|^cre(?=at[^u])|idea"
    "|[aeo]y[ao]|[^aeiou]n't$|(?:[scxz]e?|[cs]h|ge)'s$|ism$|poe"
)


def syllables(word: str) -> int:
    """Syllables by English spelling rules, which need no dictionary."""
    if "-" in word:
        return sum(map(syllables, word.split("-")))
    word = unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
    stem = word.partition("'")[0]
    count = len(_VOWELS.findall(stem)) - len(_SILENT.findall(stem))
    return max(count, 1) + len(_EXTRA_SYLLABLE.findall(word))


def _sentence_count(book: booklens.Book) -> int:
    """The number of sentences with at least one word, which excludes rows of asterisks."""
    words_before = np.append(0, np.cumsum(book.tokens.is_word))
    return int(np.count_nonzero(np.diff(words_before[book.sentence_bounds])))


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else float("nan")


class LogStandardise(booklens.Standardise):
    """Standardise log(1 + x): books differ a thousandfold in length."""

    name = "log-standardise"

    def table(self, values: Sequence[Any]) -> Any:
        return np.log1p(super().table(values))


class RootStandardise(booklens.Standardise):
    """Standardise the square roots of shares, which evens out their variances."""

    name = "root-standardise"

    def table(self, values: Sequence[Any]) -> Any:
        return np.sqrt(super().table(values))


class Density(booklens.Modality):
    """Writing density: how many words, sentences and marks there are, and how long."""

    citation = booklens.PAPER_2017
    name = "density"
    revision = 1
    reads = ("text",)

    def encoder(self) -> booklens.Encoder:
        return LogStandardise()

    def extract(self, book: booklens.Book) -> booklens.Vector:
        tokens = book.tokens
        lengths = (tokens.ends - tokens.starts)[tokens.is_word]
        words, sentences = len(lengths), book.shared(_sentence_count)
        paragraphs = book.text.count("\n\n") + bool(book.text)
        characters = len(book.text) - book.text.count("\n\n")
        capitals = int(tokens.is_upper[tokens.is_word][lengths > 1].sum())
        return booklens.Vector(
            {
                "words": words,
                "characters": characters,
                "sentences": sentences,
                "paragraphs": paragraphs,
                "upper-case words": capitals,
                "exclamation marks": book.text.count("!"),
                "question marks": book.text.count("?"),
                "characters a word": _ratio(lengths.sum(), words),
                "characters a sentence": _ratio(characters, sentences),
                "words a sentence": _ratio(words, sentences),
                "sentences a paragraph": _ratio(sentences, paragraphs),
                "lexical diversity": _ratio(len(book.word_counts), words),
            }
        )


@dataclass(frozen=True)
class TextCounts:
    """`characters` are letters and digits. Long words have over 6; hard ones, over 2 syllables."""

    sentences: int
    words: int
    characters: int
    syllables: int
    long_words: int
    hard_words: int

    @classmethod
    def of(cls, book: booklens.Book) -> "TextCounts":
        places = np.flatnonzero(book.tokens.is_word)
        words = booklens.Counts.of_occurrences(
            book.tokens.keys[places], lambda at: book.tokens[places[at]]
        )
        counts, (letters, syllable_counts) = words.counts.astype(np.int64), _sizes(words)
        per_word = np.ones_like(counts), letters, syllable_counts, letters > 6, syllable_counts > 2
        return cls(book.shared(_sentence_count), *(int(counts @ each) for each in per_word))

    def indices(self) -> dict[str, float]:
        sentence_length = _ratio(self.words, self.sentences)
        syllables_a_word = _ratio(self.syllables, self.words)
        return {
            "Gunning fog index": 0.4
            * (sentence_length + 100 * _ratio(self.hard_words, self.words)),
            "Flesch reading ease": 206.835 - 1.015 * sentence_length - 84.6 * syllables_a_word,
            "Flesch-Kincaid grade": 0.39 * sentence_length + 11.8 * syllables_a_word - 15.59,
            "RIX": _ratio(self.long_words, self.sentences),
            "LIX": sentence_length + 100 * _ratio(self.long_words, self.words),
            "automated readability index": (
                4.71 * _ratio(self.characters, self.words) + 0.5 * sentence_length - 21.43
            ),
            "SMOG index": 1.043 * (30 * _ratio(self.hard_words, self.sentences)) ** 0.5 + 3.1291,
        }


# A direct-mapped cache of each word's key, letters and syllables, indexed by the key's low bits.
_size_cache = np.zeros((_CACHE_SLOTS, 3), np.int64)


def _sizes(words: booklens.Counts) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each word's letters and syllables. They are computed only for words not in the cache."""
    keys = words.keys.view(np.int64)
    sizes = _size_cache.take(keys % _CACHE_SLOTS, axis=0)
    new = np.flatnonzero(sizes[:, 0] != keys)
    if texts := words.names_of(words.keys[new]):
        letters = [len(word) if word.isalnum() else sum(map(str.isalnum, word)) for word in texts]
        sizes[new] = np.column_stack([keys[new], letters, list(map(syllables, texts))])
        _size_cache[keys[new] % _CACHE_SLOTS] = sizes[new]
    return sizes[:, 1], sizes[:, 2]


class Readability(booklens.Modality):
    """Seven readability indices for English."""

    citation = booklens.PAPER_2017
    name = "readability"
    revision = 2
    reads = ("text",)
    languages = ("en",)

    def extract(self, book: booklens.Book) -> booklens.Vector:
        return booklens.Vector(book.shared(TextCounts.of).indices())


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [Density(), Readability()]
