"""Every estimate of an evaluation, in groups that share a table or a row of plots."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from booklens.evaluation.results import Result, score_rows
from booklens.evaluation.tables import Scores


@dataclass(frozen=True)
class ScoreRow:
    """`label` is for a reader, and `keys` says the same by the columns of a tidy table."""

    label: str
    keys: Mapping[str, object]
    scores: Scores
    is_baseline: bool = False


@dataclass(frozen=True)
class ScoreSection:
    name: str
    title: str
    rows: Sequence[ScoreRow]
    books: int
    is_difference: bool = False


def sections(results: Sequence[Result]) -> list[ScoreSection]:
    books = len(results[0].books.ids)
    found = [_scores("scores", "Scores", results)]
    for name in results[0].by_corpus:
        parts = [result.by_corpus[name] for result in results]
        found.append(_scores("corpus", f"Scores on {name}", parts, corpus=name))
    if parts := [result.new_authors for result in results if result.new_authors]:
        found.append(_scores("new_authors", "Scores on new authors", parts))
    differences = {
        "text_gain": ("What the text adds to the metadata", _text_gains(results)),
        "comparison": ("Paired differences", _comparisons(results)),
        "ablation": ("What each input adds", _ablations(results)),
    }
    for name, (title, each) in differences.items():
        found.append(ScoreSection(name, title, list(each), books, is_difference=True))
    found.append(ScoreSection("learning_curve", "Learning curve", list(_curves(results)), books))
    return [section for section in found if section.rows]


def _scores(name: str, title: str, results: Sequence[Result], **keys: str) -> ScoreSection:
    baselines = {f"{each} baseline" for each in results[0].baselines}
    rows = [
        ScoreRow(model, {"model": model, **keys}, scores, model in baselines)
        for model, scores in score_rows(results).items()
    ]
    return ScoreSection(name, title, rows, len(results[0].books.ids))


def _text_gains(results: Sequence[Result]) -> Iterator[ScoreRow]:
    """A row a metric, since each has its own best rival."""
    for result in results:
        for metric in result.books.target.compared_metrics:
            if found := result.text_gain(metric):
                keys = {"model": result.method, "against": f"{found[0]} baseline"}
                yield ScoreRow(result.method, keys, {metric: found[1]})


def _comparisons(results: Sequence[Result]) -> Iterator[ScoreRow]:
    for first, second in combinations(results, 2):
        keys = {"model": first.method, "against": second.method}
        yield ScoreRow(f"{first.method} over {second.method}", keys, first.against(second).scores)


def _ablations(results: Sequence[Result]) -> Iterator[ScoreRow]:
    for result in results:
        for name, gain in result.ablation.items():
            label = f"{name}, to {result.method}" if len(results) > 1 else name
            yield ScoreRow(label, {"model": result.method, "input": name}, gain.scores)


def _curves(results: Sequence[Result]) -> Iterator[ScoreRow]:
    for result in (result for result in results if result.curve):
        for sentences, part in [*result.curve.items(), ("all", result)]:
            keys = {"model": result.method, "sentences": sentences}
            yield ScoreRow(str(sentences), keys, part.scores)
