"""Weights and lexicons that a modality needs and the package does not ship."""

import importlib.metadata
import importlib.util
import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from booklens.errors import ResourceError, describe
from booklens.files import file_digest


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
        raise NotImplementedError

    def ensure(self) -> None:
        if self.is_present():
            return
        try:
            self.download()
        except ResourceError:
            raise
        except Exception as error:
            cause = describe(error).partition("\n")[0]
            raise ResourceError(
                f"{self} is missing and could not be downloaded ({cause}). "
                "Run 'booklens resources get' where there is a network, or leave the modality out."
            ) from error


@dataclass(frozen=True)
class HuggingFaceFile(Resource):
    """One file of a model on Hugging Face, kept in the usual Hugging Face cache."""

    repository: str
    filename: str = "model.safetensors"

    def __str__(self) -> str:
        return f"huggingface.co/{self.repository}/{self.filename}"

    def _cached(self) -> object:
        from huggingface_hub import try_to_load_from_cache

        return try_to_load_from_cache(self.repository, self.filename)

    def is_present(self) -> bool:
        return isinstance(self._cached(), str)

    def download(self) -> None:
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

        # A download retries for half a minute where there is no network. One question does not.
        get_hf_file_metadata(hf_hub_url(self.repository, self.filename), timeout=10)
        hf_hub_download(self.repository, self.filename)

    @property
    def path(self) -> Path:
        self.ensure()
        return Path(str(self._cached()))


@dataclass(frozen=True)
class HuggingFaceModel(Resource):
    """A model's folder on Hugging Face: its settings, vocabulary and safetensors, and no pickle."""

    repository: str

    def __str__(self) -> str:
        return f"huggingface.co/{self.repository}"

    def _folder(self, *, offline: bool) -> Path:
        from huggingface_hub import snapshot_download

        wanted = ["*.json", "*.txt", "*.model", "*.safetensors"]
        return Path(
            snapshot_download(self.repository, allow_patterns=wanted, local_files_only=offline)
        )

    def is_present(self) -> bool:
        try:
            return any(self._folder(offline=True).glob("*.safetensors"))
        except (OSError, ValueError):
            return False

    def download(self) -> None:
        HuggingFaceFile(self.repository, "config.json").download()  # fails quickly, if it must
        self._folder(offline=False)

    @property
    def path(self) -> Path:
        self.ensure()
        return self._folder(offline=True)


@dataclass(frozen=True)
class NltkCorpus(Resource):
    """One of nltk's corpora, wherever nltk looks for it (`NLTK_DATA` included)."""

    name: str

    def __str__(self) -> str:
        return f"nltk's {self.name}"

    def is_present(self) -> bool:
        from nltk.data import path

        names = (self.name, f"{self.name}.zip")
        return any(Path(folder, "corpora", name).exists() for folder in path for name in names)

    def download(self) -> None:
        import nltk

        nltk.download(self.name, raise_on_error=True, print_error_to=io.StringIO())


@dataclass(frozen=True)
class PythonPackage(Resource):
    """Data that comes as a Python package. booklens never installs one on its own."""

    name: str

    def __str__(self) -> str:
        return f"the package {self.name}"

    @property
    def identity(self) -> str:
        return f"{self.name} {importlib.metadata.version(self.name) if self.is_present() else ''}"

    def is_present(self) -> bool:
        return importlib.util.find_spec(self.name) is not None

    def download(self) -> None:
        raise ResourceError(f"The package {self.name} is missing. Run 'pip install {self.name}'.")


@dataclass(frozen=True)
class LocalFile(Resource):
    """A file that the user names."""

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


def ensure_all(resources: Iterable[Resource]) -> None:
    """Fetch what is missing. One error lists all that cannot be had."""
    faults = []
    for resource in {str(resource): resource for resource in resources}.values():
        try:
            resource.ensure()
        except ResourceError as error:
            faults.append(str(error))
    if faults:
        raise ResourceError("\n".join(faults))
