"""Sentiment from two lexicons: SentiWordNet 3.0 and SenticNet 6."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

import booklens

_PARTS_OF_SPEECH = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}
_FEATURES = ["positive", "negative", "neutral", *_PARTS_OF_SPEECH.values()]
# WordNet has no function words, and would match their homographs: "a" the vitamin, "it" IT.
_FUNCTION_WORDS = set(
    """
    a about above after all am an another any are as at be been before being both but by can
    could did do does each had has have he her his i in is it its may me might must my no of off
    on one or our out over shall should some such that the this thou through under up us was
    were who why will would
""".split()
)
_ARC_PARTS = 5


@lru_cache(maxsize=300_000)
def _word_scores(word: str) -> tuple[float, ...]:
    """The three scores of the word's most frequent sense, then its part of speech, one-hot."""
    from nltk.corpus import sentiwordnet, wordnet

    senses = []
    for part in _PARTS_OF_SPEECH if word.isalpha() and word not in _FUNCTION_WORDS else ():
        # morphy() stops at the first form, and so would never get from "saw" to "see".
        senses += [(wordnet.lemmas(form, part)[:1], part) for form in wordnet._morphy(word, part)]
    senses = [(lemmas[0], part) for lemmas, part in senses if lemmas]
    if not senses:
        return (0.0,) * len(_FEATURES)
    lemma, part = max(senses, key=lambda sense: sense[0].count()) if senses[1:] else senses[0]
    scored = sentiwordnet.senti_synset(lemma.synset().name())
    scores = (scored.pos_score(), scored.neg_score(), scored.obj_score()) if scored else (0, 0, 1)
    return (*scores, *(float(part == each) for each in _PARTS_OF_SPEECH))


class Arc(booklens.Standardise):
    """Each figure's mean and spread over the book, and its mean in each fifth of it."""

    name = "arc"

    def fit_transform(self, values: Sequence[Any], outcomes: Any, seed: int) -> Any:
        return super().fit_transform(list(map(_arc, values)), outcomes, seed)

    def transform(self, values: Sequence[Any]) -> Any:
        return super().transform(list(map(_arc, values)))


def _arc(sequence: booklens.Sequence) -> booklens.Vector:
    steps = np.repeat(sequence.values, _ARC_PARTS, axis=0)  # now divisible into equal parts
    parts = steps.reshape(_ARC_PARTS, -1, steps.shape[1]).mean(1)
    figures = np.vstack([steps.mean(0), steps.std(0), parts])
    titles = ["mean", "spread", *(f"part {part + 1}" for part in range(_ARC_PARTS))]
    names = [f"{name}, {title}" for title in titles for name in sequence.names or ()]
    return booklens.Vector(figures.ravel(), names)


class SentiWordNet(booklens.Modality):
    """SentiWordNet's scores and part-of-speech counts, for every 50 sentences."""

    citation = booklens.PAPER_2017 + (
        " Baccianella, Esuli and Sebastiani (LREC 2010), SentiWordNet 3.0, which is under the"
        " licence CC BY-SA 4.0."
    )
    name = "sentiwordnet"
    revision = 2
    reads = ("text",)
    languages = ("en",)
    libraries = ("nltk",)
    sentences = booklens.Option(50, "Sentences in a step", least=1)

    def resources(self) -> list[booklens.Resource]:
        return [booklens.NltkCorpus(name) for name in ("wordnet", "sentiwordnet")]

    def encoder(self) -> booklens.Encoder:
        return Arc()

    def extract(self, book: booklens.Book) -> booklens.Sequence | None:
        words, places = book.tokens.distinct
        if not words:
            return None
        figures = np.array(list(map(_word_scores, words)), np.float32)
        sentences = np.add.reduceat(figures[places], book.sentence_bounds[:-1])
        scored_words = sentences[:, 3:].sum(1, keepdims=True)
        sentences[:, :3] = np.where(
            scored_words > 0, sentences[:, :3] / np.maximum(scored_words, 1), (0, 0, 1)
        )
        starts = np.arange(0, len(sentences), self.sentences)
        sizes = np.diff(starts, append=len(sentences))[:, None]
        return booklens.Sequence(np.add.reduceat(sentences, starts) / sizes, _FEATURES)


