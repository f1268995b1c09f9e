from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import booklens
from booklens.cli import completion
from booklens.cli import options as shared
from booklens.cli.output import complain, say, say_json, working
from booklens.errors import UsageError, counted, some

if TYPE_CHECKING:
    from booklens.extraction.summary import Extraction

_BOOKS_NAMED = 20


def extract(
    corpora: Annotated[
        list[Path] | None,
        Argument(metavar="CORPUS", help="Folders of books, or manifests.", show_default=False),
    ] = None,
    plugins: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="Modalities, or 'all'.  [default: the default set]",
            autocompletion=completion.modalities,
        ),
    ] = None,
    settings: shared.Settings = None,
    max_sentences: Annotated[
        int | None, Option(metavar="N", help="Read only each book's first N sentences.")
    ] = None,
    jobs: Annotated[int | None, Option(metavar="N", help="Cores to use.  [default: all]")] = None,
    isolate: Annotated[
        bool,
        Option(" /--no-workers", help="Work in this process, for a debugger.", show_default=False),
    ] = True,
    refit: Annotated[bool, Option("--refit", help="Learn word vectors and such anew.")] = False,
    prune: Annotated[
        bool, Option("--prune", help="Remove the files of books that were renamed or taken out.")
    ] = False,
    force: shared.Force = False,
    device: shared.Device = "cpu",
    scheduler: shared.Scheduler = None,
    store: shared.StorePath = None,
    columns: shared.ColumnHeaders = None,
    as_json: shared.AsJson = False,
) -> None:
    """Fill the store with what is missing or out of date."""
    if store and corpora and len(corpora) > 1:
        raise UsageError("--store goes with one corpus. Each of several uses its own store.")
    with working():
        extractions = [
            booklens.extract(
                corpus,
                plugins,
                store=store,
                options=shared.pairs(settings),
                max_sentences=max_sentences,
                jobs=jobs,
                isolate=isolate,
                refit=refit,
                prune=prune,
                force=force,
                device=device,
                scheduler=scheduler,
            )
            for corpus in shared.corpora(corpora, columns)
        ]
    if as_json:
        found = [{**asdict(done), "store": str(done.store.folder)} for done in extractions]
        say_json(found if len(found) > 1 else found[0])
    for done in extractions:
        if not as_json:
            _say_tallies(done, prune)
        _complain_of_failures(done)
    if any(done.failures for done in extractions):
        raise Exit(1)


def _say_tallies(done: "Extraction", prune: bool) -> None:
    for name, tally in done.modalities.items():
        counts = {what.replace("_", " "): n for what, n in asdict(tally).items() if n}
        if list(counts) != ["not applicable"]:  # which a note has said
            say(f"{name}: {', '.join(f'{n} {what}' for what, n in counts.items())}")
    if prune:
        say(f"Removed {counted(len(done.pruned), 'orphaned file')}.")
    say(f"Store: {done.store.folder}")


def _complain_of_failures(done: "Extraction") -> None:
    by_cause: dict[tuple[str, str], list[str]] = {}
    for failure in done.failures:
        by_cause.setdefault((failure.book_id, failure.reason), []).append(failure.modality)
    if by_cause:
        complain("These failed, and the rest is stored:")
        alike: dict[tuple[str, str], list[str]] = {}
        for (book_id, reason), modalities in by_cause.items():
            alike.setdefault((", ".join(modalities), reason), []).append(book_id or "every book")
        for (names, reason), books in alike.items():
            complain(f"  {some(books, _BOOKS_NAMED)} ({names}): {reason}")
