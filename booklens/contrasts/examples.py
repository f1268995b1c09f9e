"""Words in context: a few uses of each, from books by different authors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from booklens.arrays import Array, Indices, evenly_spaced
from booklens.contrasts.features import rates
from booklens.extraction.columns import taken
from booklens.extraction.lazy_books import limited
from booklens.extraction.recipe import Recipe
from booklens.extraction.word_options import WordOptions
from booklens.fusion.dataset import Dataset
from booklens.plugin.features import Counts
from booklens.plugin.modality import Modality
from booklens.progress import bar
from booklens.text.book import Book
from booklens.text.ngrams import Vocabulary, keys_of, ngram_keys

_EXAMPLES = 3
_MOST_TRIES = 6  # books for a feature. A tag or a category is in no text, however many are read
_MOST_SEARCHED = 2_000
_BOOKS_READ = 25  # about. Fewer would be quicker, but the same few books would be quoted throughout
_CONTEXT = 70  # characters on each side


@dataclass(frozen=True)
class Example:
    """One use of a word, and the book that it is from."""

    before: str
    match: str
    after: str
    id: str
    title: str
    author: str

    def __str__(self) -> str:
        return f"{self.before}[{self.match}]{self.after} ({self.title or self.id})"


@dataclass(frozen=True)
class Wanted:
    """A counted feature, and for each book whether it is on the side that uses it more."""

    key: int
    name: str
    side: Array


def examples_of(
    wanted: Sequence[Wanted], books: Dataset, recipe: Recipe, rows: Indices, authors: Indices
) -> list[list[Example]]:
    """From the books in `rows`. Each book that is read serves as many features as it may."""
    rows, column = rows[evenly_spaced(len(rows), _MOST_SEARCHED)], books.values[recipe.name]
    keys, places = np.unique(np.array([w.key for w in wanted], np.uint64), return_inverse=True)
    shares = rates(taken(column, rows), Vocabulary(keys)).toarray()[:, places]
    shares *= np.column_stack([each.side[rows] for each in wanted])
    is_open = np.column_stack([_heavier_users(each, authors[rows]) for each in shares.T])
    found: list[list[Example]] = [[] for _ in wanted]
    tries, most = np.zeros(len(wanted)), -(-len(wanted) * _EXAMPLES // _BOOKS_READ)
    with bar("Finding examples"):
        while is_open.any():
            at = int(is_open.sum(1).argmax())
            record, counts = books.records[rows[at]], column[rows[at]]
            assert isinstance(counts, Counts)
            book = limited(record.source.open(), recipe.max_sentences)
            served = np.flatnonzero(is_open[at])
            for place in served[np.argsort(tries[served], kind="stable")[:most]]:
                tries[place] += 1
                if spans := _uses(book, recipe.modality, counts, wanted[place]):
                    quoted = _in_context(book.text, *spans[len(spans) // 2])
                    source = record.id, record.source.title, record.source.author
                    found[place].append(Example(*quoted, *source))
                    is_open[authors[rows] == authors[rows[at]], place] = False
                if len(found[place]) == _EXAMPLES or tries[place] == _MOST_TRIES:
                    is_open[:, place] = False
                is_open[at, place] = False
    return found


def _heavier_users(shares: Array, authors: Indices) -> Array:
    """The upper half of the books that use a feature, or all if those have too few authors."""
    if not (uses := shares > 0).any():
        return uses
    heavier = shares >= np.median(shares[uses])
    return np.asarray(heavier if len(set(authors[heavier])) >= _EXAMPLES else uses)


def _uses(book: Book, modality: Modality, counts: Counts, wanted: Wanted) -> list[tuple[int, int]]:
    """Where a feature's name stands in the text, provided that this is what was counted."""
    count = counts.counts[np.searchsorted(counts.keys, np.uint64(wanted.key))]
    members = keys_of(wanted.name.split(" "))
    offsets = range(len(members))
    key = ngram_keys(members, offsets)[0]
    if key != wanted.key and counts.names is None:  # a run of characters
        pattern = r"\s+".join(map(re.escape, wanted.name.split(" ")))
        return [match.span() for match in re.finditer(pattern, book.text, re.IGNORECASE)]
    tokens = modality.tokens_of(book) if isinstance(modality, WordOptions) else book.tokens
    firsts = np.flatnonzero(ngram_keys(tokens.keys, offsets) == key)
    # A skip-gram has more uses than are found here. A named count may be of a whole category.
    if len(firsts) > count or (key != wanted.key and len(firsts) != count):
        return []
    ends = tokens.ends[firsts + offsets[-1]]
    return list(zip(tokens.starts[firsts].tolist(), ends.tolist(), strict=True))


def _in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """What comes before, the match, and what follows: within its paragraph, in whole words."""
    before = text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT].partition("\n")[0]
    if len(before) == _CONTEXT:
        before = f"…{before.split(' ', 1)[-1]}"
    if len(after) == _CONTEXT:
        after = f"{after.rsplit(' ', 1)[0]}…"
    match = text[start:end].replace("\n\n", " ¶ ")
    if len(match) > 2 * _CONTEXT:  # an n-gram may close over many words that were dropped
        match = f"{match[:_CONTEXT]}…{match[-_CONTEXT:]}"
    return before, match, after
