"""Checks every book's stored char5 against CountVectorizer's n-grams of the same cleaned text."""

import sys
from collections import Counter
from tempfile import TemporaryDirectory

from sklearn.feature_extraction.text import CountVectorizer

import booklens
from harness import parser_for

corpus = booklens.Corpus(parser_for(__doc__).parse_args().corpus)
ngrams_of = CountVectorizer(analyzer="char", ngram_range=(5, 5)).build_analyzer()
different, entries = [], 0
with TemporaryDirectory() as scratch:
    store = booklens.extract(corpus, "char5", store=scratch).store
    for record in corpus:
        theirs = booklens.Counts(Counter(ngrams_of(record.source.open().text)))
        ours = store.read(record.id)["char5"].feature
        entries += len(theirs.keys)
        if (ours.keys.tolist(), ours.counts.tolist()) != (
            theirs.keys.tolist(),
            theirs.counts.tolist(),
        ):
            different.append(record.id)
print(f"{len(corpus)} books, {entries:,} counts; books that differ: {different or 'none'}")
sys.exit(bool(different))
