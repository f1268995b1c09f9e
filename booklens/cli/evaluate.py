from pathlib import Path
from typing import Annotated, Any

from typer import Option

import booklens
from booklens.cli import completion
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, working
from booklens.display import as_text
from booklens.errors import UsageError


@shared.with_training_options
def evaluate(
    arguments: dict[str, Any],
    method: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="Methods to compare.  [default: genre-kernel]",
            autocompletion=completion.methods,
        ),
    ] = None,
    folds: Annotated[
        int | None, Option(metavar="K", help="[default: the fold column, or 5]")
    ] = None,
    repeats: Annotated[
        int | None, Option(metavar="R", help="Times to draw the folds anew.")
    ] = None,
    all_books: Annotated[
        bool | None, Option("--all-books/--no-all-books", help="Take the test books in too.")
    ] = None,
    as_published: Annotated[
        bool | None,
        Option("--as-published", help="Keep the manifest's folds or split, duplicates and all."),
    ] = None,
    by_genre: Annotated[bool, Option("--by-genre", help="Show each genre's scores.")] = False,
    per_genre: Annotated[
        bool | None, Option("--per-genre/--no-per-genre", help="Train a model for each genre.")
    ] = None,
    ablate: Annotated[
        bool | None, Option("--ablate/--no-ablate", help="Show what each input adds.")
    ] = None,
    learning_curve: Annotated[
        str,
        Option(metavar="N,M", help="Also read only the first N, M sentences.", show_default=False),
    ] = "",
    model: Annotated[
        str | None,
        Option(
            "--model", metavar="MODEL", help="Score this saved model, or 'shipped', and train none."
        ),
    ] = None,
    out: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Write the scores: .csv, .md, .tex, .svg, .pdf or .png."),
    ] = None,
    cite: Annotated[bool, Option("--cite", help="Print the works to cite.")] = False,
    scheduler: shared.Scheduler = None,
    as_json: shared.AsJson = False,
) -> None:
    """Cross-validate, leaving out the test books."""
    from booklens.evaluation import exports
    from booklens.evaluation.by_genre import scores_by_genre

    with working():
        results = booklens.evaluate(
            methods=method,
            folds=folds,
            repeats=repeats,
            all_books=all_books,
            per_genre=per_genre,
            as_published=as_published,
            model=model,
            out=out,
            ablate=ablate,
            learning_curve=_whole_numbers(learning_curve) or None,
            scheduler=scheduler,
            **arguments,
        )
    if as_json:
        say_json(list(map(exports.as_json, results)))
        return
    say(f"{results.heading}\n")
    say(str(results))
    by_genre = by_genre or results[0].provenance["settings"].get("per_genre")
    for result in results if by_genre else ():
        say(f"\n{as_text(scores_by_genre(result))}")
    if cite:
        say("\n  ".join(["\nPlease cite:", *results[0].citations]))
    if out:
        say(f"\nWrote {', '.join(map(str, out))}.")


def _whole_numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",") if number.strip()]
    except ValueError:
        raise UsageError(f"--learning-curve takes numbers, as in 100,1000, not {text!r}.") from None
