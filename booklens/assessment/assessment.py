"""All that a report says of one book, as figures."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from booklens.arrays import Floats
from booklens.assessment import habits
from booklens.assessment.aspects import Breakdown, breakdown
from booklens.assessment.course import RatedPassages, Sections, rated_passages
from booklens.errors import ReadError, describe
from booklens.extraction.extractor import Extractor
from booklens.model.model import EncodedBatch, Model
from booklens.model.norms import PERCENTILES, measured
from booklens.model.statistics import IndexedBook
from booklens.model.verdict import Verdict
from booklens.plugin.registry import registry
from booklens.plugin.reporting import Chart, Measure
from booklens.progress import notes
from booklens.reading.source import Source
from booklens.text.book import Book

_NEIGHBOURS = 5
_NO_TITLES = ("", "untitled", "unknown", "word document")  # as programs fill the field in


@dataclass(frozen=True)
class Standing:
    """A measure of the book. `spreads` has the percentiles of each class among `genre`'s books."""

    measure: Measure
    value: float
    genre: str = ""
    spreads: list[Floats] | None = None

    def percentile(self, label: int) -> float:
        """How many in 100 of that class's books have a lower value, ties counting half."""
        assert self.spreads is not None
        spread = self.spreads[label]
        tied = PERCENTILES[spread == self.value]
        return float(tied.mean() if len(tied) else np.interp(self.value, spread, PERCENTILES))


@dataclass(frozen=True)
class Curve:
    """A chart's lines, with a value for each section."""

    title: str
    about: str
    lines: dict[str, Floats]
    shown: str


@dataclass(frozen=True)
class Assessment:
    """What the model cannot support is None, or empty.

    `chance` is the probability of the outcome, or of the genre that the newer draft is given.
    """

    title: str
    author: str
    file_name: str
    book: Book
    verdict: Verdict
    chance: float
    genre_weights: Floats
    breakdown: Breakdown | None
    standings: list[Standing]
    sections: Sections
    curves: list[Curve]
    passages: RatedPassages | None
    words: list[habits.Habit] | None
    phrases: list[habits.Habit]
    neighbours: list[IndexedBook]


def assess(
    model: Model, source: Source, genre: str | None, like: Assessment | None = None
) -> Assessment:
    """With `like`, the book is taken to have that one's genre and is scored for the same class."""
    book, profile = source.open(), model.profile
    title = source.path.stem if book.title.lower() in _NO_TITLES else book.title
    batch = model.encode([book], [source])
    if batch.faults:
        raise ReadError(f"There can be no report on {source.path}. {batch.faults[0]}")
    weights = like.genre_weights if like else model.infer_genres(batch, [genre])
    (verdict,) = model.verdicts([str(source.path)], batch, [genre], weights)
    shown = (like.verdict if like else verdict).predicted
    genre, sections = verdict.genre or "", Sections.of(book)
    passages = rated_passages(model, book, weights, shown)
    prediction = model.predict_encoded(batch.encoded, weights)
    norms = profile.norms if profile and profile.norms.words else None
    return Assessment(
        title,
        book.author,
        source.path.name,
        book,
        verdict,
        float(model.target.estimate(prediction, shown)[0]),
        weights,
        breakdown(model, batch, weights, shown) if profile else None,
        list(_standings(model, book, genre)),
        sections,
        list(_curves(book, sections, passages)),
        passages,
        habits.overused_words(book, norms, genre) if norms else None,
        habits.repeated_phrases(book),
        _neighbours(model, batch),
    )


def _standings(model: Model, book: Book, genre: str) -> Iterator[Standing]:
    values = {}
    for measure in registry().report_parts_of(Measure):
        if measure.modality not in values:
            extract = Extractor(registry().modalities[measure.modality], None)
            (values[measure.modality],) = extract([book])
        if isinstance(value := values[measure.modality], BaseException):
            notes.warning(f"The report goes without {measure.title!r}. {describe(value)}")
        elif np.isfinite(number := measured(measure, value)):
            found = model.profile and model.profile.norms.spreads(measure, genre)
            yield Standing(measure, number, *found or ())


def _curves(book: Book, sections: Sections, passages: RatedPassages | None) -> Iterator[Curve]:
    if passages:
        about = "How the model rates the passages there. 0 is this book's own average."
        line = {"score": sections.means(passages.scores, passages.middles)}
        yield Curve("The model's score", about, line, "{:+.1f}")
    for chart in registry().report_parts_of(Chart):
        try:
            lines = {name: sections.means(line) for name, line in chart.lines(book).items()}
        except Exception as error:  # one plugin's chart must not cost the page
            notes.warning(f"The report goes without {chart.title!r}. {describe(error)}")
            continue
        if lines := {name: line for name, line in lines.items() if np.isfinite(line).all()}:
            yield Curve(chart.title, chart.about, lines, chart.shown)


def _neighbours(model: Model, batch: EncodedBatch) -> list[IndexedBook]:
    """The nearest training books, well-known ones if the corpus tells them, one an author."""
    if model.profile is None or batch.coordinates is None:
        return []
    books, (likeness,) = model.profile.books, model.profile.pca_index.similarity(batch.coordinates)
    has_fame = any(book.is_well_known for book in books)
    nearest: dict[str, IndexedBook] = {}
    for at in np.argsort(-likeness):
        if likeness[at] > 0 and (books[at].is_well_known or not has_fame):
            nearest.setdefault(books[at].author or books[at].title, books[at])
    return list(nearest.values())[:_NEIGHBOURS]
