"""Our folds beside scikit-learn's: time, how even they are, and how much repeats differ."""

import time
import warnings

import numpy as np
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from booklens.splits.folds import grouped_folds, stratified_folds

FOLDS, STRATA, REPEATS = 5, 16, 3


def theirs(splitter: type, strata: np.ndarray, groups: np.ndarray | None, seed: int) -> np.ndarray:
    folds = np.empty(len(strata), int)
    parts = splitter(FOLDS, shuffle=True, random_state=seed).split(strata, strata, groups)
    for fold, (_, held) in enumerate(parts):
        folds[held] = fold
    return folds


def drawn(name: str, strata: np.ndarray, groups: np.ndarray, seed: int) -> np.ndarray:
    random = np.random.default_rng(seed)
    return {
        "grouped_folds": lambda: grouped_folds(strata, groups, FOLDS, random),
        "StratifiedGroupKFold": lambda: theirs(StratifiedGroupKFold, strata, groups, seed),
        "stratified_folds": lambda: stratified_folds(strata, FOLDS, random),
        "StratifiedKFold": lambda: theirs(StratifiedKFold, strata, None, seed),
    }[name]()


warnings.simplefilter("ignore")
print(
    "| books | folds by | ms | largest / smallest fold | likeness of repeats |\n" + "|---" * 5 + "|"
)
for books in (12, 700, 50_000):
    random = np.random.default_rng(0)
    strata = random.integers(STRATA, size=books)
    groups = np.repeat(np.arange(books), random.zipf(2.2, books).clip(1, books // 20 + 1))[:books]
    for name in ("grouped_folds", "StratifiedGroupKFold", "stratified_folds", "StratifiedKFold"):
        started = time.process_time()
        try:
            repeats = [drawn(name, strata, groups, seed) for seed in range(REPEATS)]
        except ValueError:
            print(f"| {books:,} | `{name}` | refuses | | |")
            continue
        each = 1000 * (time.process_time() - started) / REPEATS
        evenness = max(np.bincount(f).max() / np.bincount(f).min() for f in repeats)
        likeness = adjusted_rand_score(*repeats[:2])
        print(f"| {books:,} | `{name}` | {each:.2f} | {evenness:.2f} | {likeness:.2f} |")
