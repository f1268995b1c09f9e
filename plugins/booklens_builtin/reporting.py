"""What a book's report shows of the built-in modalities, in an editor's words."""

from functools import cache
from importlib import resources
from typing import Any

import numpy as np

import booklens
from booklens import Aspect, Chart, Measure
from booklens_builtin.typed import CATEGORIES

_MARKS = [*".,;:!?()[]\"'*-", "--", "..."]
_LETTER_RUNS = [
    "char3",
    "char4",
    "char5",
    "typed-ngrams",
    *(f"typed-{each}" for each in CATEGORIES),
]
_WORDS = ["unigram", "frequent-words"]
_WORD_RUNS = ["bigram", "trigram", "skip-bigram", "skip-trigram"]
_EMBEDDINGS = ["word2vec", "rnn", "book2vec-dbow", "book2vec-dmm", "book2vec-dmc"]
_SENTIMENT = ["sentiwordnet", "sentic-concepts", "sentic-scores"]

_ASPECTS = [
    Aspect("Punctuation", "which marks it uses, and how often", _WORDS, _MARKS),
    Aspect(
        "Small words",
        "I, she, but, upon, would and their like",
        _WORDS,
        sorted(booklens.FUNCTION_WORDS),
        ["en"],
    ),
    Aspect("Choice of words", "its subjects and its diction", _WORDS),
    Aspect("Phrasing", "which words it puts together", _WORD_RUNS),
    Aspect("Spelling and word forms", "its runs of letters and marks", _LETTER_RUNS),
    Aspect(
        "Style",
        "its sentences, speech and range of words",
        ["prose", "density", "readability", "textstat"],
    ),
    Aspect("Grammar", "its parts of speech, and how its clauses are built", ["clausal", "pos"]),
    Aspect("Feeling", "the feelings that its words carry", _SENTIMENT),
    Aspect("Themes", "what its words mean, taken together", _EMBEDDINGS),
    Aspect("Topics", "how much of it is about each of the corpus's topics", ["topics"]),
    Aspect("Cover", "the picture on its cover", ["vgg", "resnet"]),
]

_MEASURES = [
    Measure(
        "Readability",
        "Flesch's reading ease, for English: short words and short sentences score high.",
        "prose",
        "reading ease",
        "{:.0f}",
        "harder",
        "easier",
    ),
    Measure(
        "Sentence length",
        "Words in the average sentence.",
        "prose",
        "words a sentence",
        "{:.1f}",
        "shorter",
        "longer",
    ),
    Measure(
        "Dialogue",
        "The share of its words that are direct speech, as quotation marks or dashes show it.",
        "prose",
        "share of speech",
        "{:.0%}",
        "less",
        "more",
    ),
    Measure(
        "Vocabulary",
        "Different words in each thousand.",
        "prose",
        "different words in 1,000",
        "{:.0f}",
        "narrower",
        "wider",
    ),
]


def _pace(book: booklens.Book) -> dict[str, Any]:
    ends = np.zeros(len(book.tokens))
    ends[book.sentence_bounds[1:] - 1] = 100 / book.tokens.is_word.mean()
    return {"pace": ends}


@cache
def _valences() -> dict[str, float]:
    """VADER's lexicon (Hutto and Gilbert, 2014): how pleasant each word is, from -4 to 4."""
    text = resources.files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8")
    rows = (line.split("\t", 2) for line in text.splitlines())
    return {word: float(valence) for word, valence, *_ in rows if word.isalpha()}


def _mood(book: booklens.Book) -> dict[str, Any]:
    if book.language != "en":
        return {}
    words, places = book.tokens.distinct
    valences = np.array([_valences().get(word, 0.0) for word in words])
    return {"mood": valences[places] * 100 / book.tokens.is_word.mean()}


_CHARTS = [
    Chart("Pace", "Sentences in every 100 words. Short sentences read fast.", _pace, "{:.1f}"),
    Chart(
        "Mood",
        "Pleasant words against unpleasant ones, in every 100. Above 0, the pleasant outweigh.",
        _mood,
        "{:+.1f}",
    ),
]


@booklens.hookimpl
def booklens_report_parts() -> list[booklens.ReportPart]:
    feeling = Aspect(
        "Words of feeling", "love, fear, joy and their like", _WORDS, list(_valences()), ["en"]
    )
    return [*_ASPECTS, feeling, *_MEASURES, *_CHARTS, booklens.WordCounts("unigram")]
