"""Time `frequent-words`, `lexicon` and the word options, in CPU seconds on one core.

Both sides get the cleaned text of the same evenly spaced books, and tokenise it themselves.
Compilation and the reading of the lexicon are left out. The lexicon is VADER's.
"""

import re
import time
from collections import Counter
from collections.abc import Callable
from importlib import resources
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.preprocessing import StandardScaler

import booklens
from booklens.arrays import evenly_spaced
from booklens.plugin.registry import registry
from booklens_builtin.frequent_words import WordRates
from harness import machine, parser_for

LEXICON = Path(str(resources.files("vaderSentiment") / "vader_lexicon.txt"))


def seconds(work: Callable[[list[booklens.Book]], object], texts: list[str]) -> float:
    """The least of three runs, on books that are cleaned and not yet tokenised."""
    times = []
    for _ in range(3):
        books = [book for book in map(booklens.Book, texts) if book.text]
        started = time.process_time()
        work(books)
        times.append(time.process_time() - started)
    return min(times)


def extracting(name: str, **options: object) -> Callable[[list[booklens.Book]], list]:
    modality = registry().modalities[name].configured(options)
    return lambda books: list(map(modality.extract, books))


def frequent_words(books: list[booklens.Book]) -> None:
    WordRates().fit_transform(extracting("frequent-words")(books), None, 0)


def plain_frequent_words(books: list[booklens.Book]) -> None:
    counts = CountVectorizer(max_features=1000).fit_transform(b.text for b in books).toarray()
    StandardScaler().fit_transform(np.sqrt(counts / counts.sum(1, keepdims=True)))


def plain_lexicon() -> Callable[[list[booklens.Book]], list]:
    rows = (line.split("\t") for line in LEXICON.read_text("utf-8").splitlines())
    weights = {word: float(weight) for word, weight, *_ in rows}

    def rate(book: booklens.Book) -> float:
        counts = Counter(re.findall(r"\w+", book.text.lower()))
        return sum(weights.get(word, 0) * n for word, n in counts.items()) / counts.total()

    return lambda books: list(map(rate, books))


def plain_unigram(**options: object) -> Callable[[list[booklens.Book]], object]:
    return lambda books: CountVectorizer(**options).fit_transform(book.text for book in books)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--books", type=int, default=40)
    given = parser.parse_args()
    records = [each for each in booklens.Corpus(given.corpus) if not each.is_test]
    texts = [records[at].source.open().text for at in evenly_spaced(len(records), given.books)]
    every = {"unify_spelling": True, "mask_names": True, "drop": ENGLISH_STOP_WORDS}
    cases = {
        "frequent-words": (frequent_words, plain_frequent_words),
        "lexicon": (extracting("lexicon", file=LEXICON), plain_lexicon()),
        "unigram": (extracting("unigram"), plain_unigram()),
        "unify_spelling": (extracting("unigram", unify_spelling=True), None),
        "mask_names": (extracting("unigram", mask_names=True), None),
        "drop": (extracting("unigram", drop=every["drop"]), plain_unigram(stop_words="english")),
        "all three": (extracting("unigram", **every), None),
    }
    print(f"{machine()}; {len(texts)} books, {sum(map(len, texts)) / 1e6:.1f} million characters")
    for name, (ours, plain) in cases.items():
        beside = f"{seconds(plain, texts):.3f}" if plain else "-"
        print(f"{name:16}{seconds(ours, texts):.3f}  {beside}")


if __name__ == "__main__":
    main()
