"""spaCy's pipelines, and the parse that modalities share."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import TYPE_CHECKING

from booklens.arrays import evenly_spaced
from booklens.caches import own_cache_folders
from booklens.download import download
from booklens.errors import ResourceError
from booklens.plugin.resources import Resource
from booklens.text.book import Book

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_LONGEST_SENTENCE = 3_000  # characters; a longer one is parsed in pieces
# SHA-256, as `checksum_whl` in the meta folder of github.com/explosion/spacy-models.
_CHECKSUMS = {
    "en_core_web_sm-3.8.0": "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"
}


@dataclass(frozen=True)
class SpacyModel(Resource):
    """A spaCy pipeline: the installed package if there is one, else a copy in the user's cache.

    Attributes:
        name, version: the pipeline's package, and the release to download.
        releases: the URL under which its wheels are.
        sha256: the wheel's expected checksum. The default pipeline's is built in.
    """

    name: str = "en_core_web_sm"
    version: str = "3.8.0"
    releases: str = "https://github.com/explosion/spacy-models/releases/download"
    sha256: str = ""

    def __str__(self) -> str:
        return f"spaCy's {self.name}"

    @property
    def _release(self) -> str:
        return f"{self.name}-{self.version}"

    def _folder(self) -> Path | None:
        spec = importlib.util.find_spec(self.name)
        installed = (
            sorted(Path(spec.origin).parent.glob(f"{self.name}-*")) if spec and spec.origin else []
        )
        cached = (folder / self._release for folder in own_cache_folders())
        return next(filter(os.path.isdir, (*installed, *cached)), None)

    @property
    def identity(self) -> str:
        return folder.name if (folder := self._folder()) else self._release

    def is_present(self) -> bool:
        return self._folder() is not None

    def download(self) -> None:
        release, folder = self._release, own_cache_folders()[-1]
        url = f"{self.releases}/{release}/{release}-py3-none-any.whl"
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryFile() as wheel, TemporaryDirectory(dir=folder) as scratch:
            download(url, wheel)
            wheel.seek(0)
            found = hashlib.file_digest(wheel, "sha256").hexdigest()
            if found != (wanted := self.sha256 or _CHECKSUMS.get(release, found)):
                raise ResourceError(
                    f"{url} has the SHA-256 checksum {found}, and not {wanted}, so it is not used. "
                    f"Try again, or install the package {self.name} yourself."
                )
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(scratch)
            try:
                Path(scratch, self.name, release).rename(folder / release)
            except OSError:
                if not self.is_present():  # else another machine, without our lock, fetched it
                    raise

    def parse(
        self, book: Book, sentences: int = 0, *, entities: bool = True, lemmas: bool = True
    ) -> list[Doc]:
        """A parsed Doc for each of an evenly spaced sample of sentences, or for all with 0.

        It is faster without `entities` or `lemmas`. Calls with equal arguments share one parse.
        """
        left_out = ("ner",) * (not entities) + ("lemmatizer",) * (not lemmas)
        return book.shared(_parse, self, sentences, left_out)


@cache
def _pipeline(model: SpacyModel, left_out: tuple[str, ...]) -> Language:
    import spacy

    model.ensure()
    return spacy.load(str(model._folder()), exclude=left_out)


def _parse(book: Book, model: SpacyModel, sample: int, left_out: tuple[str, ...]) -> list[Doc]:
    sentences = book.sentences
    if sample:
        sentences = [sentences[at] for at in evenly_spaced(len(sentences), sample)]
    pipeline = _pipeline(model, left_out)
    docs = [
        pipeline.make_doc(sentence[start : start + _LONGEST_SENTENCE])
        for sentence in sentences
        for start in range(0, len(sentence), _LONGEST_SENTENCE)
    ]
    for doc in docs:
        for token in doc[1:]:
            token.is_sent_start = False
    return list(pipeline.pipe(docs, batch_size=64))
