"""Book2Vec: a paragraph vector (Le and Mikolov, 2014) for the whole book."""

from collections.abc import Sequence

import numpy as np

import booklens
from booklens_builtin.embeddings.training import Architecture, Sampler, train
from booklens_builtin.embeddings.words import dimension_names

ARCHITECTURES = {
    "dbow": ("distributed bag of words", Architecture(window=0, sample=1e-4)),
    "dmm": ("distributed memory, context averaged", Architecture(window=5, sample=1e-4)),
    "dmc": (
        "distributed memory, context concatenated",
        Architecture(window=2, sample=1e-4, concatenates=True),
    ),
}


class _Doc2VecOptions:
    dimensions = booklens.Option(100, "Length of a book's vector", least=1)
    epochs = booklens.Option(5, "Passes over the text, in fitting and for each book", least=1)
    min_count = booklens.Option(5, "Rarer words are passed over", least=1)


class DocumentModel(_Doc2VecOptions, booklens.CorpusFit):
    """The word embeddings. Training books' vectors are discarded, and inferred in `extract`."""

    def __init__(self, variant: str, **options: object) -> None:
        self.name = f"book2vec-{variant}"
        self._architecture = ARCHITECTURES[variant][1]
        super().__init__(**options)

    def fit(self, books: Sequence[booklens.Book]) -> booklens.State:
        settings = self.dimensions, self.epochs, self.min_count
        keys, counts, weights = train(self._architecture, books, *settings)
        return {
            "keys": keys,
            "counts": counts,
            "context": weights.context.astype(np.float16) if self._architecture.window else None,
            "output": weights.output.astype(np.float16),
        }


class Book2Vec(_Doc2VecOptions, booklens.Modality):
    """Every book's vector is inferred, so that training books and new ones are treated alike."""

    citation = booklens.PAPER_2017 + (
        " Le and Mikolov (ICML 2014), Distributed Representations of Sentences and Documents."
    )
    reads = ("text",)

    def __init__(self, variant: str) -> None:
        self.name = f"book2vec-{variant}"
        self.__doc__ = f"Book2Vec: {ARCHITECTURES[variant][0]}."
        self._variant = variant

    def corpus_fit(self) -> DocumentModel:
        return DocumentModel(self._variant, **self.options)

    def setup(self, device: str) -> None:
        architecture, fitted = ARCHITECTURES[self._variant][1], self.fitted
        self._sampler = Sampler(architecture, fitted["keys"], fitted["counts"])
        context = fitted["context"] if architecture.window else np.empty((0, self.dimensions))
        self._weights = context.astype(np.float32), fitted["output"].astype(np.float32)

    def extract(self, book: booklens.Book) -> booklens.Vector | None:
        vector = self._sampler.infer(book, *self._weights, self.epochs)
        return booklens.Vector(vector, dimension_names(self.dimensions)) if vector.any() else None
