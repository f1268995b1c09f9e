"""A book as a sequence of chunks, each with the mean and the spread of its sentences' emotions."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

import booklens
from booklens_emotion_flow.lexicon import EMOTIONS, read_lexicon, resource_for
from booklens_emotion_flow.model import CITATION, FlowEncoder

_NAMES = [f"{emotion}, {figure}" for figure in ("mean", "spread") for emotion in EMOTIONS]
_CHARTED = ("joy", "fear", "sadness", "anger")


def _emotions(book: booklens.Book, resource: booklens.Resource) -> NDArray[np.bool_]:
    """A matrix of tokens by categories: whether the token is in the category."""
    (words, places), lexicon = book.tokens.distinct, read_lexicon(resource)
    known = [at for at, word in enumerate(words) if word in lexicon]
    table = np.zeros((len(words), len(EMOTIONS)), bool)
    table[known] = np.reshape([lexicon[words[at]] for at in known], (-1, len(EMOTIONS)))
    return table[places]


class EmotionFlow(booklens.Modality):
    """NRC's ten categories through the book: their mean and spread by sentence, in 50 chunks."""

    name = "emotion-flow"
    revision = 1
    reads = ("text",)
    languages = ("en",)
    citation = (
        f"{CITATION} Mohammad and Turney (2013), Crowdsourcing a Word-Emotion Association Lexicon."
    )
    chunks = booklens.Option(50, "Steps, each of as many sentences", least=1)
    lexicon = booklens.Option(
        "", "NRC's word-level file; else $NRC_EMOLEX, else NRCLex", is_path=True
    )

    def resources(self) -> list[booklens.Resource]:
        return [resource_for(self.lexicon)]

    def encoder(self) -> booklens.Encoder:
        return FlowEncoder()

    def extract(self, book: booklens.Book) -> booklens.Sequence | None:
        if not book.tokens.is_word.any():
            return None
        tokens = book.shared(_emotions, *self.resources())
        sentences = np.add.reduceat(tokens, book.sentence_bounds[:-1], dtype=np.float32)
        edges = np.arange(self.chunks + 1) * len(sentences) // self.chunks
        # With fewer sentences than chunks, a sentence fills several.
        chunks = [sentences[low : max(high, low + 1)] for low, high in pairwise(edges)]
        return booklens.Sequence([np.append(each.mean(0), each.std(0)) for each in chunks], _NAMES)


def chart_lines(book: booklens.Book) -> dict[str, NDArray[np.float64]]:
    if not EmotionFlow().holds_for(book):
        return {}
    tokens, words = book.shared(_emotions, resource_for("")), book.tokens.is_word.mean()
    return {name: tokens[:, EMOTIONS.index(name)] * 1000 / words for name in _CHARTED}
