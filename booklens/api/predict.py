"""Judging new books with a saved model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from booklens.corpus.record import plain_name
from booklens.errors import ReadError, UsageError, describe, unknown
from booklens.extraction.extractor import Extractor
from booklens.extraction.tasks import open_book
from booklens.fusion.model import Model
from booklens.fusion.saving import load_model
from booklens.plugin.features import Feature
from booklens.plugin.resources import ensure_all
from booklens.progress import bar, notes
from booklens.reading.source import Source, source_of

_BOOKS_AT_ONCE = 32


@dataclass(frozen=True)
class Verdict:
    """What a model says of one file. For a book that it cannot judge there is only a `reason`.

    A model of the genre predicts a genre's name, and gives that genre's probability.
    """

    path: str
    probability: float | None = None
    predicted: int | str | None = None
    rating: float | None = None
    rating_interval: list[float] | None = None
    reason: str | None = None


def predict(
    books: str | Path | Iterable[str | Path],
    model: Model | str | Path,
    genre: str | None = None,
    *,
    cover: str | Path | None = None,
) -> list[Verdict]:
    """The probability that readers will like each book.

    Without `genre` it is a mean over the model's genres. A book's cover is `cover`, or a picture
    beside it with the same stem.
    """
    paths = [books] if isinstance(books, str | Path) else list(books)
    if cover and len(paths) > 1:
        raise UsageError("--cover goes with one book. Put each cover beside its book instead.")
    sources = iter([source_of(path, cover) for path in paths])
    model = model if isinstance(model, Model) else load_model(model)
    genre = _known_genre(model, genre)
    textual = (recipe for recipe in model.recipes.values() if "text" in recipe.modality.reads)
    ensure_all(resource for recipe in textual for resource in recipe.modality.resources())
    extractors = {
        name: Extractor(recipe.modality, model.corpus_fits.get(name, {}).copy)
        for name, recipe in model.recipes.items()
    }
    verdicts = []
    with bar("Predicting", len(paths)) as advance:
        while batch := list(islice(sources, _BOOKS_AT_ONCE)):
            verdicts += _judge(batch, model, extractors, genre)
            advance(len(batch))
    return verdicts


def _known_genre(model: Model, genre: str | None) -> str | None:
    if list(model.genres) == [""]:
        if genre:
            notes.warning("The model was trained without genres, so the genre changes nothing.")
        return ""
    if genre is None:
        if len(model.genres) > 1:
            notes.warning("No genre was given, so each probability is a mean over the genres.")
        return None
    for known in sorted(model.genres, key=lambda known: known != plain_name(genre)):
        if known.replace("-", " ") == plain_name(genre).replace("-", " "):
            return known
    choices = ", ".join(filter(None, model.genres))
    hint = f"The model knows: {choices}. Without --genre it takes the mean over them."
    raise unknown("genre", genre, model.genres, hint)


def _judge(
    sources: list[Source], model: Model, extractors: Mapping[str, Extractor], genre: str | None
) -> list[Verdict]:
    limits = {recipe.max_sentences for recipe in model.recipes.values()}
    books = {limit: [open_book(source, limit) for source in sources] for limit in limits}
    values: dict[str, list[Feature | None]] = {}
    reasons: dict[int, str] = {}
    for name, recipe in model.recipes.items():
        values[name] = [None] * len(sources)
        wanted = [at for at, source in enumerate(sources) if recipe.applies_to(source)]
        outcomes = extractors[name]([books[recipe.max_sentences][at] for at in wanted])
        for at, outcome in zip(wanted, outcomes, strict=True):
            if isinstance(outcome, BaseException):
                blame = "" if isinstance(outcome, ReadError) else f"{name} failed. "
                reasons.setdefault(at, blame + describe(outcome))
            else:
                values[name][at] = outcome
    prediction = model.predict_values(values, [genre] * len(sources))
    answers = model.target.answers(prediction.probability)
    verdicts = []
    for at, source in enumerate(sources):
        if all(column[at] is None for column in values.values()):
            reasons.setdefault(at, f"It has none of what the model reads: {', '.join(values)}.")
        if at in reasons:
            verdicts.append(Verdict(str(source.path), reason=reasons[at]))
        else:
            rating = None if prediction.rating is None else float(prediction.rating[at])
            ends = (
                None
                if prediction.rating_interval is None
                else prediction.rating_interval[at].tolist()
            )
            verdicts.append(Verdict(str(source.path), *answers[at], rating, ends))
    return verdicts
