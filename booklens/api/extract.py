"""Books to stored features."""

from pathlib import Path

from booklens.api.arguments import CorpusLike, corpus_and_store
from booklens.errors import UsageError
from booklens.extraction import limits, orphans
from booklens.extraction.cluster import cluster_at
from booklens.extraction.recipe import Recipe
from booklens.extraction.run import fill_store
from booklens.extraction.summary import Extraction
from booklens.extraction.workers import Workers
from booklens.loading.names import Names
from booklens.loading.options import Options, modalities_to_extract
from booklens.plugin.registry import registry
from booklens.progress import notes


def extract(
    corpus: CorpusLike = ".",
    plugins: Names | None = None,
    *,
    store: str | Path | None = None,
    options: Options | None = None,
    max_sentences: int | None = None,
    jobs: int | None = None,
    isolate: bool = True,
    refit: bool = False,
    prune: bool = False,
    force: bool = False,
    device: str = "cpu",
    scheduler: str | None = None,
) -> Extraction:
    """Store each book's value of each modality, where it is missing or out of date.

    Args:
        plugins: modalities, by name or themselves; "all"; or "small=rnn" for a variant.
        options: such as `{"rnn.dimensions": 300}`.
        max_sentences: read only the opening of each book.
        jobs: cores to use, by default all.
        isolate: work in other processes, so that a crash costs one book. False suits a debugger.
        refit: learn corpus fits, such as word vectors, anew.
        prune: remove the files of books that this corpus has renamed or no longer has.
        force: replace a foreign file that has a book's name. With `prune`, also remove books'
            files of which the store cannot tell whose they are.
        device: for networks: "cpu", "cuda", "mps", or "auto" for a GPU if there is one.
        scheduler: the address of a Dask scheduler, whose workers then do the work.

    A book that fails is listed in the result's `failures`, and the others are done. What is not
    given comes from the corpus's `booklens.toml`, here and in `fuse`, `evaluate` and `export`.
    """
    corpus, found = corpus_and_store(corpus, store, absolute=bool(scheduler))
    max_sentences = corpus.study.max_sentences if max_sentences is None else max_sentences
    for name, number in (("jobs", jobs), ("max_sentences", max_sentences)):
        if number is not None and number < 1:
            raise UsageError(f"{name} must be at least 1, not {number}.")
    modalities = modalities_to_extract(
        corpus.study.plugins if plugins is None else plugins, options, corpus
    )
    recipes = [Recipe(name, modality, max_sentences) for name, modality in modalities.items()]
    for origin, error in registry().broken.items():
        notes.warning(f"The plugin {origin} failed to load: {error}")
    packages = {registry().modalities.package_of(each.name) for each in modalities.values()}
    if len(corpus) == 1 and packages == {"booklens"}:
        isolate = False  # a worker would only double the start-up
    with cluster_at(scheduler, list(modalities.values()), corpus.folder, device) as cluster:
        workers = cluster or Workers(jobs, isolate, device)
        done = fill_store(corpus, found, recipes, workers, refit, force)
    limits.note_extracted(corpus, found, recipes)
    done.pruned = orphans.prune(corpus, found, force) if prune else []
    done.orphans = orphans.reported(corpus, found)
    return done
