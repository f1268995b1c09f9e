"""Weights and lexicons that a modality needs and the package does not ship."""

from dataclasses import dataclass
from pathlib import Path

from booklens.errors import ResourceError, describe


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
