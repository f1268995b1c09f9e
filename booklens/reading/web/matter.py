"""Weighing a book's marks. A block whose mark lacks evidence is story after all."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby

from booklens.reading.web import marks
from booklens.reading.web.blocks import Block
from booklens.reading.web.marks import Mark

# In characters.
_LONGEST_LINE = 120  # of a title page or a contents list
_MOST_BY_NAME = {"cover": 600, "title page": 600, "dedication": 600, "copyright page": 5000}
_MOST_NAMED = 10_000
_MOST_HIDDEN = 3000  # more is a chapter that a script shows
_ANY_SIZE = frozenset(["bibliography", "endnotes", "index"])
_EDGE = 0.1  # the share of the story that may lie beyond a page that is only named as matter

_SENTENCE_END = re.compile(r"[.!?\u2026][\"'\u2019\u201d]?$")
_STORY_HEADING = re.compile(r"(?:prologue|epilogue|prelude|interlude|chapter)\b", re.IGNORECASE)
_RIGHTS = re.compile(r"©|\(c\)|copyright\W+\d|rights reserved|ISBN|public domain", re.IGNORECASE)
_CONTENTS_HEADINGS = ("contents", "tableofcontents")
_FEWEST_LINKS = 3


def weigh(blocks: list[Block]) -> None:
    """Leaves a mark on just those blocks that are no part of the story."""
    _mark_notes(blocks)
    _mark_link_lists(blocks)
    for mark, places in _parts(blocks).items():
        for at in places[_extent(mark, [blocks[at] for at in places]) :]:
            blocks[at].mark = None
    before = [0, *accumulate(0 if block.mark else len(block.text) for block in blocks)]
    for mark, places in _parts(blocks).items():
        beyond = min(before[places[0]], before[-1] - before[places[-1]])
        is_linked = mark.name == marks.CONTENTS and blocks[places[-1]].is_link
        if not (mark.is_certain or is_linked) and beyond > _EDGE * before[-1]:
            for at in places:
                blocks[at].mark = None
    if not any(block.text for block in blocks if not block.mark):
        _keep_misplaced_story(blocks)
    for mark, places in _parts(blocks).items():
        if mark.name in marks.VAGUE and (first := blocks[places[0]]).level and first.text:
            named = Mark(first.text[:80])
            for at in places:
                blocks[at].mark = named


def _parts(blocks: list[Block]) -> dict[Mark, list[int]]:
    parts: dict[Mark, list[int]] = defaultdict(list)
    for at, block in enumerate(blocks):
        if block.mark:
            parts[block.mark].append(at)
    return parts


def _extent(mark: Mark, part: list[Block]) -> int:
    """How many of the part's first blocks are what the mark says."""
    if mark.name == marks.CONTENTS:
        return _list_extent(part)
    if mark.name == marks.HIDDEN:
        return len(part) * (_size(part) <= _MOST_HIDDEN)
    if mark.name in marks.VAGUE:
        return 0 if _STORY_HEADING.match(part[0].text) else len(part)
    if mark.is_certain:
        return len(part)
    if mark.name not in _ANY_SIZE:
        part = part[: next(_later_sections(part), len(part))]
        if _size(part) > _MOST_BY_NAME.get(mark.name, _MOST_NAMED):
            return 0
    return len(part) * _reads_as(mark, part)


def _reads_as(mark: Mark, part: list[Block]) -> bool:
    """Whether a part's words bear out its name."""
    if not any(map(_is_prose, part)):
        is_titled = mark.may_be_title and mark.name == "praise" and part[0].level
        return not (is_titled or _STORY_HEADING.match(part[0].text))
    if mark.name == "copyright page":
        return any(_RIGHTS.search(block.text) for block in part)
    if mark.name in ("cover", "title page"):
        return False
    if not part[0].level:
        return not _STORY_HEADING.match(part[0].text)
    said = marks.mark_of_name(part[0].text)
    name = said.name if said else marks.BY_TERM.get(marks.letters(part[0].text))
    return name == mark.name and not mark.may_be_title


def _size(part: list[Block]) -> int:
    return sum(len(block.text) for block in part)


def _is_prose(block: Block) -> bool:
    is_long = len(block.text) > _LONGEST_LINE and not block.is_link
    return is_long and bool(_SENTENCE_END.search(block.text[-2:]))


def _later_sections(part: list[Block]) -> Iterator[int]:
    """Headings with prose under them, which may begin a chapter on the same page."""
    for at in range(1, len(part) - 1):
        if (part[at].level or _STORY_HEADING.match(part[at].text)) and _is_prose(part[at + 1]):
            yield at


def _list_extent(part: list[Block]) -> int:
    prose = next((at for at, block in enumerate(part) if _is_prose(block)), len(part))
    # A chapter's heading may link back to the list.
    links = [at for at in range(prose) if part[at].is_link and not part[at].level]
    if links:
        return links[-1] + 1
    is_list = prose == len(part) and all("\n" not in block.text for block in part)
    return len(part) * is_list


def _mark_notes(blocks: list[Block]) -> None:
    """A paragraph that an earlier note reference leads to, and that begins with its sign."""
    signs: dict[str, str] = {}
    mark = Mark(marks.FOOTNOTES)
    for block in blocks:
        if signs and not (block.level or (block.mark and block.mark.is_certain)):
            first = re.split(r"[\s\]).:]", block.text[:12].lstrip("[("), maxsplit=1)[0]
            if any(signs.get(anchor) == first for anchor in block.anchors):
                block.mark = mark
        signs |= {target: sign.strip("[]()") for target, sign in block.references}


def _mark_link_lists(blocks: list[Block]) -> None:
    """A run of links into the book, ahead of its first prose, is its contents."""
    start = 0
    end = next((at for at, b in enumerate(blocks) if not b.mark and _is_prose(b)), len(blocks))
    for is_list, group in groupby(blocks[:end], lambda b: b.is_link and not (b.mark or b.level)):
        run = list(group)
        if is_list and len(run) >= _FEWEST_LINKS and end < len(blocks):
            is_headed = start > 0 and marks.letters(blocks[start - 1].text) in _CONTENTS_HEADINGS
            mark = Mark(marks.CONTENTS)
            for block in blocks[start - is_headed : start + len(run)]:
                block.mark = mark
        start += len(run)


def _keep_misplaced_story(blocks: list[Block]) -> None:
    """A book that is all front matter was marked by mistake."""
    for block in blocks:
        if block.mark and block.mark.name in marks.VAGUE:
            block.mark = None
