"""Rates of part-of-speech tags and of pairs of them, from spaCy."""

import re
from itertools import product

import numpy as np

import booklens
from booklens_builtin.style import RootStandardise

TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
_NAMES = [*TAGS, *map(" ".join, product(TAGS, repeat=2))]
_INDEX = {tag: at for at, tag in enumerate(TAGS)}
_NORWEGIAN = {"nb": "no"}  # spaCy's code for Bokmål, and `Book.language`'s


class PartsOfSpeech(booklens.Modality):
    """The rates of the 17 universal part-of-speech tags and their pairs, in sampled sentences."""

    citation = (
        "Honnibal, Montani, Van Landeghem and Boyd (2020), spaCy: Industrial-strength Natural"
        " Language Processing in Python. Nivre et al. (LREC 2020), Universal Dependencies v2."
    )
    name = "pos"
    reads = ("text",)
    libraries = ("spacy",)
    sentences = booklens.Option(200, "Evenly spaced sentences to tag; 0 for all", least=0)
    model = booklens.Option("en_core_web_sm", "The spaCy pipeline, which decides the language")

    @property
    def _pipeline(self) -> booklens.SpacyModel:
        if not re.fullmatch(r"[a-z]{2}(_[a-z0-9]+)+", self.model):
            raise booklens.BooklensError(
                f"pos.model must be the name of a spaCy pipeline, such as de_core_news_sm, not "
                f"{self.model!r}. https://spacy.io/models lists them."
            )
        return booklens.SpacyModel(self.model)

    @property
    def languages(self) -> tuple[str, ...]:  # type: ignore[override]
        code = self._pipeline.name[:2]
        return () if code == "xx" else (_NORWEGIAN.get(code, code),)

    def resources(self) -> list[booklens.Resource]:
        return [self._pipeline]

    def encoder(self) -> booklens.Encoder:
        return RootStandardise()

    def extract(self, book: booklens.Book) -> booklens.Vector | None:
        singles, pairs = np.zeros(len(TAGS)), np.zeros((len(TAGS), len(TAGS)))
        docs = self._pipeline.parse(book, self.sentences, entities=False, lemmas=False)
        if docs and not any(doc.has_annotation("POS") for doc in docs):
            raise booklens.PluginError(f"{self._pipeline} gives no parts of speech.")
        for doc in docs:
            tags = np.array([_INDEX[token.pos_] for token in doc if token.pos_ in _INDEX], int)
            np.add.at(singles, tags, 1)
            np.add.at(pairs, (tags[:-1], tags[1:]), 1)
        if not singles.any():
            return None
        rates = np.append(singles / singles.sum(), pairs / (pairs.sum() or np.nan))
        return booklens.Vector(rates, _NAMES)


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [PartsOfSpeech()]
