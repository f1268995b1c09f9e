"""Putting the page together."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from booklens.contrasts.confounders import confounders_of
from booklens.contrasts.groups import in_words
from booklens.evaluation.held_out import HeldOut
from booklens.evaluation.results import result_of, score_rows
from booklens.evaluation.tables import score_table
from booklens.files import PAGE_SUFFIXES
from booklens.fusion.dataset import FEWEST_BOOKS, Dataset
from booklens.model.model import Model
from booklens.model.seen_books import SeenBooks
from booklens.model.top_features import top_features_by_score
from booklens.outputs import Draft, Outputs
from booklens.pages.explanation import findings, plots
from booklens.pages.explanation.associations import associations
from booklens.pages.plotting import Plot
from booklens.pages.rendering import write_page
from booklens.plugin.method import Input, Prediction

_MOST_CLASSES = 10  # that get their own top features, and their own colour on the map
_MISSES = 10
_PLOTS = (
    "attention-by-modality",
    "attention-by-genre",
    "attention-by-book",
    "calibration",
    "predicted-against-true",
    "map-of-books",
)


def claim_explanation(outputs: Outputs, page: Path) -> None:
    """The page, and every plot that may go with it."""
    outputs.claim(page, "explanation", suffixes=PAGE_SUFFIXES)
    for name in _PLOTS:
        outputs.claim(_plot_file(page, name), "plot", make_folder=True)


def _plot_file(page: Path, name: str) -> Path:
    return page.with_name(f"{page.stem}-plots") / f"{name}.svg"


def write_explanation(model: Model, books: Dataset, page: Path, draft: Draft) -> list[Path]:
    """Write the page, and each of its plots into a folder beside it."""
    encoded = model.encoding.encoded(books.values)
    inputs, everyone = model.encoding.joined(encoded), np.arange(len(books))
    seen = SeenBooks.of(model, books, encoded)
    train = seen.trained if len(seen.trained) >= FEWEST_BOOKS else everyone
    scored = seen.unseen if len(seen.unseen) else everyone

    own = {name: each.take(scored) for name, each in inputs.items()}
    content = _performance(model, books.take(scored), own, seen.held_out(model, books))
    own = {name: each.take(train) for name, each in encoded.items()}
    content |= _importance(model, books.take(train), own)
    drawn: list[Plot] = [*content.pop("plots"), _map(books, inputs)]
    for plot in drawn:
        draft(_plot_file(page, plot.name)).write_bytes(plot.svg)
    write_page(
        draft(page),
        "explanation.html",
        **content,
        model=model,
        plots={plot.name: plot for plot in drawn},
        all_seen=not len(seen.unseen),
        overlapping=len(books) - len(seen.trained) - len(seen.unseen),
        has_training_set=seen.has_training_set(model),
        described="this corpus's books" if train is everyone else "the training books",
    )
    return [_plot_file(page, plot.name) for plot in drawn]


def _class_names(books: Dataset) -> list[str]:
    names, labels = books.target.class_names, books.observed.labels
    return [names[label] if label < len(names) else "another" for label in labels]


def _map(books: Dataset, inputs: Mapping[str, Input]) -> Plot:
    rows, places = findings.book_map(inputs)
    books = books.take(rows)
    commonest = dict(Counter(classes := _class_names(books)).most_common(_MOST_CLASSES))
    groups = {"by genre": books.genres} if len(set(books.genres)) > 1 else {}
    groups["by outcome"] = [name if name in commonest else "another" for name in classes]
    return plots.map_of_books(places, groups)


def _importance(model: Model, books: Dataset, encoded: Mapping[str, Input]) -> dict[str, Any]:
    """The features that go with the model's scores, and with the true outcome."""
    scores = model.target.scores(model.predict_inputs(model.encoding.joined(encoded), books.genres))
    largest = sorted(scores, key=Counter(_class_names(books)).__getitem__, reverse=True)
    shown = {name: scores[name] for name in sorted(largest[:_MOST_CLASSES])}
    is_rated = np.isfinite(books.observed.ratings).mean() > 0.5
    outcome = books.observed.ratings if is_rated else books.observed.labels
    by_score = top_features_by_score(model, model.corpus_fits, books, encoded, shown)
    return {
        "top_features": [(name, each) for name, own in by_score.items() for each in own],
        "classes_left_out": max(len(scores) - _MOST_CLASSES, 0),
        "taken_out": in_words(list(confounders_of(books))),
        "associations": associations(books, outcome) if len(scores) == 1 else None,
        "associated_with": model.target.number_name if is_rated else f"“{largest[0]}”",
    }


def _performance(
    model: Model, books: Dataset, inputs: Mapping[str, Input], held_out: HeldOut | None
) -> dict[str, Any]:
    """Scores, attention, calibration and errors on the books that the model is scored by."""
    target, prediction = model.target, model.predict_inputs(inputs, books.genres)
    titles = [record.source.title or record.id for record in books.records]
    content: dict[str, Any] = {
        "plots": list(_attention_plots(model, books, prediction, titles)),
        "titles": titles,
        "genres": books.genres,
        "misses": target.misses(books.observed, prediction)[:_MISSES],
        "flipped": list(findings.flipped_predictions(model, inputs, books)),
    }
    if held_out:
        content["result"] = result = result_of(model, held_out, prediction)
        content["scores"] = [
            score_table(target, "", score_rows([result]), target.metrics),
            *target.shown_scale(),
            *target.shown_diagnostics(result.method, books.observed, result.prediction),
        ]
        content["plots"] += _fit_plots(books, prediction)
    return content


def _attention_plots(
    model: Model, books: Dataset, prediction: Prediction, titles: list[str]
) -> Iterator[Plot]:
    if (attention := prediction.attention) is not None and len(model.plugins) > 1:
        yield plots.attention_by_modality(attention, model.plugins)
        if len(set(books.genres)) > 1:
            yield plots.attention_by_genre(attention, model.plugins, books.genres)
        if np.ptp(attention, axis=0).max() > 0.01:
            yield plots.attention_by_book(attention, model.plugins, titles)


def _fit_plots(books: Dataset, prediction: Prediction) -> Iterator[Plot]:
    if reliability := books.target.reliability(books.observed, prediction):
        yield plots.calibration(*reliability, books.clusters)
    else:
        yield plots.predicted_against_true(prediction.rating, books.observed.ratings, books.target)
