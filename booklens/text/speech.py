"""Direct speech, in quotation marks or after a dash."""

from dataclasses import dataclass

import numpy as np

from booklens.text.dash_dialogue import dash_paragraphs, without_tags
from booklens.text.quotations import quoted_speech
from booklens.text.tokens import Flags, Offsets, Tokens
from booklens.text.unmarked_speech import bare_tags, speaker_labels

_MOST_QUOTED = 2  # quotations for each paragraph with a dash, in a book whose dashes open speech


@dataclass(frozen=True)
class Speech:
    """One stretch of direct speech. A tag such as `she said` ends it, and so does the next mark.

    Attributes:
        text: its words, without the quotation marks or the dash.
        start, end: its place: `book.text[start:end]` is its `text`.
    """

    text: str
    start: int
    end: int


def speech_spans(text: str, as_typed: str, tokens: Tokens) -> Offsets:
    """Rows of start and end, in order. `as_typed` is the text with the author's own marks."""
    if not len(tokens):
        return np.empty((0, 2), np.int64)
    quoted, dashed = quoted_speech(tokens, as_typed), np.array(dash_paragraphs(text), np.int64)
    if not len(dashed):
        return quoted
    # What is quoted within a dash's paragraph is nested in that speech.
    begun = np.searchsorted(dashed[:, 0], quoted[:, 1], "right")
    quoted_apart = quoted[begun == np.searchsorted(dashed[:, 1], quoted[:, 0])]
    if len(quoted_apart) > _MOST_QUOTED * len(dashed):
        return quoted
    spoken = [span for start, end in dashed.tolist() for span in without_tags(text, start, end)]
    spans = np.concatenate([quoted_apart, np.array(spoken, np.int64).reshape(-1, 2)])
    return spans[np.argsort(spans[:, 0])]


def share_of_speech(text: str, tokens: Tokens, spans: Offsets) -> float:
    """NaN if the text has more signs of unmarked speech than it has marked speeches."""
    if not (words := np.count_nonzero(tokens.is_word)):
        return np.nan
    is_spoken = _covered(tokens, spans)
    if bare_tags(tokens, is_spoken) + speaker_labels(text) > len(spans):
        return np.nan
    return float(np.count_nonzero(is_spoken & tokens.is_word) / words)


def _covered(tokens: Tokens, spans: Offsets) -> Flags:
    edges = np.concatenate([[0], np.searchsorted(tokens.starts, spans.ravel()), [len(tokens)]])
    return np.repeat(np.arange(len(edges) - 1) % 2 == 1, np.diff(edges))
