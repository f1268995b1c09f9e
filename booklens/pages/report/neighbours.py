"""The nearest training books."""

import numpy as np

from booklens.model.model import EncodedBatch, Model
from booklens.model.statistics import IndexedBook

_SHOWN = 5


def nearest_books(model: Model, batch: EncodedBatch) -> list[IndexedBook]:
    """By cosine similarity: well-known ones if the corpus tells them, and one an author."""
    if model.profile is None or batch.coordinates is None:
        return []
    books, (cosines,) = model.profile.books, model.profile.pca_index.similarity(batch.coordinates)
    has_fame = any(book.is_well_known for book in books)
    nearest: dict[str, IndexedBook] = {}
    for at in np.argsort(-cosines):
        if cosines[at] > 0 and (books[at].is_well_known or not has_fame):
            nearest.setdefault(books[at].author or books[at].title, books[at])
    return list(nearest.values())[:_SHOWN]
