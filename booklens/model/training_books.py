"""What a model keeps in order to recognise its training books, under any id."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from booklens.plugin.encoder import State
from booklens.splits.groups import BookLinks
from booklens.text.overlap import Sketch

_KEYS_IN_ALL = 1_000_000
_FEWEST_KEYS, _MOST_KEYS = 32, 256  # of a book


@dataclass(frozen=True)
class TrainingBooks:
    """For each one, the digest of its text, its authors' keys and a small sketch. None is text."""

    digests: Sequence[str]
    authors: Sequence[Sequence[str]]
    sketches: Sequence[Sketch]

    @classmethod
    def of(cls, digests: Sequence[str], links: BookLinks) -> TrainingBooks:
        most = int(np.clip(_KEYS_IN_ALL // len(digests), _FEWEST_KEYS, _MOST_KEYS))
        return cls(digests, links.authors, [each.cut(most) for each in links.sketches])

    def as_state(self) -> State:
        return {
            "digests": self.digests,
            "authors": self.authors,
            "keys": np.concatenate([each.keys for each in self.sketches]),
            "ends": np.cumsum([len(each.keys) for each in self.sketches]),
            "limits": np.array([each.limit for each in self.sketches], np.uint64),
        }

    @classmethod
    def from_state(cls, state: State) -> TrainingBooks:
        keys = np.split(state["keys"], state["ends"][:-1])
        sketches = list(map(Sketch, keys, state["limits"].tolist()))
        return cls(state["digests"], state["authors"], sketches)
