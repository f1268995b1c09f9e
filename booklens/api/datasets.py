"""Known data sets."""

from pathlib import Path

from booklens.corpus.corpus import Corpus
from booklens.corpus.goodreads import get_goodreads
from booklens.errors import unknown

_DATASETS = {"goodreads": get_goodreads}


def get_dataset(name: str, folder: str | Path, origin: str | Path | None = None) -> Corpus:
    """Lay a data set out as a corpus: from its publisher, or from an archive, folder or URL."""
    if name not in _DATASETS:
        raise unknown("data set", name, _DATASETS)
    _DATASETS[name](Path(folder), str(origin) if origin else None)
    return Corpus(folder)
