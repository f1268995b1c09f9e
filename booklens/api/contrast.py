"""What separates an outcome's groups."""

from pathlib import Path

from booklens.api.arguments import Corpora, pool_of
from booklens.api.contrast_files import CONTRAST_SUFFIXES, write_contrast_file
from booklens.api.destinations import outputs_for_pool
from booklens.contrasts.result import Contrast
from booklens.contrasts.run import ContrastSettings
from booklens.errors import UsageError
from booklens.loading.experiment import load_experiment
from booklens.loading.names import Names
from booklens.loading.options import Options
from booklens.progress import captured_notes


def contrast(
    corpus: Corpora = ".",
    plugins: Names | None = None,
    *,
    out: str | Path | None = None,
    target: str | None = None,
    threshold: str | float | None = None,
    unit: str | None = None,
    controls: Names | None = None,
    all_books: bool | None = None,
    top: int = 30_000,
    examples: int = 10,
    options: Options | None = None,
    store: str | Path | None = None,
    force: bool = False,
) -> Contrast:
    """Test each stored word and named feature against the outcome, allowing for length and genre.

    Args:
        out: a .csv file with a row for each test, or an .html page.
        unit: what counts as one case: "authors", the default, or "books".
        controls: more columns to take out, such as "year".
        all_books: take in the books that the manifest marks as test books.
        top: of each modality of counts, test this many: those that the most books have.
        examples: how many of the strongest words in each direction get examples in context.

    The other arguments are those of `fuse`.
    """
    pool, path = pool_of(corpus, store), Path(out) if out else None
    outputs, every = outputs_for_pool(pool, force), pool.study.all_books
    settings = ContrastSettings(unit, every if all_books is None else all_books, top, examples)
    if path:
        if path.suffix.lower() not in CONTRAST_SUFFIXES and not path.is_dir():
            raise UsageError(f"{path} must end in .csv for a table, or in .html for a page.")
        outputs.claim(path, "contrast")
    with captured_notes() as said:
        experiment = load_experiment(
            pool,
            settings.select,
            plugins=plugins,
            options=options,
            target=target,
            threshold=threshold,
            controls=controls,
        )
        found = settings.run(experiment)
    found.notes.extend(said)
    if path:
        with outputs.writing() as draft:
            write_contrast_file(draft(path), path.suffix, found)
    return found
