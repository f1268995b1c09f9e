from typing import Annotated, Any

from typer import Option

import booklens
from booklens.cli import completion
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, working
from booklens.display import as_text
from booklens.errors import UsageError, counted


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
    all_books: Annotated[bool, Option("--all-books", help="Take the test books in too.")] = False,
    by_genre: Annotated[bool, Option("--by-genre", help="Show each genre's scores.")] = False,
    per_genre: Annotated[bool, Option("--per-genre", help="Train a model for each genre.")] = False,
    control: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="One more baseline, such as the year.")
    ] = None,
    ablate: Annotated[bool, Option("--ablate", help="Show what each modality adds.")] = False,
    learning_curve: Annotated[
        str,
        Option(metavar="N,M", help="Also read only the first N, M sentences.", show_default=False),
    ] = "",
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
            controls=",".join(control or []),
            ablate=ablate,
            learning_curve=_whole_numbers(learning_curve),
            scheduler=scheduler,
            **arguments,
        )
    if as_json:
        say_json(list(map(exports.as_json, results)))
        return
    first = results[0]
    assert first.folds is not None
    books, inputs = counted(len(first.books.ids), "book"), ", ".join(first.plugins)
    say(f"{first.design}, {counted(len(first.folds), 'repeat')}, {books}, over {inputs}.")
    say(f"Outcome: {first.books.target}\n")
    say(str(results))
    for result in results if by_genre or per_genre else ():
        say(f"\n{as_text(scores_by_genre(result))}")


def _whole_numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",") if number.strip()]
    except ValueError:
        raise UsageError(f"--learning-curve takes numbers, as in 100,1000, not {text!r}.") from None
