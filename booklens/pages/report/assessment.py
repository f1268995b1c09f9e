"""All that a report says of one book, as figures."""

from dataclasses import dataclass

from booklens.arrays import Floats
from booklens.errors import ReadError
from booklens.extraction.limits import warn_of_limit
from booklens.fusion.dataset import Values
from booklens.model.model import Model
from booklens.model.statistics import IndexedBook
from booklens.model.verdict import Verdict
from booklens.pages.report.charts import Curve, curves
from booklens.pages.report.contributions import Breakdown, breakdown
from booklens.pages.report.measures import RankedMeasure, ranked_measures
from booklens.pages.report.neighbours import nearest_books
from booklens.pages.report.overused import Overused, overused_words, repeated_phrases
from booklens.pages.report.passages import ScoredPassages, scored_passages
from booklens.pages.report.segments import Segments
from booklens.reading.source import Source
from booklens.targets.wording import wording_for
from booklens.text.book import Book

_NO_TITLES = ("", "untitled", "unknown", "word document")  # as programs fill the field in


@dataclass(frozen=True, repr=False)
class Assessment:
    """The figures behind a report. What the model cannot support is None, or empty.

    Attributes:
        title, file_name, book, word_count: of the book. Without a title it has its file's stem.
        verdict: what `predict` says of it.
        estimate: the figure that the report explains: the probability of yes or of the newer
            draft's likeliest class, or a regression's number.
        genre_weights: with which the model's genres are averaged.
        breakdown: the `start` and the `contributions` that add up to the estimate.
        measures: each `Measure`'s `value`, and its percentile rank among the training books.
        segments, curves: the chapters or equal parts, and each chart's `lines` over them.
        passages: their `texts`, and the model's `scores`.
        words, phrases: the overused ones, each with its `text` and `count`.
        neighbours: the nearest training books.
    """

    title: str
    file_name: str
    book: Book
    word_count: int
    verdict: Verdict
    estimate: float
    genre_weights: Floats
    breakdown: Breakdown | None
    measures: list[RankedMeasure]
    segments: Segments
    curves: list[Curve]
    passages: ScoredPassages | None
    words: list[Overused] | None
    phrases: list[Overused]
    neighbours: list[IndexedBook]


def assess(
    model: Model,
    source: Source,
    genre: str | None,
    metadata: Values | None = None,
    like: Assessment | None = None,
) -> Assessment:
    """With `like`, the book is taken to have that one's genre and is scored for the same class."""
    if not source.has(["text"]):
        raise ReadError(f"A report is about a text, and {source.path} is a picture. Use 'predict'.")
    book, profile = source.open(), model.profile
    warn_of_limit(model.recipes.values())
    batch = model.encode([book], [source], metadata)
    if batch.faults:
        raise ReadError(f"There can be no report on {source.path}. {batch.faults[0]}")
    weights = like.genre_weights if like else model.infer_genres(batch, [genre])
    (verdict,) = model.verdicts([str(source.path)], batch, [genre], weights)
    wording = wording_for(model.target, vars(like.verdict if like else verdict))
    estimate = float(wording.estimate(model.predict_encoded(batch.encoded, weights))[0])
    genre, segments = verdict.genre or "", Segments.of(book)
    passages = scored_passages(model, book, weights, wording)
    return Assessment(
        source.name if book.title.lower() in _NO_TITLES else book.title,
        source.path.name or source.name,
        book,
        int(book.tokens.is_word.sum()),
        verdict,
        estimate,
        weights,
        breakdown(model, batch, weights, wording, estimate, book.language) if profile else None,
        ranked_measures(model, book, genre, wording.label),
        segments,
        curves(book, segments, passages, wording),
        passages,
        overused_words(book, profile.norms, genre) if profile and profile.norms.words else None,
        repeated_phrases(book),
        nearest_books(model, batch),
    )
