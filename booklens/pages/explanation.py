"""The page that `booklens explain` writes."""

from pathlib import Path
from typing import Any

import numpy as np

from booklens.arrays import Array
from booklens.evaluation.holdout import result_of
from booklens.evaluation.results import HeldOut
from booklens.files import PAGE_SUFFIXES
from booklens.fusion.dataset import FEWEST_BOOKS, Dataset
from booklens.fusion.model import Model
from booklens.model.seen_books import Familiarity
from booklens.model.top_features import top_features
from booklens.outputs import Draft, Outputs
from booklens.pages import findings, plots
from booklens.pages.plots import Plot
from booklens.pages.rendering import write_page
from booklens.scoring.metrics import decide

_MISSES = 10
_PLOTS = (
    "attention-by-modality",
    "attention-by-genre",
    "attention-by-book",
    "calibration",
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
    known = Familiarity.of(model, books, encoded)
    train = known.trained if len(known.trained) >= FEWEST_BOOKS else everyone
    judged = known.unseen if len(known.unseen) else everyone

    own = {name: each.take(judged) for name, each in inputs.items()}
    content = _judged(model, books.take(judged), own, known.held_out(model, books))
    learned_from = books.take(train)
    is_rated = np.isfinite(learned_from.ratings).mean() > 0.5
    if not model.target.genres:
        probability = model.predict_inputs(inputs, books.genres).probability[train]
        own = {name: each.take(train) for name, each in encoded.items()}
        content["telling"] = list(top_features(model, learned_from, own, probability))
        content["associations"] = findings.associations(
            learned_from, learned_from.ratings if is_rated else learned_from.labels
        )
    rows, places = findings.book_map(inputs)
    groups = {"by genre": [books.genres[row] for row in rows]} if len(set(books.genres)) > 1 else {}
    classes = _class_names(model, books.labels[rows])
    content["plots"].append(plots.map_of_books(places, {**groups, "by outcome": classes}))

    drawn: list[Plot] = content.pop("plots")
    for plot in drawn:
        draft(_plot_file(page, plot.name)).write_bytes(plot.svg)
    write_page(
        draft(page),
        "explanation.html",
        **content,
        model=model,
        plots={plot.name: plot for plot in drawn},
        all_seen=not len(known.unseen),
        overlapping=len(books) - len(known.trained) - len(known.unseen),
        has_training_set=known.has_training_set(model),
        described="this corpus's books" if train is everyone else "the training books",
        is_rated=is_rated,
    )
    return [_plot_file(page, plot.name) for plot in drawn]


def _class_names(model: Model, labels: Array) -> list[str]:
    names = [*model.target.class_names, "another genre"]
    return [names[label] for label in labels]


def _judged(
    model: Model, books: Dataset, inputs: dict[str, Any], held_out: HeldOut | None
) -> dict[str, Any]:
    """Scores, attention, calibration and errors on the books that the model is judged by."""
    prediction = model.predict_inputs(inputs, books.genres)
    titles = [record.source.title or record.id for record in books.records]
    drawn = []
    if (attention := prediction.attention) is not None and len(model.plugins) > 1:
        drawn.append(plots.attention_by_modality(attention, model.plugins))
        if len(set(books.genres)) > 1:
            drawn.append(plots.attention_by_genre(attention, model.plugins, books.genres))
        if np.ptp(attention, axis=0).max() > 0.01:
            drawn.append(plots.attention_by_book(attention, model.plugins, titles))
    probability, predicted = prediction.probability, decide(prediction.probability)
    is_right = predicted == books.labels
    is_binary = probability.ndim == 1
    confidence = np.maximum(probability, 1 - probability) if is_binary else probability.max(1)
    if held_out:
        shown = (probability, books.labels, model.target.class_names[1])
        chances, truths, outcome = shown if is_binary else (confidence, is_right, "right")
        drawn.append(plots.calibration(chances, truths, outcome, books.clusters))
    said, truth = _class_names(model, predicted), _class_names(model, books.labels)
    misses = [
        {
            "title": titles[at],
            "record": books.records[at],
            "said": said[at],
            "truth": truth[at],
            "confidence": confidence[at],
        }
        for at in np.argsort(-confidence)
        if not is_right[at]
    ]
    return {
        "result": held_out and result_of(model, held_out, prediction),
        "plots": drawn,
        "titles": titles,
        "misses": misses[:_MISSES],
        "turned": list(findings.turned_books(model, inputs, books.genres, books.labels)),
    }
