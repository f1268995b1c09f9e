"""Counting n-grams by their hashes.

An n-gram is a run of symbols: characters' code points, or tokens' keys. Its key is a fixed 64-bit
hash, so counting is a sort of integers and no string is made until a feature name is needed.
Among ten million distinct n-grams, the chance that any two share a key is about 3 in a million.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from booklens.compiled import compiled

Keys = NDArray[np.uint64]

SEED = np.uint64(0x243F6A8885A308D3)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def code_points(text: str) -> NDArray[np.uint32]:
    """The Unicode code point of each character, as symbols for `ngram_keys`."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def keys_of(strings: Iterable[str]) -> Keys:
    """Each string's 64-bit hash, which is also its key as a character n-gram or as a token."""
    strings = list(strings)
    lengths = np.fromiter(map(len, strings), np.int64, len(strings))
    ends = np.cumsum(lengths)
    return _span_keys(code_points("".join(strings)), ends - lengths, ends)


def ngram_keys(symbols: NDArray[Any], offsets: Sequence[int]) -> Keys:
    """The n-gram key at each position. `offsets` (0, 1) gives bigrams, and (0, 2) skip-grams."""
    keys = np.full(max(len(symbols) - offsets[-1], 0), SEED)
    for offset in offsets:
        _hash_step_all(keys, symbols[offset:])
    return keys


@compiled
def hash_step(key: np.uint64, symbol: np.uint64) -> np.uint64:
    mixed = (key ^ symbol) * _MULTIPLIER
    return mixed ^ (mixed >> _HALF)


@compiled
def _hash_step_all(keys: Keys, symbols: NDArray[Any]) -> None:
    for at in range(len(keys)):
        keys[at] = hash_step(keys[at], np.uint64(symbols[at]))


@compiled
def _span_keys(symbols: NDArray[Any], starts: NDArray[np.int64], ends: NDArray[np.int64]) -> Keys:
    keys = np.empty(len(starts), np.uint64)
    for span in range(len(starts)):
        key = SEED
        for symbol in symbols[starts[span] : ends[span]]:
            key = hash_step(key, np.uint64(symbol))
        keys[span] = key
    return keys


def count_keys(keys: Keys) -> tuple[Keys, NDArray[np.int64]]:
    """The distinct keys in ascending order, and how often each occurs."""
    return _run_lengths(np.sort(keys))


@compiled
def _run_lengths(ordered: Keys) -> tuple[Keys, NDArray[np.int64]]:
    # Run-length encoding, branch-free because repeats are unpredictable.
    ends = np.zeros(len(ordered) + 1, np.int64)
    runs = 0
    for at in range(len(ordered)):
        runs += at == 0 or ordered[at] != ordered[at - 1]
        ends[runs] = at + 1
    keys, counts = np.empty(runs, np.uint64), np.empty(runs, np.int64)
    for run in range(runs):
        keys[run], counts[run] = ordered[ends[run]], ends[run + 1] - ends[run]
    return keys, counts


class Vocabulary:
    """A fast lookup table over distinct keys in ascending order."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        # Keys are uniform hashes, so their leading bits serve as a bucket index. With few keys,
        # most out-of-vocabulary keys hit an empty bucket and need no comparison.
        bits = max(len(keys).bit_length(), 12)
        self._shift = np.uint64(64 - bits)
        prefixes = np.bincount((keys >> self._shift).astype(np.int64), minlength=1 << bits)
        self._bucket_starts = np.append(0, np.cumsum(prefixes)).astype(np.int32)

    def positions(self, keys: Keys) -> NDArray[np.int32]:
        """Each key's index in the vocabulary, or -1 if it is not there."""
        return _look_up(self.keys, self._bucket_starts, self._shift, keys)

    def positions_of_words(self, words: Iterable[str]) -> NDArray[np.int32]:
        """Each word's index or -1, whether it was counted as a string or as a token unigram."""
        keys = keys_of(words)
        return np.maximum(self.positions(keys), self.positions(ngram_keys(keys, (0,))))


@compiled
def _look_up(
    known: Keys, bucket_starts: NDArray[np.int32], shift: np.uint64, keys: Keys
) -> NDArray[np.int32]:
    positions = np.full(len(keys), -1, np.int32)
    for at in range(len(keys)):
        prefix = np.int64(keys[at] >> shift)
        for place in range(bucket_starts[prefix], bucket_starts[prefix + 1]):
            if known[place] == keys[at]:
                positions[at] = place
                break
    return positions
