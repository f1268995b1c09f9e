"""How well `Book.speeches` finds the quotations of the Project Dialogism Novel Corpus.

    python benchmarks/speech.py PDNC_FOLDER

The truth is each stretch of `subQuotationList`, as the corpus's annotators marked it (Vishnubhotla,
Hammond and Hirst, 2022). Texts are compared by their letters and digits alone, under two rules:

- exact: a speech is right if it has just the text of a true stretch, one to one and in order.
- overlap: a speech is right if true stretches cover over half of it, and a true stretch is found if
  speeches cover over half of it.

The annotators often cut a stretch at a quotation inside it, or at "(with a sigh)", which only the
first rule counts as an error. They leave out most letters and some thoughts, which both rules do.
"""

import ast
import csv
import sys
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from statistics import harmonic_mean, mean
from typing import NamedTuple

import numpy as np

import booklens

Span = tuple[int, int]


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, precision: float, recall: float) -> "Score":
        return cls(precision, recall, harmonic_mean([precision, recall]))


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def quotations(novel: Path) -> list[tuple[int, str]]:
    """Each true stretch, after its place in the novel's file."""
    with (novel / "quotation_info.csv").open(encoding="utf-8", newline="") as file:
        columns = ("quoteByteSpans", "subQuotationList")
        rows = [[ast.literal_eval(row[name]) for name in columns] for row in csv.DictReader(file)]
    return sorted((span[0], text) for row in rows for span, text in zip(*row, strict=True))


def letters_before(text: str) -> list[int]:
    return [0, *accumulate(map(str.isalnum, text))]


def true_spans(novel: Path, story: str) -> list[Span]:
    """Among the story's letters. One that was left out of the story is past its end."""
    before = letters_before((novel / "novel_text.txt").read_text("utf-8"))
    spans, shift = [], 0
    for place, text in quotations(novel):
        expected, wanted = before[min(place, len(before) - 1)] + shift, letters(text)
        nearest = (
            story.find(wanted, max(expected, 0)),
            story.rfind(wanted, 0, max(expected, 0) + len(wanted)),
        )
        start = min(
            (at for at in nearest if at >= 0), key=lambda at: abs(at - expected), default=len(story)
        )
        if start < len(story) and len(wanted) > 30:  # long enough to be the very passage
            shift += start - expected
        spans.append((start, start + len(wanted)))
    return spans


def share_covered(spans: list[Span], by: list[Span], size: int) -> float:
    is_inside = np.zeros(size, bool)
    for start, end in by:
        is_inside[start:end] = True
    return mean(bool(2 * is_inside[start:end].sum() > end - start) for start, end in spans)


def score(novel: Path) -> dict[str, Score]:
    book = booklens.read_book(novel / "novel_text.txt")
    true = [letters(text) for _, text in quotations(novel)]
    found = [letters(speech.text) for speech in book.speeches]
    blocks = SequenceMatcher(None, true, found, autojunk=False).get_matching_blocks()
    right = sum(block.size for block in blocks)
    story, before = letters(book.text), letters_before(book.text)
    ours = [(before[speech.start], before[speech.end]) for speech in book.speeches]
    theirs, size = true_spans(novel, story), len(story)
    return {
        "exact": Score.of(right / len(found), right / len(true)),
        "overlap": Score.of(share_covered(ours, theirs, size), share_covered(theirs, ours, size)),
    }


def scores(folder: Path) -> dict[str, dict[str, Score]]:
    """By novel, with their "mean" last, and then by rule."""
    novels = sorted(path.parent for path in folder.rglob("quotation_info.csv"))
    found = {novel.name: score(novel) for novel in novels}
    means = {
        rule: Score(*np.mean([each[rule] for each in found.values()], 0))
        for rule in ("exact", "overlap")
    }
    return found | {"mean": means}


if __name__ == "__main__":
    print("| novel | exact: precision | recall | F1 | overlap: precision | recall | F1 |")
    print("|---" * 7 + "|")
    for name, rules in scores(Path(sys.argv[1])).items():
        cells = (f"{share:.3f}" for each in rules.values() for share in each)
        print(f"| {name} | {' | '.join(cells)} |")
