"""textstat's readability indices that `readability` lacks, and those for other languages.

textstat goes through the whole text again for each count, and its caches keep 128 texts alive. So
it is asked about each distinct word once, and the formulas are applied to the sums.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

import booklens

# textstat's sentences. It counts those of three words or more, for which the group matches.
_SENTENCE = re.compile(r"\w(?:(?:[^\s.!?]*+\s[^\w.!?]*+(\w)){2})?[^.!?]*+")


class Averages(NamedTuple):
    """Each but the first is a mean over the words, so that of a yes or no is a share."""

    sentence_length: float
    characters: float  # punctuation included, over everything between two spaces
    letters: float
    syllables: float
    monosyllables: float
    polysyllables: float  # three or more
    four_syllables: float  # or more
    short: float  # at most three letters
    long: float  # over six
    unfamiliar: float  # not among Dale and Chall's easy words
    difficult: float  # unfamiliar, and of two syllables or more


Formula = Callable[[Averages], float]


def _flesch(base: float, per_word: float, per_syllable: float) -> Formula:
    return lambda a: base - per_word * a.sentence_length - per_syllable * a.syllables


def _wiener(poly: float, length: float, long: float, mono: float, offset: float) -> Formula:
    def index(a: Averages) -> float:
        shares = poly * a.polysyllables + long * a.long - mono * a.monosyllables
        return 100 * shares + length * a.sentence_length - offset

    return index


def _dale_chall(a: Averages) -> float:
    return 15.79 * a.unfamiliar + 0.0496 * a.sentence_length + 3.6365 * (a.unfamiliar > 0.05)


def _linsear_write(a: Averages) -> float:
    points = a.sentence_length * (1 + 2 * a.polysyllables)
    return points / 2 - (points <= 20)


_FORMULAS: dict[str, dict[str, Formula]] = {
    "en": {
        "Coleman-Liau index": lambda a: 5.8 * a.letters - 29.6 / a.sentence_length - 15.8,
        "Dale-Chall score": _dale_chall,
        "Spache grade": lambda a: 0.141 * a.sentence_length + 8.6 * a.difficult + 0.839,
        "Linsear Write grade": _linsear_write,
        "McAlpine EFLAW": lambda a: a.sentence_length * (1 + a.short),
        "share of difficult words": lambda a: a.difficult,
    },
    "de": {
        "Flesch-Amstad": _flesch(180, 1, 58.5),
        "Wiener Sachtextformel 1": _wiener(0.1935, 0.1672, 0.1297, 0.0327, 0.875),
        "Wiener Sachtextformel 2": _wiener(0.2007, 0.1682, 0.1373, 0, 2.779),
        "Wiener Sachtextformel 3": _wiener(0.2963, 0.1905, 0, 0, 1.1144),
        "Wiener Sachtextformel 4": _wiener(0.2744, 0.2656, 0, 0, 1.693),
    },
    "es": {
        "Fernandez Huerta": _flesch(206.84, 1.02, 60),
        "Szigriszt-Pazos": _flesch(206.84, 1, 62.3),
        "Gutierrez de Polini": lambda a: 95.2 - 9.7 * a.letters - 0.35 * a.sentence_length,
        "Crawford": lambda a: 4.9 * a.syllables - 20.5 / a.sentence_length - 3.407,
    },
    "fr": {"Flesch reading ease": _flesch(207, 1.015, 73.6)},
    "hu": {"Flesch reading ease": _flesch(206.835, 1.015, 58.5)},
    "it": {
        "Flesch-Vacca": _flesch(217, 1.3, 60),
        "Gulpease": lambda a: 89 + 300 / a.sentence_length - 10 * a.characters,
    },
    "nl": {"Flesch-Douma": _flesch(206.835, 0.93, 77)},
    "pl": {"Gunning fog index": lambda a: 0.4 * a.sentence_length + 40 * a.four_syllables},
    "ru": {"Flesch reading ease": _flesch(206.835, 1.3, 60.1)},
}
_OSMAN = "OSMAN (ar)"
_NAMES = [*(f"{name} ({code})" for code, each in _FORMULAS.items() for name in each), _OSMAN]


@cache
def _library(language: str) -> Any:
    """An instance of our own, so that the user's `textstat.set_lang` changes nothing here."""
    from textstat import textstat

    own = type(textstat)()
    own.set_lang("en_US" if language == "en" else language)
    own.set_rm_apostrophe(False)
    return own


@lru_cache(maxsize=300_000)
def _measures(word: str, language: str) -> bytes:
    """What `Averages` sums from `letters` on, packed so that a book's rows are joined at once."""
    library, letters = _library(language), len(re.findall(r"\w", word))
    syllables = library.syllable_count(word)
    is_unfamiliar = language == "en" and library.is_difficult_word(word, 0)
    by_syllables = syllables == 1, syllables >= 3, syllables >= 4
    by_list = is_unfamiliar, is_unfamiliar and syllables >= 2
    row = letters, syllables, *by_syllables, letters <= 3, letters > 6, *by_list
    return np.array(row, np.float32).tobytes()


@lru_cache(maxsize=300_000)
def _piece_measures(piece: str, language: str) -> bytes:
    """For what stands between two spaces. Marks alone are no word, and give nothing."""
    word = _library(language).remove_punctuation(piece)
    return _measures(word.lower(), language) if word else b""


def _averages(text: str, language: str) -> Averages:
    pieces = Counter(text.split())
    counts = np.fromiter(pieces.values(), np.float64)
    rows = [_piece_measures(piece, language) for piece in pieces]
    words = counts[np.fromiter(map(bool, rows), bool)]
    sums = words @ np.frombuffer(b"".join(rows), np.float32).reshape(len(words), -1)
    sentences = max(1, sum(map(bool, _SENTENCE.findall(text))))
    characters = counts @ np.fromiter(map(len, pieces), np.float64) / counts.sum()
    return Averages(words.sum() / sentences, characters, *sums / words.sum())


def _osman(text: str) -> float:
    """Its syllables are no sum over words, so textstat gets the text, and then has to forget it."""
    from textstat import backend

    index = float(backend.metrics.osman(text))
    for module in (backend.counts, backend.metrics, backend.selections, backend.transformations):
        for function in vars(module).values():
            if hasattr(function, "cache_clear"):
                function.cache_clear()
    return index


class Textstat(booklens.Modality):
    """textstat's further readability indices: each book gets those of its own language."""

    citation = "Bansal, Aggarwal and others, textstat, https://github.com/textstat/textstat."
    name = "textstat"
    reads = ("text",)
    languages = tuple(sorted([*_FORMULAS, "ar"]))
    libraries = ("textstat", "nltk")

    def resources(self) -> list[booklens.Resource]:
        return [booklens.NltkCorpus("cmudict")]  # or textstat would fetch it in every worker

    def extract(self, book: booklens.Book) -> booklens.Vector | None:
        if not re.search(r"\w", book.text):
            return None
        code, indices = book.language, dict.fromkeys(_NAMES, np.nan)
        if code == "ar":
            indices[_OSMAN] = _osman(book.text)
        elif code in _FORMULAS:
            averages = _averages(book.text, code)
            indices |= {f"{name} ({code})": f(averages) for name, f in _FORMULAS[code].items()}
        return booklens.Vector(indices)


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [Textstat()]
