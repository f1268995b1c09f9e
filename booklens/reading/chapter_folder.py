"""Which files of a folder are the chapters of one book, and in what order."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from booklens.errors import ReadError, some
from booklens.reading.limits import MOST_UNPACKED_BYTES, check_size
from booklens.reading.listing import listings
from booklens.reading.ordering import natural_order, title_of, unplaced

MOST_FILES = 10_000

# Of one chapter in several formats, the one that authors write in comes before their exports.
_PREFERRED = (".docx", ".odt", ".md", ".markdown", ".rtf", ".txt", ".html", ".epub")
_NOT_CHAPTERS = re.compile(
    r"[\W_]*(old( versions?| drafts?)?|(earlier|previous) (versions?|drafts?)|back ?ups?|archived?"
    r"|trash|deleted( scenes)?|cuts?( scenes)?|unused|research|notes)",
    re.IGNORECASE,
)
_VERSION = re.compile(
    r"^copy of |[ _-]+(copy( \d+)?|v\d+|final|draft ?\d*|old|new|revised|edited)\b.*"
    r"| ?\((\d+|.*conflict.*)\)$",
    re.IGNORECASE,
)
_NAMELESS = re.compile("_?index|text|content|main", re.IGNORECASE)
_PLAIN = (".txt", ".text", ".md", ".markdown", ".html", ".htm", ".xhtml", ".xml", ".tei")
_ZIPPED = (".docx", ".odt", ".epub")


@dataclass(frozen=True)
class ChapterFile:
    """`titles` come from the names of its folders below the book's, and last from its own."""

    path: Path
    titles: tuple[str, ...]


@dataclass
class ChapterFolder:
    """A book that is kept as a file a chapter.

    Attributes:
        passed_over: the manuscripts in it that are no chapters, and why.
        unplaced: the files and folders whose names do not tell their places.
        versions: pairs of files such as "Chapter 3" and "Chapter 3 copy".
        fault: why it cannot be read, or "".
    """

    path: Path
    chapters: list[ChapterFile] = field(default_factory=list)
    passed_over: dict[Path, str] = field(default_factory=dict)
    unplaced: list[Path] = field(default_factory=list)
    versions: list[tuple[Path, Path]] = field(default_factory=list)
    fault: str = ""

    @classmethod
    def of(cls, path: Path) -> Self:
        folder = cls(path)
        try:
            folder.chapters = list(folder._in_order(folder._texts()))
        except ReadError as error:
            folder.fault = str(error)
        return folder

    def _texts(self) -> list[Path]:
        texts: list[Path] = []
        unread: dict[Path, str] = {}
        for listing in listings(self.path):
            texts += listing.texts
            unread |= listing.unread
            if len(texts) + len(unread) > MOST_FILES:
                raise ReadError(
                    f"{self.path} is over the limit of {MOST_FILES:,} files for one book. "
                    "Give the folder that holds only its chapters."
                )
        self._pass_over(texts, unread)
        if faults := [why for path, why in unread.items() if path not in self.passed_over]:
            if self.path in unread:
                raise ReadError(unread[self.path])
            raise ReadError(
                f"A chapter of {self.path} may be missing. {some(faults, 10, ' ')} "
                "What is no chapter must be moved out of the folder."
            )
        if not texts:
            raise ReadError(f"There are no chapters in {self.path}: it holds no book's file.")
        _check_sizes(self.path, texts)
        return [path for path in texts if path not in self.passed_over]

    def _pass_over(self, texts: Sequence[Path], unread: Mapping[Path, str]) -> None:
        kept: dict[tuple[Path, str], Path] = {}
        aside = {path: self._folder_aside(path) for path in [*texts, *unread]}
        has_others = not all(aside[path] for path in texts)
        for path in [*sorted(texts, key=_preference), *unread]:
            key = path.parent, path.stem.casefold()
            if has_others and aside[path]:
                self.passed_over[path] = f"it is in the folder {aside[path]}"
            elif key in kept:
                self.passed_over[path] = f"{kept[key].name} is read in its place"
            elif path not in unread:
                kept[key] = path

    def _folder_aside(self, path: Path) -> str:
        return next(filter(_NOT_CHAPTERS.fullmatch, path.relative_to(self.path).parts[:-1]), "")

    def _in_order(self, texts: Sequence[Path]) -> Iterator[ChapterFile]:
        """Files and the folders of parts are ordered together, level by level."""
        names: dict[Path, dict[Path, str]] = defaultdict(dict)
        for path in texts:
            name = path.stem
            while path != self.path and path not in names[path.parent]:
                names[path.parent][path] = name
                path, name = path.parent, path.parent.name
        waiting = [ChapterFile(self.path, ())]
        while waiting:
            if not (inside := names.get((entry := waiting.pop()).path)):
                yield entry
                continue
            paths, stems = list(inside), list(inside.values())
            self.unplaced += [paths[at] for at in unplaced(stems)]
            self.versions += _versions(inside)
            for at in reversed(natural_order(stems)):
                is_its_folder = entry.titles and len(stems) == 1 and _NAMELESS.fullmatch(stems[at])
                own = () if is_its_folder else (title_of(stems[at]),)
                waiting.append(ChapterFile(paths[at], (*entry.titles, *own)))


def _versions(names: Mapping[Path, str]) -> Iterator[tuple[Path, Path]]:
    first: dict[str, Path] = {}
    for path, name in names.items():
        if (other := first.setdefault(_VERSION.sub("", name).casefold(), path)) != path:
            yield other, path


def _preference(path: Path) -> tuple[bool, int]:
    suffix = path.suffix.lower()
    return not _size(path), _PREFERRED.index(suffix) if suffix in _PREFERRED else len(_PREFERRED)


def _size(path: Path) -> int:
    with suppress(OSError):  # reading it will say why
        return path.stat().st_size
    return 0


def _check_sizes(folder: Path, texts: Sequence[Path]) -> None:
    """The limits of one file hold for the sum, and are checked before any is read."""
    check_size(folder, sum(_size(path) for path in texts if path.suffix.lower() in _PLAIN))
    check_size(folder, sum(map(_size, texts)), MOST_UNPACKED_BYTES)
    check_size(folder, sum(map(_unpacked_size, texts)), MOST_UNPACKED_BYTES)


def _unpacked_size(path: Path) -> int:
    if path.suffix.lower() in _ZIPPED:
        with suppress(Exception), zipfile.ZipFile(path) as archive:  # reading it will say why
            return sum(member.file_size for member in archive.infolist())
    return _size(path)
