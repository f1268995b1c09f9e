"""The usual ways to do each modality's work. `peers.py NAME LIST` runs one on listed files."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

Peer = Callable[[Iterable[str]], object]


def vectorizer(length: int, analyzer: str) -> tuple[str, Peer]:
    def run(texts: Iterable[str]) -> object:
        from sklearn.feature_extraction.text import CountVectorizer

        return CountVectorizer(analyzer=analyzer, ngram_range=(length, length)).fit_transform(texts)

    return "CountVectorizer", run


def skip_grams(length: int) -> tuple[str, Peer]:
    def run(texts: Iterable[str]) -> object:
        from nltk import skipgrams, wordpunct_tokenize

        return [
            len(Counter(skipgrams(wordpunct_tokenize(text.lower()), length, 2))) for text in texts
        ]

    return "nltk", run


def readability(texts: Iterable[str]) -> object:
    import textstat

    names = "gunning_fog flesch_reading_ease flesch_kincaid_grade rix lix smog_index"
    indices = [getattr(textstat, name) for name in (*names.split(), "automated_readability_index")]
    return [[index(text) for index in indices] for text in texts]


PEERS = {
    **{f"char{length}": vectorizer(length, "char") for length in (3, 4, 5)},
    **{name: vectorizer(n, "word") for n, name in enumerate(("unigram", "bigram", "trigram"), 1)},
    "skip-bigram": skip_grams(2),
    "skip-trigram": skip_grams(3),
    # No library types n-grams. Counting them untyped is less work, so the ratio is a lower bound.
    "typed-ngrams": vectorizer(3, "char"),
    "readability": ("textstat", readability),
}

if __name__ == "__main__":
    paths = Path(sys.argv[2]).read_text("utf-8").splitlines()
    PEERS[sys.argv[1]][1](Path(path).read_text("utf-8", errors="replace") for path in paths)
