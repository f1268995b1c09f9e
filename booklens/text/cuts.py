"""Cutting spans out of reflowed text, with a record of what went and where the rest moved."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from booklens.text.search import PARAGRAPH_END, Span
from booklens.text.tokens import Flags, Offsets


class Cut(NamedTuple):
    """A span to remove, and its name for users. One without a name holds no words."""

    start: int
    end: int
    name: str = ""


class _Piece(NamedTuple):
    joiner: str
    start: int
    end: int


class Abridged:
    """A text that gets shorter with each `cut`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._rounds: list[list[_Piece]] = []
        self._removed: list[tuple[int, Cut, str]] = []

    def cut(self, cuts: Iterable[Cut]) -> None:
        """They come in order. Where a paragraph ended within or beside one, it still does."""
        if cuts := list(cuts):
            self._removed += [
                (len(self._rounds), cut, self.text[cut.start : cut.end]) for cut in cuts if cut.name
            ]
            self._rounds.append(list(_kept_pieces(self.text, cuts)))
            self.text = _joined(self.text, self._rounds[-1])

    def replayed(self, twin: str) -> str:
        """The same cuts, made in another text of the first one's length."""
        for pieces in self._rounds:
            twin = _joined(twin, pieces)
        return twin

    def moved(self, offsets: ArrayLike, since: int = 0) -> tuple[Offsets, Flags]:
        """Where these characters are now, and which are left. A cut one gives the next's place."""
        places = np.asarray(offsets, np.int64)
        is_left = np.ones(len(places), bool)
        for pieces in self._rounds[since:]:
            joiners, starts, ends = np.array(
                [*((len(joiner), start, end) for joiner, start, end in pieces), (0, 2**62, 2**62)]
            ).T
            new_starts = np.cumsum(joiners + ends - starts) - (ends - starts)
            piece = np.searchsorted(ends, places, "right")
            is_left &= places >= starts[piece]
            places = new_starts[piece] + np.maximum(places - starts[piece], 0)
        return places, is_left

    def removed(self) -> list[tuple[int, str, str]]:
        """Each named cut's place in what is left, its name and its text."""
        found = []
        for number in range(len(self._rounds)):
            cuts = [(cut, text) for since, cut, text in self._removed if since == number]
            places = self.moved([cut.start for cut, _ in cuts], number)[0].tolist()
            found += [(at, cut.name, text) for at, (cut, text) in zip(places, cuts, strict=True)]
        return found


def named(spans: Iterable[Span], name: str) -> Iterator[Cut]:
    return (Cut(start, end, name) for start, end in spans)


def _joined(text: str, pieces: list[_Piece]) -> str:
    return "".join([part for joiner, start, end in pieces for part in (joiner, text[start:end])])


def _kept_pieces(text: str, cuts: list[Cut]) -> Iterator[_Piece]:
    start, last, is_broken = 0, "", False
    for end, resumption, _ in [*cuts, Cut(len(text), len(text))]:
        # Two dashes that meet become one.
        while start < end and (
            text[start] in " \n" or (text[start] == last == "-" and not is_broken)
        ):
            is_broken |= text[start] == "\n"
            start += 1
        stop = end
        while stop > start and text[stop - 1] in " \n":
            stop -= 1
        if start < stop:
            is_tight = not last or "-" in (last, text[start]) or last == text[start] == "."
            yield _Piece(
                PARAGRAPH_END if last and is_broken else "" if is_tight else " ", start, stop
            )
            last, is_broken = text[stop - 1], "\n" in text[stop:end]
        start = max(start, resumption)
