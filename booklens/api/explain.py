"""A page on what a model attends to."""

from pathlib import Path

from booklens.api.arguments import CorpusLike, corpus_and_store
from booklens.api.destinations import outputs_for
from booklens.loading.pool import Pool
from booklens.model.model import Model
from booklens.model.saving import model_of
from booklens.model.seen_books import books_for
from booklens.pages.explanation.page import claim_explanation, write_explanation
from booklens.progress import bar


def explain(
    model: Model | str | Path,
    corpus: CorpusLike = ".",
    *,
    out: str | Path = "explanation.html",
    store: str | Path | None = None,
    force: bool = False,
) -> list[Path]:
    """Write one self-contained page about a model on a corpus. Gives the files of its plots."""
    model = model_of(model)
    corpus, found = corpus_and_store(corpus, store)
    outputs = outputs_for(corpus, found, force, model.name)
    claim_explanation(outputs, Path(out))
    books = books_for(model, Pool.of((corpus, found)))
    with bar("Explaining"), outputs.writing() as draft:
        return write_explanation(model, books, Path(out), draft)
