"""Validating a corpus before any long job."""

from pathlib import Path

from booklens.api.arguments import CorpusLike, corpus_and_store
from booklens.inspection.checkup import Checkup, check_corpus


def check(corpus: CorpusLike = ".", *, store: str | Path | None = None) -> Checkup:
    """Read every book, cover and stored value once, and change nothing."""
    return check_corpus(*corpus_and_store(corpus, store))
