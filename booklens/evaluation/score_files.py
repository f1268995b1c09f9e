"""The scores of an evaluation as a table or a figure for a paper."""

import json
from collections.abc import Iterator
from math import isfinite
from pathlib import Path
from typing import Any

from booklens.errors import counted
from booklens.evaluation.markup import as_latex, as_markdown
from booklens.evaluation.results import Results
from booklens.evaluation.score_sections import sections
from booklens.files import write_csv

SUFFIXES = (".csv", ".md", ".tex", ".svg", ".pdf", ".png")

_COLUMNS = (
    *("table", "model", "corpus", "against", "input", "sentences"),
    *("metric", "value", "low", "high", "books", "outcome", "provenance", "citations"),
)


def write_scores(draft_path: Path, suffix: str, results: Results) -> None:
    """`suffix` gives the format, since a draft's own name does not."""
    suffix = suffix.lower()
    citations = list(dict.fromkeys(work for result in results for work in result.citations))
    record = results[0].provenance
    if suffix == ".csv":
        rows = list(_tidy(results))
        rows[0] |= {"provenance": json.dumps(record), "citations": " | ".join(citations)}
        write_csv(draft_path, _COLUMNS, ([row.get(name) for name in _COLUMNS] for row in rows))
    elif suffix in (".md", ".tex"):
        written = as_markdown if suffix == ".md" else as_latex
        text = written(_caption(results), results.shown(), citations, record)
        draft_path.write_text(text, "utf-8", newline="\n")
    else:
        from booklens.evaluation.score_figure import draw_scores

        about = json.dumps({"citations": citations, "provenance": record})
        draw_scores(draft_path, suffix[1:], results, _caption(results), about)


def _caption(results: Results) -> str:
    first = results[0]
    about = [counted(len(first.books.ids), "book")]
    about += [first.design, counted(len(first.folds), "repeat")] if first.folds is not None else []
    scored = ", ".join(filter(None, about))
    return f"Outcome: {first.books.target}. Inputs: {', '.join(first.plugins)}. {scored}."


def _tidy(results: Results) -> Iterator[dict[str, Any]]:
    """A row for each estimate. One that the books do not define is blank."""
    outcome = str(results[0].books.target)
    for section in sections(results):
        for row in section.rows:
            about = {"table": section.name, "books": section.books, "outcome": outcome, **row.keys}
            for metric, estimate in row.scores.items():
                numbers = {key: float(n) for key, n in vars(estimate).items() if isfinite(n)}
                yield about | {"metric": metric, **numbers}
