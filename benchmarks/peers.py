"""The usual ways to do the same work, on every core that the library can use.

`peers.py PEER FOLDER` imports the library, runs it on a folder's books, and prints the seconds
that the run took. The result stays in memory.
"""

import csv
import importlib
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

CORES = os.cpu_count() or 1
Row = dict[str, str]


def texts_of(rows: list[Row]) -> Iterable[str]:
    return (Path(row["path"]).read_text("utf-8", errors="replace") for row in rows)


def on_all_cores(work: Callable[[list[Row]], object], rows: list[Row]) -> object:
    if len(rows) == 1:
        return work(rows)
    from joblib import Parallel, delayed

    return Parallel(CORES)(delayed(work)(rows[at :: 4 * CORES]) for at in range(4 * CORES))


def counted(analyzer: str, length: int, rows: list[Row]) -> object:
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(analyzer=analyzer, ngram_range=(length, length)).fit_transform(
        texts_of(rows)
    )


def hashed(analyzer: str, length: int, rows: list[Row]) -> object:
    from sklearn.feature_extraction.text import HashingVectorizer

    return HashingVectorizer(analyzer=analyzer, ngram_range=(length, length), norm=None).transform(
        texts_of(rows)
    )


def skipped(length: int, rows: list[Row]) -> object:
    from nltk import skipgrams, wordpunct_tokenize

    return [
        len(Counter(skipgrams(wordpunct_tokenize(text.lower()), length, 2)))
        for text in texts_of(rows)
    ]


def by_textstat(names: str, rows: list[Row]) -> object:
    import textstat

    return [[getattr(textstat, name)(text) for name in names.split()] for text in texts_of(rows)]


def described(component: str, rows: list[Row]) -> object:
    import spacy
    import textdescriptives

    pipeline = spacy.blank("en")
    pipeline.max_length = 10**8
    pipeline.add_pipe("sentencizer")
    pipeline.add_pipe(f"textdescriptives/{component}")
    return [
        textdescriptives.extract_dict(doc, include_text=False)
        for doc in pipeline.pipe(texts_of(rows), batch_size=1)
    ]


def _pieces(rows: list[Row]) -> list[list[list[str]]]:
    """gensim drops what follows a document's first 10,000 tokens."""
    from gensim.utils import simple_preprocess

    books = (list(map(sys.intern, simple_preprocess(text))) for text in texts_of(rows))
    return [[words[at : at + 10_000] for at in range(0, len(words), 10_000)] for words in books]


def word2vec(rows: list[Row]) -> object:
    from gensim.models import Word2Vec

    books = _pieces(rows)
    training = [
        piece
        for row, book in zip(rows, books, strict=True)
        if row["split"] != "test"
        for piece in book
    ]
    vectors = Word2Vec(training, epochs=3, workers=CORES).wv
    return [
        vectors.get_mean_vector([w for piece in book for w in piece], pre_normalize=False)
        for book in books
    ]


def doc2vec(settings: dict[str, int], rows: list[Row]) -> object:
    from concurrent.futures import ThreadPoolExecutor

    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    books = _pieces(rows)
    training = [
        TaggedDocument(piece, [at])
        for at, book in enumerate(books)
        if rows[at]["split"] != "test"
        for piece in book
    ]
    model = Doc2Vec(training, epochs=5, sample=1e-4, workers=CORES, **settings)
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(lambda book: sum(map(model.infer_vector, book)), books))


def recipe(rows: list[Row]) -> object:
    """Character 5-gram TF-IDF, LinearSVC, and the 2017 paper's grid."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.model_selection import GridSearchCV
    from sklearn.svm import LinearSVC

    train, test = (
        [row for row in rows if (row["split"] == "test") == side] for side in (False, True)
    )
    liked, truth = ([float(row["rating"]) >= 3.5 for row in part] for part in (train, test))
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(5, 5), min_df=3, sublinear_tf=True)
    grid = {"C": [10.0**power for power in range(-4, 5)], "class_weight": ["balanced", None]}
    search = GridSearchCV(LinearSVC(), grid, scoring="f1_weighted", cv=3, n_jobs=CORES)
    search.fit(vectorizer.fit_transform(texts_of(train)), liked)
    return search.score(vectorizer.transform(texts_of(test)), truth)


def _shared(work: Callable, *arguments: object) -> Callable:
    return partial(on_all_cores, partial(work, *arguments))


_NGRAMS = {
    **{f"char{length}": ("char", length) for length in (3, 4, 5)},
    **{name: ("word", length) for length, name in enumerate(("unigram", "bigram", "trigram"), 1)},
}
_INDICES = (
    "gunning_fog flesch_reading_ease flesch_kincaid_grade rix lix smog_index "
    "automated_readability_index"
)
_TEXT = "sklearn.feature_extraction.text"
# By our row and the peer's name: the module to import before the clock starts, and the work.
PEERS = {
    **{(name, "CountVectorizer"): (_TEXT, partial(counted, *n)) for name, n in _NGRAMS.items()},
    **{(name, "HashingVectorizer"): (_TEXT, _shared(hashed, *n)) for name, n in _NGRAMS.items()},
    ("skip-bigram", "nltk"): ("nltk", _shared(skipped, 2)),
    ("skip-trigram", "nltk"): ("nltk", _shared(skipped, 3)),
    # No library types n-grams. Counting them untyped is less work.
    ("typed-ngrams", "HashingVectorizer, untyped"): (_TEXT, _shared(hashed, "char", 3)),
    ("readability", "textstat"): ("textstat", _shared(by_textstat, _INDICES)),
    ("readability", "TextDescriptives"): ("textdescriptives", _shared(described, "readability")),
    ("density", "TextDescriptives"): ("textdescriptives", _shared(described, "descriptive_stats")),
    ("prose", "textstat, reading ease only"): (
        "textstat",
        _shared(by_textstat, "flesch_reading_ease"),
    ),
    ("word2vec", "gensim"): ("gensim", word2vec),
    ("book2vec-dbow", "gensim"): ("gensim", partial(doc2vec, {"dm": 0})),
    ("book2vec-dmm", "gensim"): ("gensim", partial(doc2vec, {"dm": 1, "dm_mean": 1})),
    ("book2vec-dmc", "gensim"): (
        "gensim",
        partial(doc2vec, {"dm": 1, "dm_concat": 1, "window": 2}),
    ),
    ("extract, then fuse", "TF-IDF, LinearSVC and the grid"): (_TEXT, recipe),
}

if __name__ == "__main__":
    module, work = PEERS[sys.argv[1], sys.argv[2]]
    importlib.import_module(module)
    with Path(sys.argv[3], "books.csv").open(encoding="utf-8") as file:
        books = [
            row | {"path": str(Path(sys.argv[3], row["path"]))} for row in csv.DictReader(file)
        ]
    started = time.perf_counter()
    work(books)
    print(time.perf_counter() - started)
