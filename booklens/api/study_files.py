"""The files that a booklens.toml names. It may be a stranger's, so they stay in its folder."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from booklens.api.contrast_files import CONTRAST_SUFFIXES, write_contrast_file
from booklens.contrasts.result import Contrast
from booklens.corpus.study import STUDY_FILE, Study
from booklens.errors import UsageError
from booklens.evaluation.exports import as_json
from booklens.evaluation.predictions import write_predictions
from booklens.evaluation.results import Results
from booklens.evaluation.score_files import SUFFIXES, write_scores
from booklens.outputs import Outputs
from booklens.reading.listing import DEFAULT_STORE

_SUFFIXES = {
    "scores": (*SUFFIXES, ".json"),
    "predictions": (".csv",),
    "contrast": CONTRAST_SUFFIXES,
}


@dataclass(frozen=True)
class StudyFiles:
    study: Study
    folder: Path
    outputs: Outputs

    def claim(self) -> list[Path]:
        claimed = []
        for kind, path in self._named():
            self._check_place(path)
            if path.suffix.lower() not in (suffixes := _SUFFIXES[kind]):
                raise UsageError(
                    f"{STUDY_FILE} names {path.name} for the {kind}, whose file must end in "
                    f"{' or '.join(suffixes)}."
                )
            claimed.append(self.outputs.claim(path, kind, make_folder=True))
        return claimed

    def _named(self) -> Iterator[tuple[str, Path]]:
        yield from (("scores", path) for path in self.study.out)
        yield from (("predictions", path) for path in filter(None, [self.study.predictions]))
        yield from (("contrast", path) for path in self.study.contrast_out)

    def _check_place(self, path: Path) -> None:
        """Links are followed, as they are when the file is written."""
        real, folder = (Path(os.path.realpath(each)) for each in (path, self.folder))
        if not real.is_relative_to(folder):
            raise UsageError(
                f"{STUDY_FILE} names {path}, which is outside its folder, {folder}. "
                "A study writes its results only there."
            )
        names = real.relative_to(folder).parts
        if any(name.startswith(".") or name.lower() == DEFAULT_STORE for name in names):
            raise UsageError(f"{STUDY_FILE} names {path}, which is hidden or in a store.")

    def write_results(self, results: Results) -> None:
        with self.outputs.writing() as draft:
            for path in self.study.out:
                if path.suffix.lower() == ".json":
                    text = json.dumps(list(map(as_json, results)), indent=2, allow_nan=False)
                    draft(path).write_text(f"{text}\n", "utf-8", newline="\n")
                else:
                    write_scores(draft(path), path.suffix, results)
            if self.study.predictions:
                write_predictions(draft(self.study.predictions), results)

    def write_contrast(self, contrast: Contrast) -> None:
        with self.outputs.writing() as draft:
            for path in self.study.contrast_out:
                write_contrast_file(draft(path), path.suffix, contrast)
