"""The books' metadata as typed columns, for `Corpus.to_frame` and `export`."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from booklens.corpus.cells import is_blank
from booklens.corpus.columns import Columns
from booklens.corpus.headers import ROLES
from booklens.corpus.numerals import Numeral
from booklens.corpus.record import Record, plain_name
from booklens.corpus.texts import TextSource
from booklens.errors import CorpusError, unknown
from booklens.progress import notes

TypedColumns = dict[str, list[object]]

_ALWAYS: dict[str, Callable[[Record], object]] = {
    "path": lambda record: str(record.source.path) if record.source.has(["text"]) else None,
    "title": lambda record: record.source.title,
    "author": lambda record: record.source.author,
    "genre": lambda record: record.genre,
    "rating": lambda record: record.rating,
    "label": lambda record: record.label,
    "is_test": lambda record: record.is_test,
}
_PARSED = _ALWAYS | {
    "cover": lambda record: record.source.cover and str(record.source.cover),
    "split": lambda record: record.split or None,
}
_BOOLEANS = {"true": True, "false": False}


def metadata_of(records: Sequence[Record], wanted: Iterable[str]) -> TypedColumns:
    """Columns by name, with None for a blank. "all" is ours, and then the manifest's others."""
    manifest = Columns.of(records) if records else Columns({})
    headers = {plain_name(name): name for name in _ALWAYS}
    if not all(record.source.has(["text"]) for record in records):
        headers["cover"] = "cover"
    for name in manifest.cells:
        headers.setdefault(name, name if name in ROLES else manifest.spellings.get(name, name))
    left_out = ("path", "text") if has_texts(records) else ()
    # Ours come once, under our names. The label keeps its header too, which names the outcome.
    every = [n for n in headers if _role(manifest, n) in (n, "label") and n not in left_out]
    metadata = {}
    for typed in wanted:
        if (asked := plain_name(typed)) not in (*headers, "all", "id"):
            raise unknown("column", typed, [*headers.values(), "all"])
        for name in every if asked == "all" else [asked]:
            if name != "id":  # every table has the ids already
                metadata[headers[name]] = _column(records, manifest, name)
    return metadata


def has_texts(records: Sequence[Record]) -> bool:
    """Whether the books came as a column of texts, in place of paths."""
    return any(isinstance(record.source, TextSource) for record in records)


def _role(manifest: Columns, name: str) -> str:
    """The role that a column fills alone, unlike a surname beside a first name. Else its name."""
    role = manifest.role(name)
    return role if manifest.header(role) == name else name


def _column(records: Sequence[Record], manifest: Columns, name: str) -> list[object]:
    if parsed := _PARSED.get(_role(manifest, name).replace(" ", "_")):
        return list(map(parsed, records))
    values = _values(manifest, name)
    return [values.get(record.columns[name]) for record in records]


def _values(manifest: Columns, name: str) -> Mapping[str, object]:
    """The value of each cell but the blanks: all booleans, all numbers, or else all text."""
    cells = [cell for cell in dict.fromkeys(manifest.cells[name]) if not is_blank(cell)]
    if all(cell.lower() in _BOOLEANS for cell in cells):
        return {cell: _BOOLEANS[cell.lower()] for cell in cells}
    if all(Numeral.of(cell) and not _is_code(cell) for cell in cells):
        try:
            numbers = manifest.numbers(name)
        except CorpusError as error:
            notes.warning(f"{error} Until then it is given as text.")
        else:
            are_whole = all(n.is_integer() and abs(n) < 2**53 for n in numbers.values())
            return {cell: int(n) for cell, n in numbers.items()} if are_whole else numbers
    return {cell: str(cell) for cell in cells}


def _is_code(cell: str) -> bool:
    """Digits that a float would lose: an ISBN's leading zero, or the end of a long key."""
    return cell.isdecimal() and cell != f"{float(cell):.0f}"
