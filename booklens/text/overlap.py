"""Near-duplicate detection: editions, excerpts, and stories in collections.

A text's sketch is a sample of its ten-word shingles, chosen by their hashes, so that two texts
sample the same ones (Broder, "On the resemblance and containment of documents", 1997).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from booklens.arrays import numbered
from booklens.text.book import Book
from booklens.text.ngrams import Keys, ngram_keys

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_LEAST_SHARE = 0.2  # of the shorter text

_SHINGLE_WORDS = 10
_MAX_KEY = 2**64 - 1
_SAMPLED_UP_TO = _MAX_KEY // 64
_FEWEST_KEYS = 128  # a short text is sampled more densely
_FEWEST_SHARED = 3
# A shingle with a higher document frequency may be boilerplate, and has a lower weight.
_MOST_TEXTS, _COMMON_WEIGHT = 32, 0.3


@dataclass(frozen=True)
class Sketch:
    """The hashes of a text's shingles that are at most `limit`, in ascending order."""

    keys: Keys
    limit: int

    @classmethod
    def of(cls, book: Book) -> Sketch:
        shingles = ngram_keys(book.tokens.keys[book.tokens.is_word], range(_SHINGLE_WORDS))
        sample = np.unique(shingles[shingles <= _SAMPLED_UP_TO])
        if len(sample) >= _FEWEST_KEYS:
            return cls(sample, _SAMPLED_UP_TO)
        return cls(np.unique(shingles), _MAX_KEY).cut(_FEWEST_KEYS)

    def cut(self, most: int) -> Sketch:
        """A sparser sketch of the same text."""
        if len(self.keys) <= most:
            return self
        return Sketch(self.keys[:most].copy(), int(self.keys[most - 1]))

    def size_up_to(self, limit: int) -> int:
        return int(np.searchsorted(self.keys, np.uint64(limit), "right"))


def overlapping(sketches: Sequence[Sketch]) -> list[tuple[int, int, float]]:
    """Index pairs of overlapping texts, with the containment of the shorter in the longer."""
    pairs = []
    shared = _shared_shingles(sketches).tocoo()
    likely = shared.data >= _FEWEST_SHARED
    columns = (each[likely].tolist() for each in (*shared.coords, shared.data))
    for a, b, count in zip(*columns, strict=True):
        limit = min(sketches[a].limit, sketches[b].limit)
        shorter = max(min(sketches[a].size_up_to(limit), sketches[b].size_up_to(limit)), 1)
        if count >= _LEAST_SHARE * shorter:
            both = np.intersect1d(sketches[a].keys, sketches[b].keys, assume_unique=True)
            pairs.append((a, b, len(both) / shorter))
    return sorted(pairs)


def sharing_text(sketches: Sequence[Sketch], others: Sequence[Sketch]) -> dict[int, int]:
    """The texts that overlap one of the `others`, each with the one that it overlaps most."""
    # The others go first, so that a shingle in very many texts is paired with one of them.
    pairs, count = overlapping([*others, *sketches]), len(others)
    return {b - count: a for a, b, _ in sorted(pairs, key=lambda pair: pair[2]) if a < count <= b}


def _shared_shingles(sketches: Sequence[Sketch]) -> csr_array:
    """An upper-triangular matrix of texts by texts: the sampled shingles that both have."""
    from scipy import sparse

    shingles, texts = _repeated_shingles(sketches)
    frequency = np.bincount(shingles)
    is_rare, shape = frequency[shingles] <= _MOST_TEXTS, (len(sketches), len(sketches))
    places = texts[is_rare], shingles[is_rare]
    rare = sparse.csr_array((np.ones(len(places[0])), places), (len(sketches), len(frequency)))
    # To avoid quadratic work, texts with a common shingle are paired only with the first one.
    firsts = texts[np.cumsum(frequency) - frequency][shingles[~is_rare]]
    weights = np.full(len(firsts), _COMMON_WEIGHT)
    common = sparse.csr_array((weights, (firsts, texts[~is_rare])), shape)
    return sparse.triu(rare @ rare.T + common, 1, "csr")


def _repeated_shingles(sketches: Sequence[Sketch]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Sorted (shingle number, text number) pairs, for the shingles in more than one text."""
    # With the text's number in a key's last bits, one sort in place does it.
    bits = np.uint64(len(sketches).bit_length())
    packed, start = np.empty(sum(len(each.keys) for each in sketches), np.uint64), 0
    for number, each in enumerate(sketches):
        packed[start : start + len(each.keys)] = each.keys >> bits << bits | np.uint64(number)
        start += len(each.keys)
    packed.sort()
    one = np.uint64(1)
    repeats = np.flatnonzero((packed[1:] ^ packed[:-1]) < one << bits)
    kept = packed[np.union1d(repeats, repeats + 1)]
    texts = kept & ((one << bits) - one)
    return numbered(kept >> bits), texts.astype(np.int64)
