"""A book as modalities see it."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from booklens.text.chapters import Chapter, clipped
from booklens.text.document import Document
from booklens.text.identification import language_of
from booklens.text.paratext import Paratext
from booklens.text.sentences import sentence_bounds
from booklens.text.sharing import Sharing
from booklens.text.speech import Speech, share_of_speech, speech_spans
from booklens.text.story import Story
from booklens.text.tokens import Offsets, Tokens

if TYPE_CHECKING:
    from PIL.Image import Image


class Book(Sharing):
    """Text, cover, title and author; never a label, a rating or a genre.

    Everything is computed on first use and cached, so that any number of modalities share one
    read and one tokenisation.
    """

    def __init__(
        self, text: str, *, cover: Image | None = None, title: str = "", author: str = ""
    ) -> None:
        self._raw_text, self._cover, self._title, self._author = text, cover, title, author

    @property
    def _document(self) -> Document:
        return Document([self._raw_text])

    @cached_property
    def _story(self) -> Story:
        return Story(self._document)

    @cached_property
    def text(self) -> str:
        """The cleaned story: a paragraph a line, with an empty line between."""
        return self._story.text

    @cached_property
    def cover(self) -> Image | None:
        """The cover as an upright RGB picture, if the book has one."""
        return self._cover

    @cached_property
    def title(self) -> str:
        """The manifest's title, else the file's own, else ""."""
        return self._title

    @cached_property
    def author(self) -> str:
        """The manifest's author, else the file's own, else ""."""
        return self._author

    @cached_property
    def language(self) -> str:
        """The text's ISO 639-1 code, such as "de". It is "en" unless it is clearly another."""
        return language_of(self.text, self.tokens)

    @cached_property
    def chapters(self) -> list[Chapter]:
        """The whole story, split at the file's own marks or at its typed headings."""
        return self._story.chapters

    @cached_property
    def left_out(self) -> list[Paratext]:
        """All that the file holds besides the story, in order."""
        return self._story.left_out

    @property
    def front_matter(self) -> list[Paratext]:
        """What is left out before the story, such as a title page, contents or a preface."""
        return [part for part in self.left_out if part.place == "front"]

    @property
    def back_matter(self) -> list[Paratext]:
        """What is left out after the story, such as notes, a bibliography or a licence."""
        return [part for part in self.left_out if part.place == "back"]

    @cached_property
    def scenes(self) -> list[str]:
        """The text of each scene. One ends with its chapter, or at a break such as `* * *`."""
        return [scene for chapter in self.chapters for scene in chapter.scenes]

    @cached_property
    def paragraphs(self) -> list[str]:
        """The text of each paragraph."""
        return self.text.split("\n\n") if self.text else []

    @cached_property
    def running_text(self) -> str:
        """The text in lower case on one line, from which character n-grams are counted."""
        return self.text.lower().replace("\n\n", " ")

    @cached_property
    def tokens(self) -> Tokens:
        """The words and punctuation marks, in lower case."""
        return Tokens(self.text)

    @cached_property
    def words(self) -> list[str]:
        """The lower-case tokens without the punctuation marks."""
        words, places = self.tokens.distinct
        return [words[place] for place in places[self.tokens.is_word].tolist()]

    @cached_property
    def word_counts(self) -> dict[str, int]:
        """How often each lower-case word occurs."""
        words, places = self.tokens.distinct
        counts = np.bincount(places[self.tokens.is_word], minlength=len(words)).tolist()
        return {word: count for word, count in zip(words, counts, strict=True) if count}

    @cached_property
    def sentence_bounds(self) -> Offsets:
        """Sentence i is `tokens[bounds[i] : bounds[i + 1]]`."""
        return sentence_bounds(self.tokens)

    @cached_property
    def sentences(self) -> list[str]:
        """The text of each sentence."""
        return self._texts(self.sentence_bounds)

    @property
    def _as_typed(self) -> str:
        return self._story.as_typed

    @cached_property
    def _speech_spans(self) -> Offsets:
        return speech_spans(self.text, self._as_typed, self.tokens)

    @cached_property
    def speeches(self) -> list[Speech]:
        """Each stretch of direct speech, in quotation marks or after a dash, in order."""
        return [Speech(self.text[a:b], a, b) for a, b in self._speech_spans.tolist()]

    @cached_property
    def share_of_speech(self) -> float:
        """The share of the words in `speeches`. NaN if speech is unmarked, as in a play."""
        return share_of_speech(self.text, self.tokens, self._speech_spans)

    def passage_bounds(self, words: int) -> Offsets:
        """Passage i is `tokens[bounds[i] : bounds[i + 1]]`."""
        if not len(self.tokens):
            return np.zeros(1, np.int64)
        before = np.append(0, np.cumsum(self.tokens.is_word))
        targets = np.linspace(0, before[-1], max(round(before[-1] / words), 1) + 1)[1:-1]
        ends = self.sentence_bounds[np.searchsorted(before[self.sentence_bounds], targets)]
        # Where no sentence ends for half a passage, the cut falls between two words.
        cuts = np.where(before[ends] - targets < words / 2, ends, np.searchsorted(before, targets))
        return np.unique([0, *cuts.tolist(), len(self.tokens)])

    def passages(self, words: int = 200, most: int | None = None) -> list[str]:
        """Runs of whole sentences of about `words` words: all, or `most` evenly spaced ones."""
        texts = self._texts(self.passage_bounds(words))
        if most is None or most >= len(texts):
            return texts
        return [texts[int((at + 0.5) * len(texts) / most)] for at in range(most)]

    def _texts(self, bounds: Offsets) -> list[str]:
        starts, ends = self.tokens.starts[bounds[:-1]], self.tokens.ends[bounds[1:] - 1]
        return [self.text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]

    def opening(self, sentences: int) -> Book:
        """The same book, ending after its first `sentences` sentences."""
        return _Opening(self, sentences)

    def excerpt(self, start: int, end: int) -> Book:
        """`text[start:end]` as a book, not cleaned again, with no cover, title or author."""
        return _Excerpt(self, slice(start, end))


class _Excerpt(Book):
    _cover, _title, _author = None, "", ""

    def __init__(self, whole: Book, span: slice) -> None:
        self._whole, self._span = whole, span

    @cached_property
    def text(self) -> str:
        return self._whole.text[self._span]

    @cached_property
    def language(self) -> str:
        return self._whole.language

    @property
    def _as_typed(self) -> str:
        return self._whole._as_typed[self._span]

    @cached_property
    def chapters(self) -> list[Chapter]:
        start, end, _ = self._span.indices(len(self._whole.text))
        return clipped(self._whole.chapters, start, end)

    @cached_property
    def left_out(self) -> list[Paratext]:
        return self._whole.left_out


class _Opening(_Excerpt):
    """The cover, title and author are the whole book's. Nothing is read until it is used."""

    def __init__(self, whole: Book, sentences: int) -> None:
        self._whole, self._sentences = whole, sentences

    @cached_property
    def _span(self) -> slice:  # type: ignore[override]
        bounds = self._whole.sentence_bounds
        if self._sentences >= len(bounds) - 1:
            return slice(None)
        return slice(0, int(self._whole.tokens.ends[bounds[self._sentences] - 1]))

    @cached_property
    def cover(self) -> Image | None:
        return self._whole.cover

    @cached_property
    def title(self) -> str:
        return self._whole.title

    @cached_property
    def author(self) -> str:
        return self._whole.author
