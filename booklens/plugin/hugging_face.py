"""Weights from Hugging Face, fingerprinted by their content."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from booklens.caches import cache_folders, own_cache_folders
from booklens.files import json_digest, replacing
from booklens.plugin.resources import Resource

_MODEL_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]


@dataclass(frozen=True)
class HuggingFaceFile(Resource):
    """One file of a model on Hugging Face, kept in the usual Hugging Face cache.

    Attributes:
        repository, filename: the model's name, such as "timm/vgg16.tv_in1k", and the file's.
        revision: the commit to download. A cached copy of the main branch is accepted too.
        sha256: the expected checksum. With it, stored features can be used without the file.
            A file with other content changes their fingerprint.
    """

    repository: str
    filename: str = "model.safetensors"
    revision: str = "main"
    sha256: str = ""

    def __str__(self) -> str:
        return f"huggingface.co/{self.repository}/{self.filename}"

    @property
    def identity(self) -> str:
        content = self.sha256 if self.sha256 and not self.is_present() else _sha256(self.path)
        return str(self) if content == self.sha256 else f"{self} {content}"

    def _cached(self) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        found = (
            try_to_load_from_cache(self.repository, self.filename, folder, revision)
            for revision in (self.revision, "main")
            for folder in _readable_caches()
        )
        return next((Path(each) for each in found if isinstance(each, str)), None)

    def is_present(self) -> bool:
        return self._cached() is not None

    def download(self) -> None:
        folder = _writable_cache()
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

        # Without a network a download retries for half a minute, but this request fails at once.
        url = hf_hub_url(self.repository, self.filename, revision=self.revision)
        get_hf_file_metadata(url, timeout=10)
        _bound_timeout()
        hf_hub_download(self.repository, self.filename, revision=self.revision, cache_dir=folder)

    @property
    def path(self) -> Path:
        """The local file, which is downloaded first if need be."""
        self.ensure()
        return Path(str(self._cached()))


@dataclass(frozen=True)
class HuggingFaceModel(Resource):
    """A model's folder on Hugging Face: its settings, vocabulary and safetensors, and no pickle.

    Attributes:
        repository, revision: the model's name, and a commit, a tag or a branch.
    """

    repository: str
    revision: str = "main"

    def __str__(self) -> str:
        return f"huggingface.co/{self.repository}"

    @property
    def identity(self) -> str:
        folder = self.path
        files = (file for pattern in _MODEL_FILES for file in folder.rglob(pattern))
        contents = {file.relative_to(folder).as_posix(): _sha256(file) for file in files}
        return f"{self} {json_digest(contents)}"

    def _snapshot(self, cache: Path, *, offline: bool) -> Path:
        from huggingface_hub import snapshot_download

        _bound_timeout()
        folder = snapshot_download(
            self.repository,
            revision=self.revision,
            cache_dir=cache,
            allow_patterns=_MODEL_FILES,
            local_files_only=offline,
        )
        return Path(folder)

    def _cached(self) -> Path | None:
        for cache in _readable_caches():
            with suppress(OSError, ValueError):
                if any((folder := self._snapshot(cache, offline=True)).glob("*.safetensors")):
                    return folder
        return None

    def is_present(self) -> bool:
        return self._cached() is not None

    def download(self) -> None:
        # Fetching one file first fails fast without a network.
        HuggingFaceFile(self.repository, "config.json", self.revision).download()
        self._snapshot(_writable_cache(), offline=False)

    @property
    def path(self) -> Path:
        """The local folder, which is downloaded first if need be."""
        self.ensure()
        return self._cached() or self._snapshot(_writable_cache(), offline=True)


def _caches() -> list[Path]:
    from huggingface_hub.constants import HF_HUB_CACHE

    return cache_folders(Path(HF_HUB_CACHE), "huggingface")


def _readable_caches() -> list[Path]:
    return [folder for folder in _caches() if os.access(folder, os.R_OK | os.X_OK)]


def _writable_cache() -> Path:
    from huggingface_hub import constants

    *unwritable, folder = _caches()
    if unwritable:
        # The client has a second cache for its transfers, and reads a token, both from the home.
        os.environ.setdefault("HF_XET_CACHE", str(folder / "xet"))
        if not os.access(constants.HF_TOKEN_PATH, os.R_OK):
            constants.HF_TOKEN_PATH = str(folder / "token")
    return folder


def _sha256(path: Path) -> str:
    """Cached by the file's size and times, since the file may be gigabytes."""
    status = path.stat()
    stamp = [str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    record = own_cache_folders()[-1] / "digests" / json_digest(stamp)
    with suppress(OSError):
        if known := record.read_text("ascii"):
            return known
    with path.open("rb") as file:
        content = hashlib.file_digest(file, "sha256").hexdigest()
    with suppress(OSError):
        record.parent.mkdir(parents=True, exist_ok=True)
        with replacing(record) as draft:
            draft.write_text(content, "ascii")
    return content


def _bound_timeout() -> None:
    """An HF_HUB_ETAG_TIMEOUT of years, meant as "never", overflows the HTTP client's wait."""
    from huggingface_hub import constants

    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 60 * 60)
