"""The usual ways to do each modality's work. `python peers.py NAME CORPUS` runs one."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path


def raw_texts(corpus: Path) -> Iterator[str]:
    for path in sorted(corpus.glob("books/*.txt")):
        yield path.read_text("utf-8", errors="replace")


def vectorizer(**options: object) -> Callable[[Path], object]:
    def run(corpus: Path) -> object:
        from sklearn.feature_extraction.text import CountVectorizer

        return CountVectorizer(**options).fit_transform(raw_texts(corpus))

    return run


PEERS = {
    "char5": ("CountVectorizer", vectorizer(analyzer="char", ngram_range=(5, 5))),
}

if __name__ == "__main__":
    PEERS[sys.argv[1]][1](Path(sys.argv[2]))
