"""Matching a manifest's headers to roles, such as author: by `--column`, by name or by synonym."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from booklens.corpus.cells import is_blank, label_of, split_of, spreadsheet_error
from booklens.corpus.columns import Columns, are_numbers, distinct_values
from booklens.corpus.numerals import Numeral
from booklens.corpus.record import plain_name
from booklens.corpus.sheets import Sheet, header_key
from booklens.errors import CorpusError, some, unknown
from booklens.progress import notes

Cells = Sequence[str]

# The likeliest first. `id` has none: taking up a "Book ID" would rename a store's books.
_OTHER_NAMES = {
    "path": "paths, file path, file name, file, files, book path, book file, text path, text file",
    "cover": "covers, cover path, cover file, cover file name, cover image, book cover, "
    "image path, image file, image",
    "title": "titles, book title, book name, work title, dc:title",
    "author": "authors, author name, author names, authors name, authors names, name of author, "
    "author full name, book author, book authors, primary author, main author, first author, "
    "author 1, writer, writers, writer name, written by, by, creator, creators, dc:creator, "
    "novelist, poet, autor, auteur",
    "genre": "genres, genre name, book genre, main genre, primary genre, genre 1, category, "
    "categories, book category, main category, primary category, subject, subjects",
    "rating": "average rating, avg rating, mean rating, rating average, rating avg, rating mean, "
    "goodreads rating, reader rating, book rating, user rating, star rating, average stars, "
    "stars, ratings, score",
    "raters": "ratings count, rating count, number of ratings, num ratings, no of ratings, "
    "n ratings, total ratings, number of raters, num raters",
    "label": "labels, liked, is liked, success, successful, is success, is successful, class, "
    "outcome, target",
    "split": "splits, data split, dataset split, train/test, train test split, partition, subset, "
    "set, dataset",
    "fold": "folds, cv fold, fold number, fold no, fold id, k fold",
}
_SYNONYMS = {
    ours: [ours, *map(header_key, names.split(","))] for ours, names in _OTHER_NAMES.items()
}
ROLE_OF_SYNONYM = {name: ours for ours, names in _SYNONYMS.items() for name in names}
ROLES = ("id", *_OTHER_NAMES)

_FIRST_NAMES = ("firstname", "givenname", "forename", "first")
_SURNAMES = ("lastname", "surname", "familyname", "last")
_AUTHOR_KEYS = ("authorlf", "authorsort", "authorid", "authorids", "writerid")
# A wrong guess at these would change what is predicted or scored, so two candidates give none.
_NEVER_GUESSED = ("rating", "label", "split", "fold")
_ALWAYS_FEW_GENRES = 30


def named_columns(sheet: Sheet, given: Mapping[str, str]) -> Columns:
    """The columns under their headers and their roles. `given` maps roles to headers.

    An empty header in `given` says that there is no such column.
    """
    theirs = _by_header(sheet)
    chosen = {ours: plain_name(header) for ours, header in given.items()}
    for ours, header in chosen.items():
        if ours not in ROLES:
            raise unknown("column", ours, ROLES)
        if header and header not in theirs:
            raise unknown(f"header in {sheet.name}:", header, theirs)
    taken = {*chosen, *chosen.values()}
    chosen |= {ours: ours for ours in ROLES if ours in theirs and ours not in taken}
    free = {h: cells for h, cells in theirs.items() if h not in {*ROLES, *chosen.values()}}
    if chosen.get("label") or chosen.get("rating"):  # then these are outcomes for --target
        chosen.setdefault("label", "")
        free.pop("score", None)

    found = {ours: _synonym(sheet, ours, free) for ours in _OTHER_NAMES if ours not in chosen}
    sources = {ours: [header] for ours, header in found.items() if header}
    if found.get("author") == "" and (parts := _author_parts(free)):
        sources["author"] = parts
    if sources:
        read = (f"{' and '.join(map(repr, them))} as {ours}" for ours, them in sources.items())
        notes.warning(f"In {sheet.name}, reading {', '.join(read)}.")
    sources |= {ours: [header] for ours, header in chosen.items() if header}

    cells = {header: column for header, column in theirs.items() if header not in ROLES}
    cells |= {ours: _joined([theirs[h] for h in headers]) for ours, headers in sources.items()}
    roles = {h: ours for ours, headers in sources.items() for h in headers if h not in ROLES}
    spellings = {plain_name(header): header for header in reversed(sheet.header)}
    return Columns(cells, roles, spellings)


def _by_header(sheet: Sheet) -> dict[str, Cells]:
    """The columns by `plain_name`.

    Of columns with one header, empty ones and copies are dropped. Differing ones are numbered if
    they hold free text, and are otherwise an error.
    """
    places = defaultdict(list)
    for at, header in enumerate(sheet.header):
        places[plain_name(header)].append(at)
    places.pop("", None)
    columns: dict[str, Cells] = {}
    for name, repeats in places.items():
        different = {cells: at for at in repeats if any(cells := sheet.column(at))}
        if len(different) < 2:
            columns[name] = next(iter(different), sheet.column(repeats[0]))
        elif name in ROLES or not all(map(_are_words, different)):
            spelled = " and ".join(f"{sheet.header[at]!r} (column {at + 1})" for at in repeats)
            raise CorpusError(
                f"{sheet.name} has {len(repeats)} columns named {name!r}: {spelled}. "
                "Keep one, or rename the others."
            )
        else:
            columns |= {f"{name} (column {at + 1})": cells for cells, at in different.items()}
    return columns


def _are_words(cells: Cells) -> bool:
    """Neither numbers nor yes and no, which are outcomes whatever their header."""
    return not (
        are_numbers(cells) or all(label_of(cell) is not None for cell in distinct_values(cells))
    )


def _synonym(sheet: Sheet, ours: str, free: Mapping[str, Cells]) -> str:
    """The synonymous header that fills a role, or ""."""
    named = [
        header
        for name in _SYNONYMS[ours]
        for header in free
        if header_key(header.partition(" (column ")[0]) == name and any(free[header])
    ]
    fitting = [header for header in named if _fits(sheet, ours, header, free[header])]
    if not fitting:
        is_needed = ours == "path" and not (sheet.may_hold_texts and "text" in free)
        return named[0] if named and is_needed else ""  # its missing files are then listed
    first, *others = fitting
    if not (rivals := [header for header in others if free[header] != free[first]]):
        return first
    doubt = f"In {sheet.name}, {' or '.join(map(repr, [first, *rivals]))} could be the {ours}."
    remedy = f"Say which it is with {sheet.column_option(ours)}."
    if ours == "path":
        raise CorpusError(f"{doubt} {remedy}")
    taken = "" if ours in _NEVER_GUESSED else first
    notes.warning(f"{doubt} Taking {repr(taken) if taken else 'none of them'}. {remedy}")
    return taken


def _fits(sheet: Sheet, ours: str, header: str, cells: Cells) -> bool:
    """Whether the cells are what the header suggests. If not, it is a column like any other."""
    values = distinct_values(cells)
    if ours == "genre" and len(values) > max(len(cells) / 2, _ALWAYS_FEW_GENRES):
        notes.warning(f"{header!r} is not read as the genre: few books share a value in it.")
        return False
    if ours in ("title", "author", "genre"):
        return _are_words(cells)
    tests: dict[str, Callable[[str], object]] = {
        "path": sheet.book,
        "cover": sheet.file,
        **dict.fromkeys(("raters", "fold"), Numeral.of),
        "rating": lambda cell: (n := Numeral.of(cell)) and 1 <= n.as_decimal <= 5,
        "label": lambda cell: label_of(cell) is not None,
        "split": split_of,
    }
    odd = {cell for cell in values if not tests[ours](cell)}
    is_mostly_right = 2 * sum(cell in odd for cell in cells) < sum(map(bool, cells))
    if odd and ours != "path" and (is_mostly_right or ours in header):
        held = some(map(repr, sorted(odd)))
        scale = f" A rating is from 1 to 5. For another scale, give --target {header!r}."
        remedy = scale if ours == "rating" else ""
        notes.warning(f"{header!r} is not read as the {ours}: it holds {held}.{remedy}")
    return not odd


def _author_parts(free: Mapping[str, Cells]) -> list[str]:
    """With no column of full names: those of first name and surname, or else an author id."""
    headers = {header_key(header): header for header in free if distinct_values(free[header])}

    def first_of(names: Sequence[str]) -> list[str]:
        return [headers[name] for name in names if name in headers][:1]

    def of_author(parts: Sequence[str]) -> list[str]:
        owned = [owner + part for owner in ("author", "authors", "writer") for part in parts]
        return first_of([*owned, *parts[:-1]])  # a bare "first" or "last" could be anything

    if surname := of_author(_SURNAMES):
        return of_author(_FIRST_NAMES) + surname
    return first_of(_AUTHOR_KEYS)


def _joined(columns: Sequence[Cells]) -> Cells:
    if len(columns) == 1:
        return columns[0]
    rows = zip(*columns, strict=True)
    return [
        next(filter(spreadsheet_error, row), " ".join(cell for cell in row if not is_blank(cell)))
        for row in rows
    ]
