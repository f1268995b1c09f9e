"""The whole of a booklens.toml, from the books to a paper's files."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from booklens.api.arguments import pool_of
from booklens.api.contrast import contrast
from booklens.api.destinations import outputs_for_pool
from booklens.api.evaluate import evaluate
from booklens.api.extract import extract
from booklens.api.study_files import StudyFiles
from booklens.contrasts.result import Contrast
from booklens.corpus.corpus import Corpus, manifest_in
from booklens.corpus.study import STUDY_FILE, Study, read_study
from booklens.display import Displayed, TextTable
from booklens.errors import UsageError, some
from booklens.evaluation.citations import works_in
from booklens.evaluation.results import Results
from booklens.extraction.summary import Extraction
from booklens.fusion.metadata_names import is_metadata
from booklens.loading.names import listed, methods_named
from booklens.loading.options import OptionRouter, modalities_to_extract
from booklens.plugin.modality import Modality
from booklens.plugin.registry import registry
from booklens.progress import notes


@dataclass(frozen=True, repr=False)
class StudyResults(Displayed):
    """What `study` found and wrote.

    Attributes:
        results: as `evaluate` gives them.
        contrast: as `contrast` gives it, or None if the study has no table [contrast].
        citations: the works to cite, each once.
        files: those that were written.
    """

    results: Results
    contrast: Contrast | None
    citations: Sequence[str]
    files: Sequence[Path]

    def shown(self) -> list[TextTable | str]:
        return [
            self.results.heading,
            *self.results.shown(),
            *(["", *self.contrast.shown()] if self.contrast else []),
            *["", "Please cite:", *(f"  {work}" for work in self.citations)],
            *(["", "Wrote:", *(f"  {path}" for path in self.files)] if self.files else []),
        ]


def study(
    folder: str | Path = ".", *, jobs: int | None = None, device: str = "cpu", force: bool = False
) -> StudyResults:
    """Run a booklens.toml: extract what is missing, evaluate, contrast, and write its files.

    Args:
        folder: the corpus's folder, its manifest, or the booklens.toml itself.
        jobs, device: as in `extract`.
        force: replace a file that is not booklens's own unchanged output.
    """
    pool = pool_of(_first_corpus(Path(folder)), None)
    settings, corpora = pool.study, [member.corpus for member in pool.members]
    files = StudyFiles(settings, corpora[0].folder, outputs_for_pool(pool, force))
    claimed = files.claim()
    # A slip in a method's name or options should not wait for the extraction.
    OptionRouter(None, corpora[0], methods_named(settings.method)).methods()
    # Not all that a store happens to hold, or a reviewer's result would differ.
    plugins = listed(settings.plugins or registry().default_modalities)
    compared = {"plugins": plugins, **(settings.contrast or {})}
    modalities = _extract(corpora, [*plugins, *listed(compared["plugins"])], jobs, device)
    results = evaluate([*corpora], plugins=plugins, device=device)
    files.write_results(results)
    found = None if settings.contrast is None else contrast([*corpora], **compared)
    if found:
        files.write_contrast(found)
    works = [*results[0].citations, *(w for each in modalities for w in works_in(each.citation))]
    return StudyResults(results, found, list(dict.fromkeys(works)), claimed)


def _first_corpus(path: Path) -> Corpus:
    path = path.parent if path.name == STUDY_FILE else path
    folder = path.parent if path.is_file() else path
    if not (folder / STUDY_FILE).is_file():
        raise UsageError(
            f"There is no {STUDY_FILE} in {folder.absolute()}, and so no study to run."
        )
    if path.is_dir() and not manifest_in(path):
        further = (each.resolve() for each in read_study(folder).corpora)
        if inside := [each for each in further if folder.resolve() in each.parents]:
            raise UsageError(
                f"The folder of {STUDY_FILE} is the first corpus, and would have the books of "
                f"{inside[0].name} too. Move the file into one corpus's folder, and name the "
                'others from there, as in corpora = ["../other"].'
            )
    return Corpus(path)


def _extract(
    corpora: Sequence[Corpus], inputs: Sequence[str], jobs: int | None, device: str
) -> list[Modality]:
    """Further corpora get the first's options, and nothing that is fitted to a corpus."""
    parts = [name for joined in inputs for name in joined.split("+") if not is_metadata(name)]
    variants = {part.partition("=")[0] for part in parts if "=" in part}
    if not (plugins := [part for part in parts if part not in variants]):
        return []
    first, *further = corpora
    modalities = modalities_to_extract(plugins, None, first)
    names, options = [], dict[str, object]()
    _note_failures(extract(first, plugins, jobs=jobs, device=device))
    for name, modality in modalities.items():
        if modality.corpus_fit() is None:
            names.append(name if name == modality.name else f"{name}={modality.name}")
            options |= {f"{name}.modality.{key}": each for key, each in modality.options.items()}
    for corpus in map(copy.copy, further if names else ()):
        corpus.study = Study(max_sentences=first.study.max_sentences)
        _note_failures(extract(corpus, names, options=options, jobs=jobs, device=device))
    return list(modalities.values())


def _note_failures(done: Extraction) -> None:
    """`evaluate` decides whether the study can go on without them."""
    if done.failures:
        notes.warning(f"Extraction failed: {some(map(str, done.failures))}")
