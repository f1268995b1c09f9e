"""Finding the paragraph that each of a PDF's bookmarks leads to."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from booklens.reading.typeset.paragraphs import Paragraph
from booklens.text.document import Heading

_LONGEST_HEADING = 200
_MOST_CANDIDATES = 100  # on a page
_LONGEST_NUMBER = 25  # letters, as in "Chapter twenty-seven"


@dataclass(frozen=True)
class Bookmark:
    """`page` and `y` are None where the file does not give them."""

    title: str
    level: int
    page: int | None
    y: float | None


def contents_of(bookmarks: list[Bookmark], paragraphs: list[Paragraph]) -> list[Heading]:
    keys = [_key(each.text) if len(each.text) < _LONGEST_HEADING else "" for each in paragraphs]
    pages = [each.page for each in paragraphs]
    by_title = {key: at for at, key in enumerate(keys) if key}  # the last: contents come first

    def headings() -> Iterator[Heading]:
        for mark in bookmarks:
            title = _key(mark.title)
            if mark.page is None:
                if title in by_title:
                    yield Heading(by_title[title], mark.level)
                continue
            start, end = bisect_left(pages, mark.page), bisect_left(pages, mark.page + 1)
            on_page = range(start, min(end, start + _MOST_CANDIDATES))
            at = next((at for at in on_page if _is_under(paragraphs[at], mark)), end)
            # A mark may be set just under its heading, or at the foot of the page before.
            near = range(start, min(on_page.stop + (at == end), len(paragraphs)))
            named = [each for each in near if _names(title, keys[each])]
            best = min(named, key=lambda each: (keys[each] != title, abs(each - at)), default=at)
            if best == at + 1 and _is_number_over(paragraphs[at], paragraphs[best]):
                yield Heading(at, mark.level, f"{paragraphs[at].text} {paragraphs[best].text}")
            elif best < len(paragraphs):
                yield Heading(best, mark.level, "" if named else mark.title)

    return sorted(headings(), key=lambda heading: heading.at)


def _key(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _is_under(paragraph: Paragraph, mark: Bookmark) -> bool:
    return mark.y is None or paragraph.lines[0].y <= mark.y + 0.5 * paragraph.lines[0].size


def _names(title: str, key: str) -> bool:
    """Whether they are the same but for a number, which either may lack, or a subtitle."""
    shorter, longer = sorted((title, key), key=len)
    is_numbered = longer.endswith(shorter) and len(longer) - len(shorter) <= _LONGEST_NUMBER
    return bool(shorter) and (is_numbered or (len(key) <= len(title) and title.startswith(key)))


def _is_number_over(first: Paragraph, second: Paragraph) -> bool:
    """Whether it is such as "Chapter 3", on a line of its own over the chapter's title."""
    is_short = len(first.text) <= _LONGEST_NUMBER and first.text[-1].isalnum()
    return is_short and first.page == second.page
