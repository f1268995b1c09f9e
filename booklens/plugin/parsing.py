"""spaCy's English model, and the parse that modalities share."""

from __future__ import annotations

import importlib.util
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import TYPE_CHECKING

import platformdirs

from booklens.download import download
from booklens.plugin.resources import Resource
from booklens.scoring.folds import evenly
from booklens.text.book import Book

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_LONGEST_SENTENCE = 3_000  # characters; a longer one is parsed in pieces


@dataclass(frozen=True)
class SpacyModel(Resource):
    """A spaCy pipeline: the installed package if there is one, else a copy in the user's cache."""

    name: str = "en_core_web_sm"
    version: str = "3.8.0"
    releases: str = "https://github.com/explosion/spacy-models/releases/download"

    def __str__(self) -> str:
        return f"spaCy's {self.name}"

    @property
    def _cached(self) -> Path:
        return platformdirs.user_cache_path("booklens") / f"{self.name}-{self.version}"

    def _folder(self) -> Path | None:
        spec = importlib.util.find_spec(self.name)
        installed = (
            sorted(Path(spec.origin).parent.glob(f"{self.name}-*")) if spec and spec.origin else []
        )
        return next((folder for folder in (*installed, self._cached) if folder.is_dir()), None)

    @property
    def identity(self) -> str:
        return (self._folder() or self._cached).name

    def is_present(self) -> bool:
        return self._folder() is not None

    def download(self) -> None:
        release = self._cached.name
        self._cached.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryFile() as wheel, TemporaryDirectory(dir=self._cached.parent) as scratch:
            download(f"{self.releases}/{release}/{release}-py3-none-any.whl", wheel)
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(scratch)
            Path(scratch, self.name, release).rename(self._cached)

    def parse(self, book: Book, sentences: int = 0) -> list[Doc]:
        """A parsed Doc for each of an evenly spaced sample of sentences, or for all with 0."""
        return book.shared(_parse, self, sentences)


@cache
def _pipeline(model: SpacyModel) -> Language:
    import spacy

    model.ensure()
    return spacy.load(str(model._folder()), exclude=["ner", "lemmatizer"])


def _parse(book: Book, model: SpacyModel, sample: int) -> list[Doc]:
    sentences = book.sentences
    if sample:
        sentences = [sentences[at] for at in evenly(len(sentences), sample)]
    pipeline = _pipeline(model)
    docs = [
        pipeline.make_doc(sentence[start : start + _LONGEST_SENTENCE])
        for sentence in sentences
        for start in range(0, len(sentence), _LONGEST_SENTENCE)
    ]
    for doc in docs:
        for token in doc[1:]:
            token.is_sent_start = False
    return list(pipeline.pipe(docs, batch_size=64))
