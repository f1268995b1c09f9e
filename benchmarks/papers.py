"""Run `booklens reproduce`, write benchmarks/papers.md, and print docs/results.md's summary."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import booklens
from harness import parser_for

PAGE = Path(__file__).with_name("papers.md")
HEADER = """# The papers' tables

`python benchmarks/papers.py` writes this file, from `booklens reproduce` with default options.
[Results](../docs/results.md#the-papers-tables) has a summary, and how our runs differ.

"""


def summary(cells: pd.DataFrame) -> Iterator[str]:
    """For each table, our weighted F1 against the published one, over its comparable cells."""
    yield "| table | cells | ours minus published: mean | range | our best | published best |"
    yield "|---" * 6 + "|"
    scored = cells[cells.comparable & (cells.metric == "weighted_f1")]
    for title, table in scored.groupby("table", sort=False):
        ours, published = 100 * table.ours, 100 * table.published
        gap = ours - published
        spread = f"{gap.min():+.1f} to {gap.max():+.1f}" if len(table) > 1 else ""
        best = f"{ours.max():.1f} | {published.max():.1f}"
        yield f"| {title} | {len(table)} | {gap.mean():+.1f} | {spread} | {best} |"


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--store", type=Path, help="a second run resumes from what it holds")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        done = booklens.reproduce(given.corpus, store=given.store, out=Path(scratch, "papers.md"))
        PAGE.write_text(HEADER + done.markdown.read_text("utf-8"), "utf-8")
        print("\n".join(summary(pd.read_csv(done.csv))))
