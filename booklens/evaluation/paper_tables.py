"""The papers' tables with our figures in them, as CSV and Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from statistics import fmean

from booklens.errors import counted
from booklens.evaluation.authorship import Authorship
from booklens.evaluation.reproduction import CellResult
from booklens.files import write_csv
from booklens.scoring.metrics import Estimate

_TITLES = {"weighted_f1": "weighted F1", "accuracy": "accuracy", "mse": "mean squared error"}


def write_answers(path: Path, answers: Sequence[CellResult]) -> None:
    rows = list(map(as_row, answers))
    write_csv(path, list(rows[0]), (list(row.values()) for row in rows))


def as_row(answer: CellResult) -> dict[str, object]:
    cell = answer.cell
    ours = asdict(answer.ours) if answer.ours else dict.fromkeys(("value", "low", "high"))
    return {
        "table": answer.table.title,
        **{name: getattr(cell, name) for name in ("row", "column", "metric", "published")},
        "ours": ours.pop("value"),
        **ours,
        "comparable": answer.comparable,
        "remark": answer.remark,
        "method": cell.method,
        "plugins": ",".join(cell.plugins),
        "overlapping_test_books": answer.overlapping,
        "without_overlap": answer.without_overlap,
        **{f"{kind}_authors": n for kind, n in asdict(answer.authorship or Authorship()).items()},
    }


def as_markdown(answers: Sequence[CellResult]) -> str:
    lines = [
        "Each cell is **ours** (95% interval) / the paper's, on the test books: weighted F1 in",
        "percent, or mean squared error. † marks a cell that is not comparable, because the",
        "paper's run had an input that this corpus lacks.",
        *_caveats(answers),
    ]
    for title in dict.fromkeys(answer.table.title for answer in answers):
        lines += ["", *_table([answer for answer in answers if answer.table.title == title])]
    lines += ["", "### Baselines that read no text", "", *_baselines(answers)]
    return "\n".join(lines) + "\n"


def _caveats(answers: Sequence[CellResult]) -> Iterator[str]:
    """What the papers' protocol lets a model know of the test books."""
    scored = [answer for answer in answers if answer.ours]
    if scored:
        yield from ("", str(scored[0].authorship))
    if scored and scored[0].overlapping:
        books = counted(scored[0].overlapping, "test book")
        yield f"As in the papers, none is left out, though training books share text with {books}."
    for metric, title in _TITLES.items():
        changes = [
            answer.without_overlap - answer.ours.value
            for answer in answers
            if answer.ours and answer.cell.metric == metric and answer.without_overlap is not None
        ]
        if changes:
            mean, least, most = (_number(f(changes), metric, "+") for f in (fmean, min, max))
            spread = f" on average (from {least} to {most})" if len(changes) > 1 else ""
            yield f"On the test books without that overlap, our {title} changes by {mean}{spread}."


def _table(answers: Sequence[CellResult]) -> Iterator[str]:
    cells = {(answer.cell.row, answer.cell.column): answer for answer in answers}
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    yield from (f"### {answers[0].table.title}", "")
    yield from (answers[0].table.note, "") if answers[0].table.note else ()
    yield "| " + " | ".join(["features", *columns]) + " |"
    yield "|---" * (len(columns) + 1) + "|"
    for row in rows:
        texts = (_cell(cells[row, column]) if (row, column) in cells else "" for column in columns)
        yield "| " + " | ".join([row, *texts]) + " |"


def _baselines(answers: Sequence[CellResult]) -> Iterator[str]:
    """A line for each outcome and metric."""
    for (target, metric), own in {(a.cell.target, a.cell.metric): a for a in answers}.items():
        figures = (
            f"{'the mean' if metric == 'mse' else name} {_figure(estimate, metric)}"
            for name, estimate in own.baselines.items()
        )
        yield f"- {target}, {_TITLES[metric]}: {'; '.join(figures)}."


def _number(value: float, metric: str, sign: str = "") -> str:
    return f"{value:{sign}.3f}" if metric == "mse" else f"{100 * value:{sign}.1f}"


def _figure(estimate: Estimate, metric: str, mark: str = "") -> str:
    value, low, high = (_number(each, metric) for each in astuple(estimate))
    return f"{mark}{value}{mark} ({low}-{high})"


def _cell(answer: CellResult) -> str:
    theirs = _number(answer.cell.published, answer.cell.metric)
    if answer.ours is None:
        return f"{answer.remark.partition(' to run')[0]} / {theirs}"
    mark = "" if answer.comparable else " †"
    return f"{_figure(answer.ours, answer.cell.metric, '**')} / {theirs}{mark}"
