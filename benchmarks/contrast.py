"""Does `contrast` find nothing where there is nothing, and what was planted? And how fast is it?

The corpus needs `unigram` in its store. Its texts are kept, and its outcome is replaced.
"""

import resource
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy

from booklens.api.arguments import pool_of
from booklens.arrays import Array, Floats
from booklens.contrasts.comparison import FEWEST_UNITS, Comparison, Effects, standard_ranks
from booklens.contrasts.confounders import confounders_of
from booklens.contrasts.features import rates, widespread_keys
from booklens.contrasts.run import ContrastSettings
from booklens.extraction.columns import taken
from booklens.loading.experiment import load_experiment
from booklens.plugin.features import Counts
from booklens.splits.groups import Grouping
from booklens.text.ngrams import Keys, Vocabulary
from harness import machine, parser_for

TOP = 30_000
AT_ONCE = 20
BANDS = {"101-1,000": (100, 1000), "1,001-5,000": (1000, 5000), "5,001-9,000": (5000, 9000)}
PLANTED = 50  # words in each band

parser = parser_for(__doc__)
parser.add_argument("--target")
parser.add_argument("--runs", type=int, default=100)
parser.add_argument("--kept", type=float, default=0.5, help="of a planted word, in one group")
parser.add_argument("--books", type=int, help="only time this many, repeated, out of core")
given = parser.parse_args()
select = ContrastSettings(None, False, TOP, 1).select
asked = {"plugins": "unigram", "target": given.target, "lazy": bool(given.books)}
books = load_experiment(pool_of(given.corpus, None), select, **asked).data
column, confounders = books.values["unigram"], confounders_of(books)
authors, random = books.links.groups(Grouping()), np.random.default_rng(0)
UNITS = {"authors": authors, "books": np.arange(len(books))}


def by_author(share: float) -> Floats:
    return (random.permutation(authors.max() + 1) < share * (authors.max() + 1))[authors] * 1.0


def by_length() -> Floats:
    noise = random.normal(0, 0.5, authors.max() + 1)[authors]
    return (standard_ranks(books.lengths) + noise > 0) * 1.0


NULLS = {
    "shuffled by book": lambda: random.permutation(books.observed.labels) * 1.0,
    "by author, half": lambda: by_author(0.5),
    "by author, a tenth": lambda: by_author(0.1),
    "a number by author": lambda: standard_ranks(random.normal(size=authors.max() + 1)[authors]),
    "mostly length": by_length,
}


def is_found(effects: Effects) -> Array:
    return scipy.stats.false_discovery_control(effects.p) < 0.05


def false_alarms(keys: Keys, draw: Callable[[], Floats], unit: str, runs: int) -> str:
    alarms = 0
    for start in range(0, runs, AT_ONCE):
        outcomes = {str(run): draw() for run in range(start, min(start + AT_ONCE, runs))}
        comparison = Comparison.of(outcomes, confounders, UNITS[unit], authors)
        alarms += sum(is_found(each).any() for each in comparison.of_counts(column, keys))
    return f"{alarms} of {runs}"


def thinned(counts: Counts, planted: Vocabulary) -> Counts:
    """Binomial thinning, which keeps a word as bursty as it really is."""
    new, is_planted = counts.counts.astype(np.int64), planted.positions(counts.keys) >= 0
    new[is_planted] = random.binomial(new[is_planted], given.kept)
    return Counts.of_arrays(counts.keys[new > 0], new[new > 0])


def planted_run(keys: Keys, commonest: Keys) -> tuple[float, ...]:
    """The share of the findings that are false, and of each band's planted words that are found."""
    bands = [random.choice(commonest[a:b], PLANTED, replace=False) for a, b in BANDS.values()]
    planted, group = Vocabulary(np.sort(np.concatenate(bands))), by_author(0.5)
    changed = [c if own else thinned(c, planted) for c, own in zip(column, group, strict=True)]
    (effects,) = Comparison.of({"": group}, confounders, authors).of_counts(changed, keys)
    found = keys[effects.columns[is_found(effects)]]
    false = np.count_nonzero(planted.positions(found) < 0) / max(len(found), 1)
    return false, *(np.isin(band, found).mean() for band in bands)


def plain_loop(table: Floats, outcome: Floats) -> None:
    """The usual way: a least-squares fit and a cluster-robust error for one word after another."""
    root = np.bincount(authors)[authors] ** -0.5
    design = np.column_stack([outcome, *confounders.values()]) * root[:, None]
    for values in table.T * root:
        solver = np.linalg.pinv(design)
        residuals = values - design @ (solver @ values)
        np.linalg.norm(np.bincount(authors, solver[0] * residuals))


def seconds_for(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def out_of_core(count: int) -> None:
    rows, copy = np.arange(count) % len(books), np.arange(count) // len(books)
    comparison = Comparison.of({"": by_author(0.5)}, confounders, authors).take(rows)
    units = authors[rows] + copy * (authors.max() + 1)
    many = taken(column, rows)
    keys = widespread_keys(many, FEWEST_UNITS, TOP)
    replace(comparison, units=units, authors=units).of_counts(many, keys)
    print(f"{count:,} books, {len(keys):,} words")


def main() -> None:
    keys = widespread_keys(column, FEWEST_UNITS, TOP)
    print(f"{len(books)} books by {authors.max() + 1} authors, {len(keys):,} words")
    table, outcome = rates(column, Vocabulary(keys)), by_author(0.5)
    ours = seconds_for(Comparison.of({"": outcome}, confounders, authors).of_counts, column, keys)
    plain = seconds_for(plain_loop, table[:, :1000].sqrt().toarray(), outcome) * len(keys) / 1000
    print(f"all the tests: {ours:.2f} s. A plain loop, scaled up from 1,000 words: {plain:.1f} s")
    for name, draw in NULLS.items():
        alarms = false_alarms(keys, draw, "authors", given.runs)
        if name in ("shuffled by book", "by author, half"):
            alarms += f"; --unit books {false_alarms(keys, draw, 'books', given.runs // 2)}"
        print(f"{name}: runs with a finding: {alarms}", flush=True)
    commonest = keys[np.argsort(-table.sum(0))]
    false, *power = np.mean([planted_run(keys, commonest) for _ in range(given.runs // 5)], 0)
    found = (f"ranks {band} {share:.0%}" for band, share in zip(BANDS, power, strict=True))
    print(f"planted: false discovery rate {false:.1%}; found: {', '.join(found)}")


print(machine(), flush=True)
if given.books:
    seconds = seconds_for(out_of_core, given.books)
    print(f"{seconds:.0f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")
else:
    main()
