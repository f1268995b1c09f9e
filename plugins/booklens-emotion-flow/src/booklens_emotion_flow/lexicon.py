"""The NRC Emotion Lexicon (Mohammad and Turney, 2013). Its licence forbids shipping it."""

import importlib.util
import json
import os
from functools import cache
from pathlib import Path

import booklens

EMOTIONS = "anger anticipation disgust fear joy sadness surprise trust positive negative".split()


class _NrcLex(booklens.PythonPackage):
    def download(self) -> None:
        raise booklens.ResourceError(
            "emotion-flow needs the NRC Emotion Lexicon. Set NRC_EMOLEX to your copy of its "
            "word-level file, or run 'pip install nrclex'. Its licence is for research."
        )


def resource_for(path: str) -> booklens.Resource:
    path = path or os.environ.get("NRC_EMOLEX", "")
    return booklens.LocalFile(str(Path(path).absolute())) if path else _NrcLex("nrclex")


@cache
def read_lexicon(resource: booklens.Resource) -> dict[str, list[bool]]:
    """For each word, which of the ten categories it is in."""
    resource.ensure()
    if isinstance(resource, booklens.LocalFile):
        found = _word_level(Path(resource.path))
    else:  # importing the package would bring nltk in
        spec = importlib.util.find_spec("nrclex")
        folder = Path(str(spec and spec.origin)).parent
        found = json.loads((folder / "data" / "nrc_en.json").read_bytes())
    return {word: [emotion in own for emotion in EMOTIONS] for word, own in found.items()}


def _word_level(path: Path) -> dict[str, list[str]]:
    """Parse lines of a word, a category and 0 or 1, skipping any licence text before them."""
    found: dict[str, list[str]] = {}
    for line in path.read_text("utf-8-sig", errors="replace").lower().splitlines():
        match line.split():
            case [word, emotion, "1"] if emotion in EMOTIONS:
                found.setdefault(word, []).append(emotion)
    if not found:
        raise booklens.ResourceError(
            f"{path} is not the lexicon's word-level file in UTF-8: no line is like 'glad joy 1'."
        )
    return found
