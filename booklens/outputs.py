"""The one writer of users' files. It replaces only booklens's own unchanged output.

A command claims each of its files before the work starts, and writes them all when it ends.
"""

import os
import shutil
import stat
import time
import unicodedata
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from booklens import receipts
from booklens.errors import UsageError
from booklens.files import FileInUseError, replace_with_retries

Draft = Callable[[Path], Path]
_DAY = 24 * 60 * 60


@dataclass(frozen=True)
class _Claim:
    path: Path  # as the user typed it
    real: Path  # with symbolic links resolved, so that a link is written through and kept
    kind: str
    about: Collection[str]
    replaces: Collection[str] | None
    vouches: Callable[[Path], bool] | None

    def conflict(self) -> str | None:
        """Why the existing file must not be replaced, if it must not."""
        if not self.real.exists() or not (found := self.real.stat()).st_size:
            return None
        if not stat.S_ISREG(found.st_mode):
            return "is no file"
        if not found.st_mode & stat.S_IWUSR or not os.access(self.real, os.R_OK):
            return "is write-protected"
        if not (written := receipts.of(self.real)):
            if self.vouches and self.vouches(self.real):
                return None
            return "was changed since booklens wrote it, or is not known to be booklens's"
        if not (alike := [each for each in written if each.kind == self.kind]):
            return f"holds booklens's {written[-1].kind}"
        if self.replaces is not None and not any(each.is_about(self.replaces) for each in alike):
            return f"is the {self.kind} on another book"
        return None


class Outputs:
    """The files of one command. With `force` it replaces any file but the command's `inputs`."""

    def __init__(self, force: bool = False, inputs: Iterable[str | Path | None] = ()) -> None:
        self._force, self._inputs = force, inputs
        self._claims: dict[Path, _Claim] = {}

    def claim(
        self,
        path: str | Path,
        kind: str,
        *,
        suffixes: tuple[str, ...] = (),
        make_folder: bool = False,
        about: Collection[str] = (),
        replaces: Collection[str] | None = None,
        vouches: Callable[[Path], bool] | None = None,
    ) -> Path:
        """Reserve an output file, and fail early if it could not be written at the end.

        Args:
            kind: what it will hold. Only an output of the same kind is replaced.
            suffixes: the allowed file extensions.
            make_folder: its folder need not be there yet.
            about: names for the book that it is about.
            replaces: only an output about a book with one of these names is replaced.
            vouches: a test of whether a file without a receipt is unchanged output.
        """
        path = Path(path)
        claim = _Claim(path, Path(os.path.realpath(path)), kind, about, replaces, vouches)
        _check_location(path, claim.real, make_folder)
        if path.exists() and _inode(path) in self._input_inodes:
            raise UsageError(
                f"{path} is there already, and this command reads it, so not even --force "
                "replaces it. Name another file."
            )
        _check_name(path, suffixes)
        for other in self._claims.values():
            if _normalised(other.real) == _normalised(claim.real):
                raise UsageError(
                    f"{path} is named for both the {other.kind} and the {kind}. Give each a file "
                    "of its own; --force cannot keep both."
                )
        if not self._force and (conflict := claim.conflict()):
            raise UsageError(
                f"{path} is there already, and {conflict}. Name another file, or replace it "
                "with --force (in Python, force=True)."
            )
        self._claims[path] = claim
        return path

    @contextmanager
    def writing(self) -> Iterator[Draft]:
        """Yield a function from a claimed path to its draft, the temporary file to write.

        The drafts replace their paths only if the block succeeds. If a path changed meanwhile,
        its draft is kept under a new name, which the error gives.
        """
        drafts: dict[Path, Path] = {}

        def draft_of(path: Path) -> Path:
            folder = self._claims[path].real.parent
            folder.mkdir(parents=True, exist_ok=True)
            _remove_old_drafts(folder)
            return drafts.setdefault(path, folder / f".booklens-{uuid.uuid4().hex[:8]}.draft")

        try:
            yield draft_of
            problems = [self._commit(self._claims[path], draft) for path, draft in drafts.items()]
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)
        if any(problems):
            raise UsageError("\n".join(filter(None, problems)))

    def _commit(self, claim: _Claim, draft: Path) -> str | None:
        real = claim.real
        _copy_permissions(real, draft)
        # The receipt comes first, so that whenever we are killed the file in place has one.
        with receipts.issued(real, draft, claim.kind, claim.about):
            problem = f"{claim.path} changed during the work: only --force replaces it."
            if self._force or not claim.conflict():
                try:
                    replace_with_retries(draft, real)
                    return None
                except FileInUseError as error:
                    problem = str(error)
        kept = draft.rename(real.with_stem(f"{real.stem[:50]}-new-{uuid.uuid4().hex[:6]}"))
        return f"{problem} What booklens made is in {kept}."

    @cached_property
    def _input_inodes(self) -> set[tuple[int, int]]:
        found = set()
        for each in filter(None, self._inputs):
            with suppress(OSError):  # reading it will say why
                found.add(_inode(Path(each)))
        return found


def _inode(path: Path) -> tuple[int, int]:
    found = path.stat()
    return found.st_dev, found.st_ino


def _normalised(path: Path) -> str:
    """Names that differ only in case or in how accents are coded are one file on most desktops."""
    return unicodedata.normalize("NFC", str(path)).casefold()


def _check_location(path: Path, real: Path, make_folder: bool) -> None:
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        mode = stat.S_IFREG
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
    if stat.S_ISDIR(mode):
        raise UsageError(f"{path} is a folder. Name a file to write.")
    if not stat.S_ISREG(mode):
        raise UsageError(f"{path} is a device or a pipe. Name a file to write.")
    folder = next(each for each in real.parents if each.exists()) if make_folder else real.parent
    named = folder if make_folder or path.is_symlink() else path.parent
    if folder.is_file():
        raise UsageError(f"Cannot write {path}: {named} is a file, which not even --force removes.")
    if not folder.is_dir():
        raise UsageError(f"Cannot write {path}: there is no folder {named}. Create it first.")
    if not os.access(folder, os.W_OK):
        raise UsageError(f"Cannot write {path}: the folder {folder} is read-only.")


def _check_name(path: Path, suffixes: tuple[str, ...]) -> None:
    if path.name.lower() == "books.csv":
        raise UsageError("books.csv is a manifest's name. Give the file another.")
    if path.name.startswith(receipts.NAME):
        raise UsageError(f"{path.name} is where booklens lists its outputs. Name another file.")
    if len(suffixes) > 2 and path.suffix.lower() not in suffixes:
        raise UsageError(f"{path} must end in one of {', '.join(suffixes)}.")
    if suffixes and path.suffix.lower() not in suffixes:
        form, example = suffixes[0][1:].upper(), path.with_suffix(suffixes[0])
        raise UsageError(f"The file is {form}. Name it so, as in {example}.")


def _remove_old_drafts(folder: Path) -> None:
    """Remove the drafts of killed writers: those unchanged for a day."""
    for draft in folder.glob(f".*booklens-{'[0-9a-f]' * 8}.*draft"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _DAY:
                draft.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    if old.is_file():
        with suppress(OSError, AttributeError):  # only its members may give a file to a group
            os.chown(new, -1, old.stat().st_gid)
        with suppress(OSError):  # some file systems have no permissions
            shutil.copymode(old, new)
