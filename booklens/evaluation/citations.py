"""The works that a study should cite."""

import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from booklens.corpus.columns import BookCells
from booklens.corpus.record import Record
from booklens.evaluation.provenance import components_of
from booklens.files import json_digest
from booklens.loading.experiment import Experiment
from booklens.plugin.papers import PAPER_2017

# A component may name several works in a row, each as "Authors (Venue Year), Title."
_NEXT_WORK = re.compile(r"(?<=[.?!]) (?=[^.()]+ \([^()]*\d{4}\), )")
_YEAR = re.compile(r"\d{4}\)")
# By a digest of the manifest's ids, so that a user may add columns and reorder rows.
_DATA_SETS = {"cfcd18017a2966b7c8224753149cd160": PAPER_2017}  # 'datasets get goodreads'


def citations(experiment: Experiment) -> list[str]:
    """Of booklens, then of the components and any known data set. Each work comes once."""
    own = (
        f"The booklens contributors, booklens {version('booklens')}: turn books into features "
        "and predict whether readers will like them. Software."
    )
    works = [work for each in components_of(experiment) for work in works_in(each.citation)]
    return list(dict.fromkeys([own, *works, *_data_sets(experiment.data.records)]))


def works_in(citation: str) -> Iterator[str]:
    work = ""
    for piece in _NEXT_WORK.split(" ".join(citation.split())):
        if _YEAR.search(work):  # or else the full stop was an initial's
            yield work
            work = ""
        work = f"{work} {piece}".strip()
    yield from filter(None, [work])


def _data_sets(records: Sequence[Record]) -> list[str]:
    rows = (record.columns for record in records)
    manifests = {id(row.manifest): row.manifest for row in rows if isinstance(row, BookCells)}
    parts = (part for each in manifests.values() for part in getattr(each, "manifests", [each]))
    digests = (json_digest(sorted(part.cells.get("id", ()))) for part in parts)
    return [_DATA_SETS[digest] for digest in digests if digest in _DATA_SETS]
