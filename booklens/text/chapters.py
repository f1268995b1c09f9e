"""A story's chapters and scenes."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from booklens.text.layout import LINE, ORNAMENT, Layout
from booklens.text.search import PARAGRAPH_END

# A line of marks alone, such as "* * *" or "#". Those that can be said, as "..." or "?", are not.
_SCENE_BREAK = re.compile(r"""[^\w"'?!.,:;()\[\]{}]+|\.{4,}|[-*~ ]*(?:o0o|oOo|0o0)[-*~ ]*""")


@dataclass(frozen=True)
class Chapter:
    """One chapter of a book.

    Attributes:
        title: its heading, or "" for the text before the first heading.
        text: its text, with the heading.
        start: where that starts in the book's text.
        scenes: that text, split at each scene break.
    """

    title: str
    text: str
    start: int = 0
    scenes: tuple[str, ...] = ()


def typed_scene_breaks(layout: Layout) -> list[int]:
    is_likely = (layout.kinds == ORNAMENT) | (layout.sizes < 12) & (layout.kinds == LINE)
    return [at for at, line in layout.openings(is_likely, 200) if _SCENE_BREAK.fullmatch(line)]


def chapters_of(text: str, titles: Mapping[int, str], breaks: Sequence[int]) -> Iterator[Chapter]:
    """`titles` are by where their chapters start, and `breaks` are where scenes do, in order."""
    starts = sorted({0, *(start for start in titles if start < len(text))})
    for start, end in pairwise([*starts, len(text)]):
        within = breaks[bisect_right(breaks, start) : bisect_right(breaks, end - 1)]
        scenes = [text[a:b].strip() for a, b in pairwise([start, *within, end])]
        title = titles.get(start, "")
        if title and scenes[0].endswith(title) and len(scenes[0]) < len(title) + 100:
            scenes[:2] = ["\n\n".join(scenes[:2])]  # an ornament under the heading
        yield Chapter(title, text[start:end].strip(), start, tuple(filter(None, scenes)))


def clipped(chapters: Sequence[Chapter], start: int, end: int) -> list[Chapter]:
    """Their parts within a span of the book's text, placed from its start."""
    found = []
    for chapter in chapters:
        scenes, at = [], chapter.start
        for scene in chapter.scenes:
            scenes.append(scene[max(start - at, 0) : max(end - at, 0)].strip())
            at += len(scene) + len(PARAGRAPH_END)
        if kept := tuple(filter(None, scenes)):
            place = max(chapter.start - start, 0)
            found.append(Chapter(chapter.title, PARAGRAPH_END.join(kept), place, kept))
    return found
