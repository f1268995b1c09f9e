"""Results as JSON."""

from dataclasses import asdict
from typing import Any

import numpy as np

from booklens.evaluation.results import Result
from booklens.evaluation.tables import Difference, Scores


def as_json(result: Result) -> dict[str, Any]:
    return {
        "method": result.method,
        "plugins": list(result.plugins),
        "target": str(result.books.target),
        "n_train": result.n_train,
        **_scored(result),
        **result.diagnostics,
        **_judged(result),
        "metadata": list(result.books.metadata),
        "too_few": result.books.sample.too_few or None,
        "authors": result.books.authorship and asdict(result.books.authorship),
        "notes": result.notes,
        "attention": result.mean_attention or None,
        "options": list(result.options),
        "by_genre": {genre: _scored(part) for genre, part in result.by_genre.items() if genre},
        "by_corpus": {name: _part(each) for name, each in result.by_corpus.items()},
        "new_authors": result.new_authors and _part(result.new_authors),
        "agreement": list(map(asdict, result.agreements)),
        "comparisons": list(map(_difference, result.comparisons)),
        "ablation": {name: _difference(each) for name, each in result.ablation.items()},
        "learning_curve": [
            {"sentences": n, **_flat(each.scores)} for n, each in result.curve.items()
        ],
        "provenance": dict(result.provenance),
        "citations": list(result.citations),
    }


def _part(result: Result) -> dict[str, Any]:
    return _scored(result) | _judged(result)


def _judged(result: Result) -> dict[str, Any]:
    both = result.with_metadata
    return {
        "gain": _gain(result),
        "with_metadata": both and _flat(both.scores),
        "text_gain": both and _gain(both),
        "verdict": result.verdict,
    }


def _gain(result: Result) -> dict[str, Any]:
    gains = {metric: result.gain(metric) for metric in result.books.target.compared_metrics}
    over = {metric: name for metric, (name, _) in gains.items()}
    return {**_flat({metric: gain for metric, (_, gain) in gains.items()}), "over": over}


def _scored(result: Result) -> dict[str, Any]:
    baselines = {name: _flat(scores) for name, scores in result.baselines.items()}
    return {"n_test": len(result.books.ids), **_flat(result.scores), "baselines": baselines}


def _difference(difference: Difference) -> dict[str, Any]:
    p = difference.mcnemar_p
    return {"against": difference.against, **_flat(difference.scores), "mcnemar_p": p}


def _flat(scores: Scores) -> dict[str, Any]:
    def number(value: float) -> float | None:
        return value if np.isfinite(value) else None

    intervals = {name: [number(each.low), number(each.high)] for name, each in scores.items()}
    return {**{name: number(each.value) for name, each in scores.items()}, "intervals": intervals}
