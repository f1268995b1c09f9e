"""Options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import booklens
from booklens.cli import completion
from booklens.devices import DEVICES
from booklens.errors import UsageError

CorpusPath = Annotated[
    Path, Argument(metavar="[CORPUS]", help="A folder of books, or a manifest.", show_default=False)
]
CorpusPaths = Annotated[
    list[Path] | None,
    Argument(
        metavar="CORPUS",
        help="A folder of books, or a manifest. Several are pooled.",
        show_default=False,
    ),
]
Metadata = Annotated[
    list[str] | None,
    Option(metavar="COLUMN=VALUE", help="For a model with inputs such as @year."),
]
Controls = Annotated[
    list[str] | None,
    Option("--control", metavar="COLUMN", help="More metadata to allow for, such as the year."),
]
StorePath = Annotated[
    Path | None, Option(metavar="DIR", help="The feature store.  [default: CORPUS/booklens-store]")
]
ColumnHeaders = Annotated[
    list[str] | None,
    Option("--column", metavar="OURS=THEIRS", help="What the manifest calls a column."),
]
StoredPlugins = Annotated[
    str | None,
    Option(
        metavar="A,B+C",
        help="Modalities, @COLUMN or @TABLE.csv; + joins two.  [default: all in the store]",
        autocompletion=completion.modalities,
    ),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME.OPTION=VALUE", help="Of a modality, its encoder or a method."),
]
Genre = Annotated[str | None, Option(metavar="G", help="Such as 'sci-fi'.  [default: inferred]")]
ModelPath = Annotated[
    Path | None,
    Option(
        "--model", metavar="MODEL", help="A file that 'fuse' saved.  [default: the shipped model]"
    ),
]
Cover = Annotated[Path | None, Option(metavar="FILE", help="[default: a picture beside the book]")]
Seed = Annotated[int | None, Option(metavar="N", help="The same seed gives the same result.")]
Device = Annotated[
    str,
    Option(
        metavar="NAME", help="cpu, cuda, mps, or auto for any GPU.", autocompletion=lambda: DEVICES
    ),
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
Force = Annotated[
    bool, Option("--force", help="Replace a file that is not booklens's own unchanged output.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON value and nothing else.")]


def pairs(given: list[str] | None) -> dict[str, str]:
    for pair in given or []:
        if "=" not in pair:
            raise UsageError(f"{pair!r} has no '='. Write it as NAME=VALUE.")
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in given or [])}


def corpora(paths: list[Path] | None, columns: list[str] | None) -> list[Any]:
    """`--column` is for the first. The others name theirs in their own booklens.toml."""
    first, *others = paths or [Path()]
    return [booklens.Corpus(first, pairs(columns)), *others]


def _training_arguments(
    corpus: CorpusPaths = None,
    plugins: StoredPlugins = None,
    target: Annotated[
        str | None, Option(metavar="COLUMN", help="What to predict: yes/no, words or numbers.")
    ] = None,
    threshold: Annotated[
        str | None,
        Option(metavar="CUT", help="Cut a number into yes/no: VALUE, median, top:20% or none."),
    ] = None,
    group_by: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Keep a series, say, together too; 'none' parts authors.  [default: author]",
        ),
    ] = None,
    controls: Controls = None,
    concat_genre: Annotated[
        bool | None,
        Option("--concat-genre/--no-concat-genre", help="Give a network's last layer the genre."),
    ] = None,
    options: Settings = None,
    tune: Annotated[
        bool | None,
        Option("--tune/--no-tune", help="Search the papers' ranges, on training books only."),
    ] = None,
    seed: Seed = None,
    device: Device = "cpu",
    predictions: Annotated[
        Path | None, Option(metavar="CSV", help="Write each book's prediction and true value.")
    ] = None,
    store: StorePath = None,
    columns: ColumnHeaders = None,
    force: Force = False,
) -> dict[str, Any]:
    given = dict(locals())
    del given["columns"]
    return given | {"corpus": corpora(corpus, columns), "options": pairs(options)}


def with_training_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that `fuse` and `evaluate` share, as its first argument."""
    shared = inspect.signature(_training_arguments).parameters
    _, *own, as_json = inspect.signature(command, eval_str=True).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        command(_training_arguments(**{name: given.pop(name) for name in shared}), **given)

    parameters = [*own, *shared.values(), as_json]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
