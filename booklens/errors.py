"""The errors that booklens raises on purpose. Each message gives the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches

# The libraries that booklens is installed without on some machines.
_CAVEATS = {
    "gensim": "gensim has no wheel for Python 3.14 or later: if that fails, use Python 3.13.",
    "torch": "torch has no recent wheel for Intel Macs: on one, use Linux in a container.",
}


class BooklensError(Exception):
    """An error that the user can fix. The command line prints it without a traceback.

    Attributes:
        exit_status: the command's exit status: 1, or 2 for a wrong call.
    """

    exit_status = 1


class UsageError(BooklensError):
    """A wrong call: an unknown name, a bad option, a path that is not there."""

    exit_status = 2


class ReadError(BooklensError):
    """A book or a cover cannot be read."""


class CorpusError(BooklensError):
    """A manifest, a folder of books or a data set's archive is faulty."""


class PluginError(BooklensError):
    """A plugin is missing, clashes with another, or breaks its contract."""


class NotInstalledError(PluginError):
    """A plugin that stored features or a saved model need, or its library, is not installed."""


class ResourceError(BooklensError):
    """Weights or a lexicon are missing, and cannot be downloaded."""


class StoreError(BooklensError):
    """Stored features or a saved model are missing, out of date or from a newer booklens."""


class DamagedFileError(StoreError):
    """A file that booklens wrote is corrupted or truncated."""


class TrainingError(BooklensError):
    """The given books cannot train or score a model."""


def unknown(what: str, name: str, choices: Iterable[str], hint: str = "") -> UsageError:
    """The error for a name that is not among `choices`, with the nearest one."""
    choices = sorted(choices)
    nearest = get_close_matches(name.lower(), choices, n=1)
    guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
    hint = hint or (f"Choose from: {', '.join(choices)}." if choices else "There are none.")
    return UsageError(f"Unknown {what} {name!r}.{guess} {hint}")


def not_installed(what: str, name: str, package: str) -> NotInstalledError:
    remedy = (
        f"Install the package {package}; 'booklens plugins' shows errors."
        if package
        else "It came from a script or a notebook: define it again, and call booklens.register."
    )
    return NotInstalledError(f"The {what} {name!r} is not installed, or failed to load. {remedy}")


def missing_package(*names: str) -> str:
    """What to say when these packages are not installed."""
    which = f"packages {' and '.join(names)} are" if names[1:] else f"package {names[0]} is"
    caveats = "".join(f" {_CAVEATS[name]}" for name in names if name in _CAVEATS)
    return f"The {which} missing. Run 'pip install {' '.join(names)}'.{caveats}"


def describe(error: BaseException) -> str:
    """One line for any exception, with its type unless the message was written for users."""
    if isinstance(error, BooklensError):
        return str(error)
    if isinstance(error, ModuleNotFoundError):
        module = (error.name or "").partition(".")[0]
        if module in _CAVEATS:
            return missing_package(module)
    return f"{type(error).__name__}: {error}"


def some(names: Iterable[str], most: int = 3, joint: str = ", ") -> str:
    """The first few names, and how many more there are."""
    names = list(names)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return joint.join(names[:most]) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
