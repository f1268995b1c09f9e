"""Where caches go when their usual place cannot be written to, as in many containers."""

import atexit
import os
import shutil
import stat
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs


def has_home() -> bool:
    """Without a home folder, libraries treat '~' as a folder's name, or fail on import."""
    return os.path.expanduser("~") != "~"  # noqa: PTH111 - Path raises


def is_writable(folder: Path) -> bool:
    """Whether files can be made in the folder, once it is there. It leaves nothing behind."""
    try:
        nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError:
        return False
    return True


def fallback_folder() -> Path | None:
    """A fallback in the temporary folder, private because numba's cache holds pickles."""
    try:
        return _private_folder_in(Path(tempfile.gettempdir()))
    except OSError:
        return None


@cache
def _private_folder_in(parent: Path) -> Path:
    if hasattr(os, "geteuid"):
        folder = parent / f"booklens-cache-{os.geteuid()}"
        with suppress(FileExistsError):
            folder.mkdir(0o700)
        found = folder.lstat()
        if (found.st_mode & ~stat.S_ISGID, found.st_uid) == (stat.S_IFDIR | 0o700, os.geteuid()):
            return folder
    # Other users may be able to write to that one, so this process makes its own.
    own = tempfile.mkdtemp(prefix="booklens-cache-", dir=parent)
    atexit.register(shutil.rmtree, own, ignore_errors=True)
    return Path(own)


def cache_folders(usual: Path, name: str) -> list[Path]:
    """The folders to search for cached files. New files go into the last."""
    spare = None if usual.parts[:1] != ("~",) and is_writable(usual) else fallback_folder()
    return [usual, spare / name] if spare else [usual]


def own_cache_folders() -> list[Path]:
    usual = platformdirs.user_cache_path("booklens") if has_home() else Path("~")
    return cache_folders(usual, "booklens")


def redirect_caches() -> None:
    """Point HOME and MPLCONFIGDIR at the fallback, where libraries cannot use their defaults."""
    if not has_home() and (spare := fallback_folder()):
        os.environ["HOME"] = str(spare)
    if others := own_cache_folders()[1:]:
        os.environ.setdefault("MPLCONFIGDIR", str(others[0].with_name("matplotlib")))
