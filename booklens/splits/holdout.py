"""Drawing the test books of a corpus whose manifest marks none.

A hash decides, and no label does, so that editing labels or adding books leaves the others where
they are.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from booklens.arrays import Array
from booklens.files import digest
from booklens.progress import notes
from booklens.splits.groups import FEWEST_GROUPS, BookLinks, Grouping

_TEST_PERCENT = 30
_NEAR_ENOUGH = 0.15  # how far the hashes' share of test books may be from the aim
_FAR_OFF = 0.2  # past this, the groups are too coarse to draw from


def draw_test_books(
    ids: Sequence[str], is_marked: Array, links: BookLinks, asked: Grouping
) -> Array:
    """Whether each book is a test book. One that `is_marked` as a training book is none."""
    choices = [asked, replace(asked, authors=False)] if asked.column else []
    for grouping in [*choices, *replace(asked, column=None).loosened()]:
        if (is_test := _drawn(ids, is_marked, links, grouping)) is not None:
            break
    assert is_test is not None  # single books can always be drawn
    if asked.column and not grouping.column:
        notes.warning(f"There are too few values of {asked.column} to draw test books by it.")
    if asked.authors and not grouping.authors and any(links.authors):
        notes.warning("There are too few authors to draw the test books by author.")
    return is_test


def _drawn(
    ids: Sequence[str], is_marked: Array, links: BookLinks, grouping: Grouping
) -> Array | None:
    """None if the groups are too few or too uneven."""
    groups = links.groups(grouping)
    sizes = np.bincount(groups)
    names: dict[int, tuple[bool, str]] = {}
    for group, book_id, keys in zip(groups.tolist(), ids, links.group_keys(grouping), strict=True):
        name = not keys, min(keys, default=book_id)
        names[group] = min(name, names.get(group, name))
    hashes = [int(digest(name.encode(errors="surrogatepass")), 16) for _, name in names.values()]
    percents = np.array([each % 100 for each in hashes])
    is_free = np.bincount(groups, is_marked) == 0
    is_test = is_free & (percents < _TEST_PERCENT)
    if len(sizes) == len(ids):
        return np.asarray(is_test[groups])
    books = int((~is_marked).sum())
    aim = books * _TEST_PERCENT / 100
    if abs(sizes[is_test].sum() - aim) > _NEAR_ENOUGH * books:
        is_test[:], taken = False, 0
        for group in np.argsort(percents, kind="stable"):
            if is_free[group] and abs(taken + sizes[group] - aim) < abs(taken - aim):
                is_test[group], taken = True, taken + sizes[group]
    is_fair = abs(sizes[is_test].sum() - aim) <= _FAR_OFF * books
    return is_test[groups] if is_fair and len(sizes) >= FEWEST_GROUPS else None
