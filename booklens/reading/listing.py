"""Sorting the files under a folder into texts, pictures, and manuscripts that cannot be read."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from booklens import receipts
from booklens.files import PAGE_SUFFIXES, is_our_page
from booklens.reading.covers import is_picture
from booklens.reading.readers import is_book, reader_for, unknown_format
from booklens.reading.unsupported import export_advice, package_advice, xml_advice

DEFAULT_STORE = "booklens-store"
_LEFT_BY_PROGRAMS = (".", "~$", "__MACOSX", "__pycache__", "$RECYCLE.BIN", "@eaDir", DEFAULT_STORE)
_READ_ME = re.compile(r"[\W_]*read[ _-]?me([ _-]first|\.[a-z]{2})?", re.IGNORECASE)
_HOUSEKEEPING = re.compile(
    r"licen[cs]e|copying|notice|authors|changelog|makefile|dockerfile|icon\r|\w+sums|#.*#|.*~",
    re.IGNORECASE,
)
_NO_MANUSCRIPTS = frozenset(
    f".{suffix}"
    for kind in (
        "csv tsv tab xls xlsx xlsm ods numbers gsheet parquet feather arrow sav dta rds rdata",
        "h5 hdf5 booklens model npz npy mtx pkl pickle joblib pt safetensors bin vec sqlite db",
        "json jsonl yaml yml toml ini cfg conf plist opf ncx rdf bib ris dtd xsd xsl xslt rng",
        "py pyc ipynb r rproj jl js css scss lua sh bat cmd ps1 sql exe dll so sty cls bst",
        "svg eps ico heic heif avif jp2 jfif psd ai xcf emf wmf ttf otf woff woff2 thmx",
        "mp3 m4a m4b wav flac ogg aac mp4 mov avi mkv ppt pptx odp key gslides",
        "log tmp temp bak wbk asd old orig swp lock lck lnk url webloc identifier md5 sha256",
        "aux toc out bbl blg fls fdb_latexmk",
    )
    for suffix in kind.split()
)
_OF_SCORES = (".md", ".pdf", ".png")  # `evaluate --out` may write these, which books also are
_TEI_ROOTS = ("TEI", "TEI.2", "teiCorpus")


@dataclass
class Listing:
    """A folder's own files, in the order of their names.

    Attributes:
        unread: what may be a manuscript and cannot be read, with why and what to do.
    """

    folder: Path
    texts: list[Path] = field(default_factory=list)
    pictures: list[Path] = field(default_factory=list)
    unread: dict[Path, str] = field(default_factory=dict)

    def add(self, path: Path) -> None:
        if path.suffix.lower() in _OF_SCORES and "scores" in _written_as(path):
            return
        if is_picture(path):
            self.pictures.append(path)
        elif _READ_ME.fullmatch(path.stem) or is_our_page(path):
            return
        elif (root := _xml_root(path)) and root not in _TEI_ROOTS:
            if why := xml_advice(path, root):
                self.unread[path] = why
        elif is_book(path):
            self.texts.append(path)
        elif why := export_advice(path) or _unknown(path):
            self.unread[path] = why


def listings(root: Path) -> Iterator[Listing]:
    """Of a folder and all below it. Tables, stores, models and programs' litter are passed over."""
    waiting = [root]
    while waiting:
        listing = Listing(folder := waiting.pop())
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            yield Listing(folder, unread={folder: f"Cannot open {folder}: {error.strerror}."})
            continue
        names = [entry.name for entry in entries]
        if why := package_advice(folder, names):
            yield Listing(folder, unread={folder: why})
            continue
        subfolders, of_pages = [], _folders_of_pages(names)
        for entry in (each for each in entries if not _is_litter(each.name)):
            path = folder / entry.name
            if not os.path.isdir(entry):  # noqa: PTH112 - is_dir raises on a link that loops
                listing.add(path)
            elif entry.is_symlink():
                listing.unread[path] = (
                    f"{path} is a link to a folder, which booklens does not follow. "
                    "Put the folder itself here."
                )
            elif entry.name not in of_pages:
                subfolders.append(path)
        waiting += reversed(subfolders)
        yield listing


def _is_litter(name: str) -> bool:
    if name.startswith(".") and name.endswith(".icloud"):  # stands for a file not yet downloaded
        real = Path(name[1:].removesuffix(".icloud"))
        return not (is_book(real) or export_advice(real))
    return name.startswith(_LEFT_BY_PROGRAMS)


def _folders_of_pages(names: list[str]) -> set[str]:
    """Where a browser or Word keeps the pictures and frames of the pages that it saved."""
    stems = (name.rpartition(".")[0] for name in names if name.lower().endswith(PAGE_SUFFIXES))
    return {stem + ending for stem in stems for ending in ("_files", ".fld")}


def _xml_root(path: Path) -> str | None:
    """The root element of a file that only its suffix would give to the TEI reader."""
    reader = reader_for(path)
    if path.suffix.lower() != ".xml" or not reader or reader.name != "tei":
        return None
    from lxml import etree

    parser = etree.XMLPullParser(["start"], resolve_entities=False, no_network=True, recover=True)
    try:
        with path.open("rb") as file:
            parser.feed(file.read(1 << 16).lstrip())
    except OSError:
        return None  # reading it will say why
    except etree.XMLSyntaxError:
        pass
    tags = (str(element.tag) for _, element in parser.read_events())
    return re.split("[}:]", next(tags, "no element"))[-1]


def _written_as(path: Path) -> list[str]:
    """The kinds of output of booklens that it is, if any."""
    can_be = (path.parent / receipts.NAME).exists() and path.is_file() and os.access(path, os.R_OK)
    return [each.kind for each in receipts.of(path)] if can_be else []


def _unknown(path: Path) -> str | None:
    """A file of no known kind may be a manuscript too."""
    if path.suffix.lower() in _NO_MANUSCRIPTS or _HOUSEKEEPING.fullmatch(path.name):
        return None
    if not os.access(path, os.R_OK) or not path.is_file() or not path.stat().st_size:
        return None
    if _written_as(path):
        return None
    if not path.suffix:
        return f"{path} has no suffix to tell its format. Give it one, such as .txt."
    return unknown_format(path)
