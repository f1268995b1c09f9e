"""Representations learned from the corpus's own text."""

import booklens
from booklens_builtin.embeddings.documents import ARCHITECTURES, Book2Vec
from booklens_builtin.embeddings.words import MeanWordVector, SentenceVectors


@booklens.hookimpl
def booklens_modalities() -> list[booklens.Modality]:
    return [MeanWordVector(), SentenceVectors(), *map(Book2Vec, ARCHITECTURES)]