_SENTIC_COLUMNS = {"polarity": 7, "introspection": 0, "temper": 1, "attitude": 2, "sensitivity": 3}
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""))


@dataclass(frozen=True)
class _SenticNet:
    """The concepts, sorted by their token n-gram keys."""

    vocabulary: booklens.Vocabulary
    names: NDArray[Any]
    scores: NDArray[np.float64]
    words: frozenset[str]
    lengths: list[int]

    def base_form(self, word: str) -> str:
        """The word if SenticNet uses it, else a regular base form that it does use."""
        if word in self.words:
            return word
        forms = (word[: -len(end)] + base for end, base in _ENDINGS if word.endswith(end))
        return next((form for form in forms if len(form) > 2 and form in self.words), word)


@cache
def _senticnet() -> _SenticNet:
    from senticnet.senticnet6 import senticnet

    concepts = [concept.split("_") for concept in senticnet]
    words = [word for concept in concepts for word in concept]
    lengths = np.array(list(map(len, concepts)))
    symbols, starts = booklens.keys_of(words), np.cumsum(lengths) - lengths
    keys = np.empty(len(concepts), np.uint64)
    for length in np.unique(lengths).tolist():
        chosen = lengths == length
        keys[chosen] = booklens.ngram_keys(symbols, range(length))[starts[chosen]]
    order = np.argsort(keys)
    names = np.array([" ".join(concept) for concept in concepts], object)
    scores = np.array(
        [[row[at] for at in _SENTIC_COLUMNS.values()] for row in senticnet.values()], float
    )
    vocabulary = booklens.Vocabulary(keys[order])
    return _SenticNet(
        vocabulary, names[order], scores[order], frozenset(words), np.unique(lengths).tolist()
    )


def _concepts(book: booklens.Book) -> NDArray[np.int32]:
    """The SenticNet row of every concept in the book, once for each time it occurs."""
    net = _senticnet()
    words, places = book.tokens.distinct
    symbols = booklens.keys_of(map(net.base_form, words))[places]
    keys = np.concatenate([booklens.ngram_keys(symbols, range(length)) for length in net.lengths])
    rows = net.vocabulary.positions(keys)
    return rows[rows >= 0]


class _Sentic(booklens.Modality):
    citation = booklens.PAPER_2017 + (
        " Cambria, Li, Xing, Poria and Kwok (CIKM 2020), SenticNet 6."
    )
    revision = 1
    reads = ("text",)
    languages = ("en",)
    libraries = ("senticnet",)

    def resources(self) -> list[booklens.Resource]:
        return [booklens.PythonPackage("senticnet")]


class SenticConcepts(_Sentic):
    """Which of SenticNet's concepts the book has, those of several words included."""

    name = "sentic-concepts"

    def encoder(self) -> booklens.Encoder:
        return booklens.TfIdf(binary=True)

    def extract(self, book: booklens.Book) -> booklens.Counts:
        names = _senticnet().names[np.unique(book.shared(_concepts))]
        return booklens.Counts(dict.fromkeys(names, 1))


class SenticScores(_Sentic):
    """The mean SenticNet scores of the concepts in the book."""

    name = "sentic-scores"

    def extract(self, book: booklens.Book) -> booklens.Vector:
        scores = _senticnet().scores[book.shared(_concepts)]
        means = scores.mean(0) if len(scores) else np.full(len(_SENTIC_COLUMNS), np.nan)
        return booklens.Vector(means, _SENTIC_COLUMNS)


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [SentiWordNet(), SenticConcepts(), SenticScores()]
