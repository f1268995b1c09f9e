"""Weights and lexicons that a modality needs and the package does not ship."""

import importlib.metadata
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from booklens.caches import cache_folders, own_cache_folders
from booklens.errors import ResourceError, describe, missing_package
from booklens.files import file_digest, json_digest
from booklens.libraries import is_installed


class Resource:
    """Something fetched from its publisher on first use. `str()` of it names it for users."""

    @property
    def identity(self) -> str:
        """What goes into the fingerprint: it changes when the content does."""
        return str(self)

    def is_present(self) -> bool:
        """Whether it is on this machine. Quick, and without the network."""
        raise NotImplementedError

    def download(self) -> None:
        """Fetch it. Call `ensure` instead, which checks first and takes a lock."""
        raise NotImplementedError

    def ensure(self) -> None:
        """Download it unless it is present. Raises `ResourceError` if that fails."""
        if self.is_present():
            return
        try:
            with _download_lock(self):
                if not self.is_present():  # another process may have fetched it meanwhile
                    self.download()
        except ResourceError:
            raise
        except Exception as error:
            cause = describe(error).partition("\n")[0]
            raise ResourceError(
                f"{self} is missing and could not be downloaded ({cause}). "
                "Run 'booklens resources get' where there is a network, or leave the modality out."
            ) from error


@contextmanager
def _download_lock(resource: Resource) -> Iterator[None]:
    """Serialise downloads among processes that share a cache, such as Dask workers."""
    from filelock import FileLock

    lock = own_cache_folders()[-1] / "locks" / json_digest(str(resource))
    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):  # without locks, download anyway
            held.enter_context(FileLock(lock))
        yield


@dataclass(frozen=True)
class NltkCorpus(Resource):
    """One of nltk's corpora, wherever nltk looks for it (`NLTK_DATA` included).

    Attributes:
        name: nltk's id for it, such as "wordnet".
    """

    name: str

    def __str__(self) -> str:
        return f"nltk's {self.name}"

    def is_present(self) -> bool:
        from nltk.data import path

        _nltk_download_folder()
        places = (Path(each, "corpora", self.name + end) for each in path for end in ("", ".zip"))
        return any(os.access(place, os.R_OK) for place in places)

    def download(self) -> None:
        import nltk

        folder = str(_nltk_download_folder())
        nltk.download(self.name, folder, raise_on_error=True, print_error_to=io.StringIO())


def _nltk_download_folder() -> Path:
    """nltk's default folder, or else a fallback, which is added to nltk's search path."""
    import nltk

    usual = Path(nltk.downloader.Downloader().default_download_dir())
    *unwritable, folder = cache_folders(usual, "nltk_data")
    if unwritable and str(folder) not in nltk.data.path:
        nltk.data.path.append(str(folder))
        named = filter(None, [os.environ.get("NLTK_DATA"), str(folder)])
        os.environ["NLTK_DATA"] = os.pathsep.join(named)
    return folder


@dataclass(frozen=True)
class PythonPackage(Resource):
    """Data that comes as a Python package. booklens never installs one on its own.

    Attributes:
        name: the package, as it is imported and installed.
    """

    name: str

    def __str__(self) -> str:
        return f"the package {self.name}"

    @property
    def identity(self) -> str:
        return f"{self.name} {importlib.metadata.version(self.name) if self.is_present() else ''}"

    def is_present(self) -> bool:
        return is_installed(self.name)

    def download(self) -> None:
        raise ResourceError(missing_package(self.name))


@dataclass(frozen=True)
class LocalFile(Resource):
    """A file that the user supplies. It is fingerprinted by its content.

    Attributes:
        path: where it is.
    """

    path: str

    def __str__(self) -> str:
        return self.path

    @property
    def identity(self) -> str:
        self.ensure()
        return file_digest(Path(self.path))

    def is_present(self) -> bool:
        return Path(self.path).is_file()

    def download(self) -> None:
        raise ResourceError(f"There is no file {Path(self.path).absolute()}. Put it there.")


def ensure_all(resources: Iterable[Resource]) -> list[str]:
    """Fetch what is missing, and return every name. One error lists all the failures."""
    faults, by_name = [], {str(resource): resource for resource in resources}
    for resource in by_name.values():
        try:
            resource.ensure()
        except ResourceError as error:
            faults.append(str(error))
    if faults:
        raise ResourceError("\n".join(faults))
    return list(by_name)
