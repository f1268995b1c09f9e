"""The whole flow on a made-up corpus."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from booklens.api.explain import explain
from booklens.api.extract import extract
from booklens.api.fuse import fuse
from booklens.api.report import report
from booklens.corpus.corpus import Corpus, manifest_in
from booklens.corpus.synthetic import write_synthetic
from booklens.errors import UsageError
from booklens.files import replacing
from booklens.libraries import is_installed
from booklens.model.training import Fusion
from booklens.outputs import Outputs
from booklens.pages.explanation.page import claim_explanation
from booklens.plugin.registry import registry

_MARK = ".booklens-demo"
_WORD_ORDER = "bigram"  # half of what makes the made-up books liked is the order of their words


def demo(folder: str | Path = "booklens-demo", *, force: bool = False) -> Fusion:
    """Write a small synthetic corpus, train a model on it, explain that, and report on a book."""
    folder = Path(folder)
    is_taken = folder.exists() and (folder.is_file() or any(folder.iterdir()))
    if is_taken and not (folder / _MARK).exists():
        raise UsageError(f"{folder} holds other files. Name a new folder for the demo.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARK).touch()
    pages = Outputs(force)  # they come last, but must be refused first
    claim_explanation(pages, folder / "explanation.html")
    pages.claim(folder / "report.html", "report")
    if not manifest_in(folder):
        _add_missing_books(folder)
    plugins = [*registry().default_modalities, _WORD_ORDER]
    extract(folder, plugins).check()
    method = "genre-attention" if is_installed("torch") else None
    fusion = fuse(folder, method, plugins, force=force)
    explain(fusion.model, folder, out=folder / "explanation.html", force=force)
    unseen = next(record for record in Corpus(folder) if record.is_test)
    report(unseen.source.path, fusion.model, unseen.genre, out=folder / "report.html", force=force)
    return fusion


def _add_missing_books(folder: Path) -> None:
    """A user's edits stay. The manifest comes last, so that it marks a whole corpus."""
    (folder / "books").mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        write_synthetic(Path(scratch))
        for made in [*Path(scratch, "books").iterdir(), Path(scratch, "books.csv")]:
            if not (path := folder / made.relative_to(scratch)).exists():
                with replacing(path) as draft:
                    shutil.copyfile(made, draft)
