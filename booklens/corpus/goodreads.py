"""The Goodreads benchmark of Maharjan, Arevalo, Montes, González and Solorio (EACL 2017).

Its authors publish it without a licence, so it is fetched for the user and never shipped.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from booklens.corpus.archives import files_at
from booklens.corpus.record import plain_name
from booklens.corpus.sheets import read_sheet
from booklens.errors import CorpusError, UsageError
from booklens.files import write_csv
from booklens.progress import bar

_BOOK_LIST = "books_meta_info.tsv"
_RATINGS = "gutenberg_goodread_2016_match.xlsx"


@dataclass(frozen=True)
class Release:
    """Where an archive is, and what must be in it.

    The checksum covers the files' names and bytes and not the archive's, which GitHub may
    compress anew.
    """

    url: str
    files: int
    sha256: str


RELEASE = Release(
    "https://github.com/sjmaharjan/emotion_flow/archive/"
    "6f37b2a635005fca9b1473a4e94901b9f375aca0.tar.gz",
    files=1005,
    sha256="74ad2e8ecbf11f72c157b9a11fb85dbf310cec1dbedddd951be84d16c760a073",
)


def get_goodreads(folder: Path, origin: str | None = None, release: Release = RELEASE) -> None:
    """Lay the benchmark out as a corpus. `folder` appears whole or not at all."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UsageError(f"{folder} is already there and not empty. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(dir=folder, prefix=".unpacking-") as scratch:
            files = _unpack(origin or release.url, Path(scratch), release)
            _lay_out(files, folder)
    finally:
        if not any(folder.iterdir()) and folder.resolve() != Path.cwd():
            folder.rmdir()


def _unpack(origin: str, scratch: Path, release: Release) -> dict[str, Path]:
    files: dict[str, Path] = {}
    checksums = {}
    with bar("Unpacking", release.files) as advance:
        for path, read in files_at(origin):
            if path.name in (_BOOK_LIST, _RATINGS):
                name = path.name
            elif path.match("data_all/*/*/[0-9]*.txt"):
                name = "/".join(path.parts[-3:])
            else:
                continue
            data = read()
            checksums[name] = hashlib.sha256(data).hexdigest()
            files[name] = scratch / f"{len(files)}{path.suffix}"
            files[name].write_bytes(data)
            advance(1)
    listing = "".join(f"{checksums[name]} {name}\n" for name in sorted(checksums))
    found = hashlib.sha256(listing.encode()).hexdigest()
    if found != release.sha256:
        raise CorpusError(
            f"{origin} is not the published benchmark: it has {len(files)} of its {release.files} "
            f"files, with the checksum {found}. Get it again from {release.url}."
        )
    return files


def _lay_out(files: dict[str, Path], folder: Path) -> None:
    details = {row["filename"]: row for row in _rows(files[_RATINGS], "filename")}
    (folder / "books").mkdir()
    manifest = []
    # Some books are filed under two genres. The authors' list gives each one.
    for listed in _rows(files[_BOOK_LIST], "books"):
        name, label = listed["books"], int(listed["actual"])
        number, book = name.partition("_")[0], details[name]
        path = f"books/{number}.txt"
        files[f"{listed['genre']}/{('failure', 'success')[label]}/{name}"].rename(folder / path)
        # A few books were matched with another on Goodreads, whose title and fame are not theirs.
        surname = book["pg.creators"].partition(",")[0].rpartition(" ")[2]
        is_match = book["gr.title"] and plain_name(surname) in plain_name(book["gr.author"])
        title = book["gr.title"] if is_match else book["pg.fancy title"].rsplit(" by ", 1)[0]
        about = (title, book["pg.creators"], plain_name(listed["genre"]))
        ratings = book["avg rating 2016"], book["ratings 2016"] if is_match else ""
        manifest.append((number, path, *about, *ratings, label, listed["split"].lower()))
    header = ("id", "path", "title", "author", "genre", "rating", "raters", "label", "split")
    write_csv(folder / "books.csv", header, sorted(manifest, key=lambda row: int(row[0])))


def _rows(path: Path, key: str) -> list[dict[str, str]]:
    sheet = read_sheet(path, [key])
    header = list(map(plain_name, sheet.header))
    blank = dict.fromkeys(header, "")
    return [blank | dict(zip(header, row, strict=False)) for row in sheet.rows.values()]
