"""The three kinds of value that a modality gives for a book."""

from __future__ import annotations

from collections import abc
from collections.abc import Callable, Iterable, Mapping
from itertools import compress
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from booklens.errors import PluginError
from booklens.text.ngrams import Keys, Vocabulary, code_points, count_keys, keys_of, ngram_keys
from booklens.text.tokens import Tokens


class _Dense:
    """Dense features.

    Attributes:
        values: the numbers, as floats.
        names: each feature's name, or None.
    """

    _ndim: int

    def __init__(self, values: ArrayLike, names: Iterable[str] | None = None) -> None:
        array = np.asarray(values)
        if array.dtype.kind != "f":
            array = array.astype(np.float64)
        self.values: NDArray[np.floating[Any]] = array
        self.names = None if names is None else [str(name) for name in names]
        kind = type(self).__name__
        if array.ndim != self._ndim or array.shape[-1] == 0:
            shape = "features" if self._ndim == 1 else "steps, features"
            raise PluginError(f"A {kind} has the shape ({shape}), not {array.shape}.")
        if self.names is not None and len(self.names) != array.shape[-1]:
            raise PluginError(f"A {kind} has {len(self.names)} names for {array.shape[-1]} values.")

    def _named(self, row: NDArray[Any]) -> dict[str, float]:
        return dict(zip(self.names or map(str, range(len(row))), row.tolist(), strict=True))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(shape={self.values.shape})"


class Vector(_Dense):
    """Named numbers, or an array of them. NaN stands for a value that is undefined."""

    _ndim = 1

    def __init__(
        self, values: Mapping[str, float] | ArrayLike, names: Iterable[str] | None = None
    ) -> None:
        if isinstance(values, Mapping):
            super().__init__(list(values.values()), values.keys())
        else:
            super().__init__(values, names)

    def to_dict(self) -> dict[str, float]:
        """The values by name, or by index if they have no names."""
        return self._named(self.values)


class Sequence(_Dense):
    """An array of steps by features, in the book's order. float16 halves the store."""

    _ndim = 2

    def means(self) -> NDArray[np.float64]:
        """Each feature's mean over the steps at which it is defined."""
        steps = np.ma.masked_invalid(self.values.astype(np.float64))
        return np.asarray(np.ma.filled(steps.mean(0), np.nan))

    def to_dict(self) -> dict[str, float]:
        """The means, by name."""
        return self._named(self.means())


class Counts:
    """Sparse counts, from a mapping of strings or from the n-gram counter.

    Attributes:
        keys: each feature's 64-bit key, ascending.
        counts: how often each occurs.
        names: each feature's text, where it is kept. N-grams keep none: see `names_of`.
    """

    def __init__(self, counts: Mapping[str, float]) -> None:
        names = [str(name) for name, count in counts.items() if count]
        values = np.array([count for count in counts.values() if count])
        if values.dtype.kind not in "biuf" or not (np.isfinite(values) & (values > 0)).all():
            raise PluginError("Counts must be finite numbers, and none of them negative.")
        keys = keys_of(names)
        order = np.argsort(keys)
        self._assign(keys[order], values[order], [names[place] for place in order.tolist()])

    def _assign(self, keys: Keys, counts: NDArray[Any], names: list[str] | None) -> None:
        self.keys = keys
        is_integer = counts.dtype.kind in "biu"
        smallest = np.min_scalar_type(counts.max(initial=0)) if is_integer else np.float32
        self.counts: NDArray[Any] = counts.astype(smallest, copy=False)
        self.names = names
        self._find_names: Callable[[Keys], list[str]] | None = None

    @classmethod
    def of_arrays(cls, keys: Keys, counts: NDArray[Any], names: list[str] | None = None) -> Self:
        """From ascending, distinct keys and their counts."""
        counted = cls.__new__(cls)
        counted._assign(keys, counts, names)
        return counted

    @classmethod
    def of_occurrences(cls, keys: Keys, name_at: Callable[[int], str]) -> Self:
        """Count a key for each occurrence. `name_at(i)` gives occurrence i's text on demand."""

        def find_names(wanted: Keys) -> list[str]:
            distinct, places = np.unique(wanted, return_inverse=True)
            found = Vocabulary(distinct).positions(keys)
            example = np.full(len(distinct) + 1, -1)
            example[found] = np.arange(len(keys))
            return [name_at(at) if at >= 0 else "" for at in example[places].tolist()]

        counted = cls.of_arrays(*count_keys(keys))
        counted._find_names = find_names
        return counted

    @classmethod
    def of_ngrams(cls, source: str | Tokens, *patterns: abc.Sequence[int]) -> Self:
        """Count character or token n-grams. A pattern lists the offsets of an n-gram's members.

        `range(3)` counts trigrams, and `(0, 1), (0, 2)` pairs with up to one token skipped.
        """
        symbols = code_points(source) if isinstance(source, str) else source.keys
        separator = "" if isinstance(source, str) else " "
        parts = [ngram_keys(symbols, pattern) for pattern in patterns]

        def name_at(at: int) -> str:
            part = 0
            while at >= len(parts[part]):
                at, part = at - len(parts[part]), part + 1
            return separator.join(source[at + offset] for offset in patterns[part])

        return cls.of_occurrences(parts[0] if len(parts) == 1 else np.concatenate(parts), name_at)

    def where(self, kept: NDArray[np.bool_]) -> Self:
        """The features that the boolean mask `kept` selects."""
        names = self.names and list(compress(self.names, kept))
        part = self.of_arrays(self.keys[kept], self.counts[kept], names)
        part._find_names = self._find_names
        return part

    def names_of(self, keys: Keys) -> list[str]:
        """The text of these keys, or "" for one that this book lacks.

        N-gram names come from scanning the book, so only freshly extracted counts have them.
        """
        if self._find_names:
            return self._find_names(keys)
        if self.names is None:
            raise PluginError("Stored n-grams have no names. Extract the book again to get them.")
        places = Vocabulary(self.keys).positions(keys).tolist()
        return [self.names[place] if place >= 0 else "" for place in places]

    def to_dict(self) -> dict[str, float]:
        """The counts, by feature name."""
        return dict(zip(self.names_of(self.keys), self.counts.tolist(), strict=True))

    def __repr__(self) -> str:
        return f"Counts({len(self.keys)} distinct)"


Feature: TypeAlias = Vector | Counts | Sequence
