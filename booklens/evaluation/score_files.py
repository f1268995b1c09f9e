"""The scores of an evaluation as a table or a figure for a paper."""

import json
from collections.abc import Iterator
from math import isfinite, nan
from pathlib import Path
from typing import Any

from booklens.evaluation.markup import as_latex, as_markdown
from booklens.evaluation.results import Results
from booklens.evaluation.score_sections import sections
from booklens.files import write_csv
from booklens.scoring.metrics import Estimate

SUFFIXES = (".csv", ".md", ".tex", ".svg", ".pdf", ".png")

_COLUMNS = (
    *("table", "model", "corpus", "against", "input", "sentences"),
    *("metric", "value", "low", "high", "books", "outcome", "provenance", "citations"),
)


def write_scores(draft_path: Path, suffix: str, results: Results) -> None:
    """`suffix` gives the format, since a draft's own name does not."""
    suffix = suffix.lower()
    citations = list(dict.fromkeys(work for result in results for work in result.citations))
    record, caption = results[0].provenance, " ".join(results.heading.splitlines()) + "."
    if suffix == ".csv":
        rows = list(_tidy(results))
        rows[0] |= {"provenance": json.dumps(record), "citations": " | ".join(citations)}
        write_csv(draft_path, _COLUMNS, ([row.get(name) for name in _COLUMNS] for row in rows))
    elif suffix in (".md", ".tex"):
        written = as_markdown if suffix == ".md" else as_latex
        text = written(caption, results.shown(), citations, record)
        draft_path.write_text(text, "utf-8", newline="\n")
    else:
        from booklens.evaluation.score_figure import draw_scores

        about = json.dumps({"citations": citations, "provenance": record})
        draw_scores(draft_path, suffix[1:], results, caption, about)


def _tidy(results: Results) -> Iterator[dict[str, Any]]:
    """A row for each estimate. One that the books do not define is blank."""
    outcome = str(results[0].books.target)
    for section in sections(results):
        for row in section.rows:
            about = {"table": section.name, "books": section.books, "outcome": outcome, **row.keys}
            for metric, estimate in row.scores.items():
                yield about | _cells(metric, estimate)
    for each in results[0].agreements:
        about = {"table": "agreement", "books": len(each.books), "outcome": outcome}
        about |= {"corpus": each.corpora[0], "against": each.corpora[1]}
        kappa = None if each.kappa is None else Estimate(each.kappa, nan, nan)
        found = {"share": each.share, "kappa": kappa, "spearman": each.spearman}
        yield from (about | _cells(name, figure) for name, figure in found.items() if figure)


def _cells(metric: str, estimate: Estimate) -> dict[str, Any]:
    return {"metric": metric, **{key: float(n) for key, n in vars(estimate).items() if isfinite(n)}}
