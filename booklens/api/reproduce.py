"""The papers' tables, ours beside theirs."""

from dataclasses import dataclass
from pathlib import Path

from booklens.api.arguments import CorpusLike, corpus_and_store
from booklens.api.destinations import outputs_for
from booklens.errors import UsageError
from booklens.evaluation.paper_tables import as_markdown, write_answers
from booklens.evaluation.reproduction import CellResult, cells_matching, run_cells


@dataclass(frozen=True)
class Reproduction:
    """The papers' experiments, run again.

    Attributes:
        answers: our figure for each published one.
        markdown, csv: the two files that were written.
    """

    answers: list[CellResult]
    markdown: Path
    csv: Path


def reproduce(
    corpus: CorpusLike = ".",
    *,
    store: str | Path | None = None,
    only: str = "",
    out: str | Path | None = None,
    seed: int | None = None,
    force: bool = False,
) -> Reproduction:
    """Run every published experiment that the plugins list, and write Markdown and CSV.

    It extracts what the store lacks, and a second call takes up where the first one stopped.

    Args:
        only: run just the rows whose table and name, as in "2017, Table 3: Char 5-gram", hold this.
        out: the Markdown file, by default `reproduction.md` in the store. The CSV goes beside it.
        force: replace a file that is not booklens's own unchanged output.
    """
    cells, (corpus, found) = cells_matching(only), corpus_and_store(corpus, store)
    outputs, named = outputs_for(corpus, found, force), Path(out or found.folder / "reproduction")
    if not named.name:
        raise UsageError(f"{named} is a folder. Name a file to write.")
    markdown, csv = (
        outputs.claim(named.with_suffix(suffix), "reproduction", make_folder=not out)
        for suffix in (".md", ".csv")
    )
    result = Reproduction(run_cells(cells, corpus, found, seed), markdown, csv)
    with outputs.writing() as draft:
        write_answers(draft(csv), result.answers)
        draft(markdown).write_text(as_markdown(result.answers), encoding="utf-8")
    return result
