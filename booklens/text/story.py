"""From a `Document` to its cleaned story, its chapters and what was left out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, partial

import numpy as np

from booklens.text.chapters import Chapter, chapters_of, typed_scene_breaks
from booklens.text.cleaning import Cleaned
from booklens.text.cuts import Abridged, Cut
from booklens.text.division.structure import Structure
from booklens.text.document import Document, Heading, headings_of
from booklens.text.gutenberg import strip_boilerplate
from booklens.text.layout import Layout
from booklens.text.paratext import Paratext, Place


class Story:
    """The text is worked out at once, and all else on first use."""

    def __init__(self, document: Document) -> None:
        self._document = document
        headings = headings_of(document)
        marks = document.contents, headings, [Heading(at) for at in document.displayed]
        wanted = [each.at for group in (*marks, document.omissions) for each in group]
        self._cleaned = Cleaned(document.paragraphs, [*wanted, *document.scene_breaks])
        self._book = Abridged(self._cleaned.text)
        strip_boilerplate(self._book)

        layout = Layout(self._book.text)
        contents, headings, displayed = (self._placed(group, layout) for group in marks)
        structure = Structure(layout, contents, headings, displayed, partial(self._spaced, layout))
        ornaments = typed_scene_breaks(layout)
        self._body = Abridged(layout.text)
        sections = [*structure.left_out, *((at, at + 1, "") for at in ornaments)]
        self._body.cut(
            Cut(int(layout.starts[first]), int(layout.ends[stop - 1]), name)
            for first, stop, name in sorted(sections)
        )
        self.text = self._body.text
        self._structure, self._starts = structure, layout.starts
        self._ornaments = layout.starts[ornaments]

    def _placed(self, headings: Sequence[Heading], layout: Layout) -> list[Heading]:
        """With their paragraphs' indices in `layout`. Those in boilerplate are gone."""
        if not (headings := [each for each in headings if each.at in self._cleaned.places]):
            return []
        offsets, is_left = self._book.moved([self._cleaned.places[each.at] for each in headings])
        places = np.searchsorted(layout.ends, offsets).tolist()
        return [
            Heading(at, each.level, each.title and _one_line(each.title))
            for each, at, is_kept in zip(headings, places, is_left, strict=True)
            if at < len(layout) and (is_kept or each.title)
        ]

    def _spaced(self, layout: Layout) -> list[int]:
        offsets, _ = self._book.moved(self._cleaned.spaced_places())
        return list(layout.ends.searchsorted(offsets).tolist())

    def _offsets(self, paragraphs: Iterable[int]) -> list[int]:
        """Where these paragraphs of the document are in the story, or would be."""
        offsets = [self._cleaned.places.get(at, len(self._cleaned.text)) for at in paragraphs]
        return list(self._body.moved(self._book.moved(offsets)[0])[0].tolist())

    @cached_property
    def as_typed(self) -> str:
        """The text with its quotation marks as the author typed them."""
        return self._body.replayed(self._book.replayed(self._cleaned.as_typed()))

    @cached_property
    def chapters(self) -> list[Chapter]:
        marks = self._structure.chapters()
        starts, is_left = self._body.moved(self._starts[[mark.at for mark in marks]])
        found = zip(starts.tolist(), marks, is_left, strict=True)
        titles = {start: mark.title for start, mark, is_kept in found if is_kept}
        breaks = {
            *self._body.moved(self._ornaments)[0].tolist(),
            *self._offsets(self._document.scene_breaks),
        }
        return list(chapters_of(self.text, titles, sorted(breaks)))

    @cached_property
    def left_out(self) -> list[Paratext]:
        """Parts of one name and place are joined."""
        boilerplate, omissions = self._book.removed(), self._document.omissions
        places = self._body.moved([at for at, _, _ in boilerplate])[0].tolist()
        parts = [(at, name, text) for at, (_, name, text) in zip(places, boilerplate, strict=True)]
        places = self._offsets(each.at for each in omissions)
        parts += [
            (at, each.name, Cleaned([each.text]).text)
            for at, each in zip(places, omissions, strict=True)
        ]
        # Where places tie, these are outermost at either end.
        parts = [
            *(p for p in parts if not p[0]),
            *self._body.removed(),
            *(p for p in parts if p[0]),
        ]
        texts: dict[tuple[str, Place], list[str]] = defaultdict(list)
        for at, name, text in sorted(parts, key=lambda part: part[0]):
            place: Place = "back" if at >= len(self.text) else "inside" if at else "front"
            if text.strip():
                texts[name, place].append(text.strip())
        return [
            Paratext(_one_line(name), "\n\n".join(each), place)
            for (name, place), each in texts.items()
        ]


def _one_line(title: str) -> str:
    return " ".join(Cleaned([title]).text.split())
