"""Book2Vec: a paragraph vector (Le and Mikolov, 2014) for the whole book."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import booklens
from booklens_builtin.embeddings.feeding import Pieces, dimension_names, frequencies, pieces_of

ARCHITECTURES: dict[str, tuple[str, dict[str, int]]] = {
    "dbow": ("distributed bag of words", {"dm": 0}),
    "dmm": ("distributed memory, context averaged", {"dm": 1, "dm_mean": 1, "window": 5}),
    "dmc": ("distributed memory, context concatenated", {"dm": 1, "dm_concat": 1, "window": 2}),
}
_SUBSAMPLING = 1e-4


class _Doc2VecOptions:
    dimensions = booklens.Option(100, "Length of a book's vector", least=1)
    epochs = booklens.Option(5, "Passes over the text, in fitting and for each book", least=1)
    min_count = booklens.Option(5, "Rarer words are passed over", least=1)


class DocumentModel(_Doc2VecOptions, booklens.CorpusFit):
    """The word weights of a Doc2Vec. The books' own vectors are dropped and inferred afresh."""

    def __init__(self, architecture: str, **options: object) -> None:
        self.name = f"book2vec-{architecture}"
        self._settings = ARCHITECTURES[architecture][1]
        super().__init__(**options)

    def blank(self, counts: dict[int, int], books: int) -> tuple[Any, list[int]]:
        """An untrained model, and the row in it of each word of `counts`."""
        from gensim.models import Doc2Vec

        fixed = {"min_count": 1, "sample": _SUBSAMPLING, "workers": 1, "seed": 0}
        model = Doc2Vec(vector_size=self.dimensions, **fixed, **self._settings)
        model.dv.index_to_key = list(range(books))
        model.build_vocab_from_freq(counts)
        return model, [model.wv.key_to_index[key] for key in counts]

    def fit(self, books: Sequence[booklens.Book]) -> booklens.State:
        from gensim.models.doc2vec import TaggedDocument

        counts = frequencies(books, self.min_count)
        model, rows = self.blank(counts, len(books))
        pieces = Pieces(books, lambda tokens, book: TaggedDocument(tokens, [book]))
        model.train(pieces, total_words=sum(counts.values()), epochs=self.epochs)
        return {
            "keys": np.array(list(counts), np.uint64),
            "counts": np.array(list(counts.values())),
            "context": model.wv.vectors[rows].astype(np.float16) if model.dm else None,
            "output": model.syn1neg[rows].astype(np.float16),
        }


class Book2Vec(_Doc2VecOptions, booklens.Modality):
    """Every book's vector is inferred, so that training books and new ones are treated alike."""

    citation = booklens.PAPER_2017 + (
        " Le and Mikolov (ICML 2014), Distributed Representations of Sentences and Documents."
    )
    reads = ("text",)

    def __init__(self, architecture: str) -> None:
        self.name = f"book2vec-{architecture}"
        self.__doc__ = f"Book2Vec: {ARCHITECTURES[architecture][0]}."
        self._architecture = architecture

    def corpus_fit(self) -> DocumentModel:
        return DocumentModel(self._architecture, **self.options)

    def setup(self, device: str) -> None:
        counts = dict(
            zip(self.fitted["keys"].tolist(), self.fitted["counts"].tolist(), strict=True)
        )
        self._model, rows = self.corpus_fit().blank(counts, 1)
        self._model.syn1neg[rows] = self.fitted["output"]
        if self._model.dm:
            self._model.wv.vectors[rows] = self.fitted["context"]

    def extract(self, book: booklens.Book) -> booklens.Vector | None:
        """gensim's `infer_vector`, but over the whole book, and the same in any order of calls."""
        from gensim.models import doc2vec

        model, random = self._model, np.random.default_rng(0)
        model.random.seed(0)
        vector = np.zeros((1, self.dimensions), np.float32)
        # Left to make these arrays itself, gensim frees them while it still writes to them.
        arrays = {
            "work": np.zeros(model.layer1_size, np.float32),
            "doctags_lockf": np.ones(1, np.float32),
        }
        learn = doc2vec.train_document_dbow
        if model.dm:
            learn = (
                doc2vec.train_document_dm_concat if model.dm_concat else doc2vec.train_document_dm
            )
            arrays["neu1"] = np.zeros_like(arrays["work"])
        frozen = {"learn_words": False, "learn_hidden": False, **arrays}
        pieces = pieces_of(book)
        order = np.concatenate([random.permutation(len(pieces)) for _ in range(self.epochs)])
        for at, rate in zip(
            order, np.linspace(model.alpha, model.min_alpha, len(order)), strict=True
        ):
            learn(model, pieces[at].tolist(), [0], rate, doctag_vectors=vector, **frozen)
        return (
            booklens.Vector(vector[0], dimension_names(self.dimensions)) if vector.any() else None
        )
