"""Candidates for the default set, cross-validated by author on three corpora.

    python benchmarks/default_set.py goodreads classics stories

The benchmark's test books take no part. docs/results.md describes the other two corpora.
"""

import sys

import booklens

OUTCOMES = [
    ("auc", {}),
    ("spearman", {"target": "rating", "threshold": "none", "all_books": True}),
    ("spearman", {"target": "standing", "all_books": True}),
]
CANDIDATES = [
    "unigram,frequent-words,prose",
    "unigram,prose",
    "unigram,bigram,prose",
    "plain=unigram,frequent-words,prose",
]
PLAIN = {"plain.unify_spelling": True, "plain.mask_names": True}

if __name__ == "__main__":
    columns = []
    for corpus, (metric, outcome) in zip(sys.argv[1:], OUTCOMES, strict=True):
        booklens.extract(corpus, ",".join(CANDIDATES), options=PLAIN).check()
        results = [
            booklens.evaluate(corpus, plugins=plugins, repeats=3, seed=2, **outcome)[0]
            for plugins in CANDIDATES
        ]
        best = results[0].baselines[results[0].gain(metric)[0]]
        columns.append([*(result.scores[metric] for result in results), best[metric]])
    for name, row in zip([*CANDIDATES, "best baseline"], zip(*columns, strict=True), strict=True):
        print(f"| {name} | {' | '.join(map(str, row))} |")
